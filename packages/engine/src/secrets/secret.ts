import { unescape } from "node:querystring";
import { nameOf, pairsOf } from "../cookies/pasted.js";
import { basicAuthOf, isCredential } from "../transport/credentials.js";

/** Some text that must not be written. */
export interface Secret {
  readonly text: string;
  /** The text could be innocent, as `1` or `en` are. So it is masked only right after this name. */
  readonly after?: string;
}

const SEPARATOR = /[\s;,="]/;
/** A word that would not stand in a text by chance. */
const UNLIKELY = /^(?=.*\d).{8}|^.{16}/;
/** Less will do for what is known to be a credential. */
const PASSWORD = /^(?!(undefined|password|anonymous)$)((?=.*[^a-z]).{6}|.{8})/i;
/** A date, a version, an address, a host or a URL. */
const ORDINARY = /^(\d+([-.:]\d+)+|([a-z\d-]+\.)+[a-z]{2,7}(:\d+)?|localhost:\d+|https?:\/\/.*)$/;
const SESSION_COOKIE = /sess|token|auth(?!or)|sid$|[cx]srf|jwt|secret/i;
const RANDOM = /(?=[a-z]{0,15}\d)[a-z\d]{16}|[\da-f]{8}-[\da-f]{4}-/i;

/** Those in the value of a header that is not harmless. Its name is in lower case. */
export function secretsOfHeader(name: string, value: string): Secret[] {
  const words = value.split(SEPARATOR);
  const secrets: Secret[] = words
    .filter((word) => UNLIKELY.test(word) && !ORDINARY.test(word))
    .map((text) => ({ text }));
  // A name such as `page` or `country` is as often that of a parameter or a field.
  if (isCredential(name) || name.includes("-")) secrets.push({ text: value, after: name });
  if (name === "cookie") {
    for (const pair of pairsOf(value))
      secrets.push(...secretsOfCookie(nameOf(pair), pair.slice(pair.indexOf("=") + 1)));
  } else if (isCredential(name) && name !== "authority") {
    const [, scheme = "", credential = value] = /^(\w+) +(\S+)$/.exec(value) ?? [];
    if (PASSWORD.test(credential)) secrets.push({ text: credential });
    if (scheme.toLowerCase() === "basic")
      secrets.push(...secretsOfLogin(Buffer.from(credential, "base64").toString()));
  }
  return secrets;
}

/** Sites keep all sorts in cookies, such as the last search, so most are no secret. */
export function secretsOfCookie(name: string, quoted: string): Secret[] {
  const value = quoted.replaceAll('"', "");
  if (!SESSION_COOKIE.test(name)) return RANDOM.test(value) ? [{ text: value }] : [];
  return [PASSWORD.test(value) ? { text: value } : { text: value, after: name.toLowerCase() }];
}

/** Those in the login of a page's or a proxy's URL. A proxy's may lack its scheme. */
export function secretsOfUrl(text: string): Secret[] {
  const url = URL.parse(text.includes("://") ? text : `http://${text}`);
  const header = url && basicAuthOf(url);
  if (!header) return [];
  const login = `${url.username}:${url.password}`;
  return [...secretsOfHeader("authorization", header), ...secretsOfLogin(login)];
}

/** Of `user:password`. Some APIs take their key as the user. */
function secretsOfLogin(login: string): Secret[] {
  const [user = "", ...rest] = login.split(":");
  const password = rest.join(":");
  return [
    ...(UNLIKELY.test(user) ? [{ text: user }] : []),
    PASSWORD.test(password) ? { text: password } : { text: password, after: user.toLowerCase() },
  ];
}

/** The secret as it is, and as JSON, JSON within JSON and a URL would show it. */
export function spellingsOf({ text, after }: Secret): Secret[] {
  const quoted = (plain: string): string => JSON.stringify(plain).slice(1, -1);
  // Through bytes, since half of a surrogate pair cannot be escaped.
  const escaped = encodeURIComponent(Buffer.from(text).toString());
  const texts = new Set([text, quoted(text), quoted(quoted(text)), escaped, unescape(text)]);
  return text === "" || after === "" ? [] : [...texts].map((each) => ({ text: each, after }));
}
