const USERINFO = /(:\/\/)[^/?#]*@/g;
/** A value ends at a question mark too, since it may be a URL with parameters of its own. */
const PARAMETER = /([?&;#])([^=?&;#]*)=([^?&;#]+)/g;

/** Names that mean a credential by themselves, but not as the end of a longer name. */
const SECRET_NAME = /^(key|auth|pass|pwd|sig|sid|jwt|otp|bearer|hmac)$/;
const SECRET_ENDING =
  /(token|secret|passw(or)?d|passphrase|signature|credentials?|authorization|sess(ion)?id|(api|app|access|auth|secret|private|license|subscription)key(id)?)$/;
/** A name such as `pageToken` is a position in a listing and no secret, so logs keep its value. */
const CURSOR = /page|next|continuation|cursor|pagination/;

/** The URL as it may appear in logs, stats and failure files. It need not be a valid one. */
export function redactUrl(url: string): string {
  const withoutUser = url.includes("@") ? url.replace(USERINFO, "$1***@") : url;
  return url.includes("=") ? redactParameters(withoutUser) : withoutUser;
}

function redactParameters(text: string): string {
  return text.replace(PARAMETER, (parameter, separator: string, name: string) =>
    isSecret(name) ? `${separator}${name}=***` : parameter,
  );
}

function isSecret(name: string): boolean {
  const letters = name.toLowerCase().replace(/%[\da-f]{2}|[^a-z]/g, "");
  return SECRET_NAME.test(letters) || (SECRET_ENDING.test(letters) && !CURSOR.test(letters));
}
