import { unescape } from "node:querystring";

export const MASK = "***";
const USERINFO = /(:\/\/)[^/?#]*@/g;
/** A value ends at a question mark too, since it may be a URL with parameters of its own. */
const PARAMETER = /([?&;#])([^=?&;#]*)=([^?&;#]+)/g;
const JSON_MEMBER = /("([\w-]+)"\s*:\s*")[^"]+/g;
const BETWEEN_SEPARATORS = /[^?&;#]+/g;
/** How often a URL may have been escaped into another, as on the way through a single sign-on. */
const MOST_LAYERS = 8;

const URL_IN_TEXT = /(?:https?|socks5h?|rediss?):\/\/[^\s"<>]+/gi;
/** The errors of the standard `Headers` quote what they refuse. */
const REFUSED_HEADER = /(Headers\.\w+: ").*?(" is an invalid header)/gs;

/** Names that mean a credential by themselves, but not as the end of a longer name. */
const SECRET_NAME = /^(key|auth|pass|pwd|sig|sid|jwt|otp|bearer|hmac)$/;
const SECRET_ENDING =
  /(token|secret|passw(or)?d|passphrase|signature|credentials?|authorization|sess(ion)?id|(api|app|access|auth|secret|private|license|subscription)key(id)?)$/;
/** Among a program's own data, `key`, `pass` and `sid` are as often no secret. */
const SECRET_FIELD = /^(auth|pwd|jwt|otp|bearer|cookies?)$/;
/** A name such as `pageToken` is a position in a listing and no secret, so logs keep its value. */
const CURSOR = /page|next|continuation|cursor|pagination/;

/** The URL as it may appear in logs, stats and failure files. It need not be a valid one. */
export function redactUrl(url: string): string {
  const isBroken = url.includes("@") && /^[\w+.%-]+:/.test(url) && !URL.parse(url)?.hostname;
  return redactLayers(isBroken ? redactAnyLogin(url) : url, MOST_LAYERS);
}

/** The same for the message of an error that some other code has worded. */
export function redactText(text: string): string {
  return text
    .replace(REFUSED_HEADER, `$1${MASK}$2`)
    .replace(URL_IN_TEXT, redactUrl)
    .replace(JSON_MEMBER, (all, start, name) =>
      isSecret(name, SECRET_FIELD) ? start + MASK : all,
    );
}

/** The same for JSON data. */
export function redactData(data: unknown): unknown {
  if (typeof data === "string") return redactText(data);
  if (typeof data !== "object" || data === null) return data;
  if (Array.isArray(data)) return data.map(redactData);
  const fields = Object.entries(data).map(([name, value]) => {
    const isMasked = value && value !== true && isSecret(name, SECRET_FIELD);
    return [name, isMasked ? MASK : redactData(value)];
  });
  return Object.fromEntries(fields);
}

/** Whether a secret of this URL has been replaced, so that it no longer leads where it did. */
export function isRedacted(url: string): boolean {
  if (!url.includes(MASK)) return false;
  const filled = url.replaceAll(MASK, "Masked");
  return redactUrl(filled).split("Masked").length < filled.split("Masked").length;
}

/** An unescaped `/`, `?` or `#` in a password breaks its URL, and only the last `@` shows its end. */
export function redactAnyLogin(text: string): string {
  const start = /^[\w+.-]+:\/\//.exec(text)?.[0].length ?? 0;
  const end = text.lastIndexOf("@");
  if (!text.slice(start, Math.max(end, 0)).includes(":")) return text;
  return text.slice(0, start) + MASK + text.slice(end);
}

function redactLayers(text: string, layers: number): string {
  const plain = text
    .replace(USERINFO, `$1${MASK}@`)
    .replace(PARAMETER, (all, separator, name) =>
      isSecret(name) ? `${separator}${name}=${MASK}` : all,
    )
    .replace(JSON_MEMBER, (all, opening, name) => (isSecret(name) ? opening + MASK : all));
  if (layers === 0 || !plain.includes("%")) return plain;
  return plain.replace(BETWEEN_SEPARATORS, (part) => redactEscaped(part, layers - 1));
}

/** A parameter's value, or the end of a path, may be a whole URL in escaped form. */
function redactEscaped(part: string, layers: number): string {
  const escapeAt = part.indexOf("%");
  if (escapeAt < 0) return part;
  const before = part.slice(0, escapeAt);
  const start = (before.includes("=") ? before.indexOf("=") : before.lastIndexOf("/")) + 1;
  const inner = `?${unescape(part.slice(start))}`;
  const redacted = redactLayers(inner, layers);
  if (redacted === inner) return part;
  // Through bytes, since half of a surrogate pair cannot be escaped.
  return part.slice(0, start) + encodeURIComponent(Buffer.from(redacted.slice(1)).toString());
}

function isSecret(name: string, wholeNames = SECRET_NAME): boolean {
  const letters = name.toLowerCase().replace(/%[\da-f]{2}|[^a-z]/g, "");
  return wholeNames.test(letters) || (SECRET_ENDING.test(letters) && !CURSOR.test(letters));
}
