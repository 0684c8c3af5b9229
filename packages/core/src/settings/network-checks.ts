import { BadValueError, type Check, reject, when } from "../checks/check.js";
import { HEADER_NAME, HEADER_VALUE, isHttpUrl } from "../checks/http-syntax.js";
import { isPlainObject } from "../checks/plain-object.js";

export const httpUrl: Check<string> = (value, path) => {
  const url = typeof value === "string" || value instanceof URL ? URL.parse(String(value)) : null;
  if (isHttpUrl(url)) return url.href;
  return reject(path, "a URL that begins with http:// or https://", value);
};

/** The host in `example.com`, `*.example.com`, `example.com:8080` or `https://example.com/`. */
export function hostOf(entry: string): string | undefined {
  const bare = entry.trim().replace(/^(https?:\/\/)?(\*?\.)?/i, "");
  const url = URL.parse(`http://${bare}`) ?? URL.parse(`http://[${bare}]`);
  if (!url || url.href !== `${url.origin}/`) return undefined;
  const host = url.hostname.replace(/\.$/, "");
  return /^([\w-]+(\.[\w-]+)*|\[.+\])$/.test(host) ? host : undefined;
}

export const host: Check<string> = (value, path) =>
  (typeof value === "string" && hostOf(value)) ||
  reject(path, 'one host name such as "example.com", which covers its subdomains', value);

export const status = when<number>(
  (value) => Number.isInteger(value) && value >= 100 && value <= 999,
  "an HTTP status such as 404",
);

export const mediaType: Check<string> = (value, path) =>
  typeof value === "string" && /^([\w.+-]+|\*)\/([\w.+-]+|\*)$/.test(value)
    ? value.toLowerCase()
    : reject(path, 'a media type such as "text/html" or "image/*"', value);

/** `true` becomes `undefined`, which leaves the choice to the environment variables. */
export const proxy: Check<string | false | undefined> = (value, path) => {
  if (typeof value === "boolean") return value ? undefined : false;
  if (typeof value === "string" && URL.parse(value)?.hostname) return value;
  return reject(path, 'a URL such as "http://proxy.example:8080", or false for none', value);
};

/** Its message never quotes a string, which may be a credential. */
export const headerValue: Check<string> = (value, path) => {
  if (typeof value !== "string" && !Number.isFinite(value)) reject(path, "a string", value);
  const trimmed = String(value).trim();
  if (HEADER_VALUE.test(trimmed)) return trimmed;
  throw new BadValueError(
    `${path} holds a line break or another character that a header cannot carry. ` +
      "Remove it, or percent-encode the value.",
  );
};

const FRAMING_HEADERS = ["content-length", "expect", "keep-alive", "transfer-encoding", "upgrade"];

export const headers: Check<Readonly<Record<string, string>>> = (value, path) => {
  // Merely naming `Headers` loads all of Node's `fetch`, which takes megabytes.
  const given =
    !isPlainObject(value) && value instanceof Headers ? Object.fromEntries(value) : value;
  if (!isPlainObject(given)) {
    throw new BadValueError(`${path} must be an object such as { "Accept-Language": "en" }.`);
  }
  const entries = Object.entries(given).map(([name, entry]) => {
    if (!HEADER_NAME.test(name)) {
      reject(`Each name in ${path}`, "letters, digits and hyphens", name.replace(/: .*/s, ": …"));
    }
    if (FRAMING_HEADERS.includes(name.toLowerCase())) {
      throw new BadValueError(
        `${path} cannot set ${name}, which the HTTP client manages. Remove it.`,
      );
    }
    return [name.toLowerCase(), headerValue(entry, `${path}["${name}"]`)];
  });
  return Object.fromEntries(entries);
};
