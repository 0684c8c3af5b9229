import type { RequestRecord, Settings } from "@crawl/core/internal";

// What tells two requests for one URL apart. A header that is new each time must not, or a crawl
// would never end, and the next run would not know its pages again.

/** They say how to send a request, or which one it is, and not what is asked for. */
const INCIDENTAL =
  /^(content-|if-|sec-|cache-control$|pragma$|priority$|connection$|accept-encoding$|user-agent$|referer$|origin$|date$|baggage$)|(req(uest)?|correlation|transaction|message|call)[-_]?(id|no|num|count)|trace|span|nonce|time(stamp)?$|\b(ts|seq(uence)?|counter|uuid|rand(om)?|attempt)\b|idempoten|\bsig(n|nature)?\b|hmac|[cx]srf/i;
const CREDENTIAL = /auth|token|key|secret|sess|\bsid\b|passw|credential|jwt/i;
/** A place in a listing, which is new on each of its pages. */
const CURSOR = /^range$|cursor|continuation|offset|(next|page)[-_]?(token|key)|\b(page|after)$/i;
/** These choose the answer, whatever their values look like. */
const CHOICE =
  /^(accept(-language)?|host|prefer)$|(store|shop|tenant|org(ani[sz]ation)?|account|customer|company|project|workspace|site|location)([-_]?(id|uuid|code))?$/i;
/** A long number, a time of day, or a long word that has a digit in it. */
const GENERATED = /\d{9}|\d\d:\d\d:\d\d|(?=[a-z]{0,9}\d)[a-z\d]{10}/i;

/** A request's own headers. Each text is empty if it has none of that kind. */
export interface OwnHeaders {
  /** Those that choose what the answer is, such as a language. */
  telling: string;
  /** Those that may stand for another user, or for the same one with a new token. */
  tokens: string;
  hasCredential: boolean;
  hasCursor: boolean;
}

/** One that only repeats the spider's is not its own. */
export function ownHeadersOf({ headers = {} }: RequestRecord, settings: Settings): OwnHeaders {
  const [telling, tokens]: [string[], string[]] = [[], []];
  let [hasCredential, hasCursor] = [false, false];
  for (const [header, text] of Object.entries(headers)) {
    if (text === settings.headers[header]) continue;
    for (const field of header === "cookie" ? text.split(/;\s*/) : [`${header}=${text}`]) {
      const name = field.split("=", 1)[0]!;
      if (INCIDENTAL.test(name)) continue;
      const isCursor = CURSOR.test(name);
      const isCredential = !isCursor && CREDENTIAL.test(name);
      const isGenerated =
        !isCursor && !CHOICE.test(name) && GENERATED.test(field.slice(name.length));
      (isCredential || isGenerated ? tokens : telling).push(field);
      hasCredential ||= isCredential;
      hasCursor ||= isCursor;
    }
  }
  return {
    telling: telling.sort().join("\n"),
    tokens: tokens.sort().join("\n"),
    hasCredential,
    hasCursor,
  };
}

/** Empty for the default one. */
export function ownJarOf({ cookieJar = "default" }: RequestRecord, settings: Settings): string {
  return cookieJar === "default" || !settings.cookies ? "" : JSON.stringify(cookieJar);
}
