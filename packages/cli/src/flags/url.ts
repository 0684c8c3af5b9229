import { InvalidArgumentError } from "commander";

const HAS_SCHEME = /^[a-z][a-z\d+.-]*:(?!\d+(\/|$))/i;
const IS_LOCAL = /^(([^/]*\.)?localhost|[\d.]+|\[.*\])(:\d+)?(\/|$)/i;

/** Reads a URL as an address bar does: the scheme may be left out. */
export function parseUrl(text: string): URL {
  const scheme = HAS_SCHEME.test(text) ? "" : IS_LOCAL.test(text) ? "http://" : "https://";
  const url = /^[./]/.test(text) ? null : URL.parse(scheme + text);
  if (url?.protocol === "http:" || url?.protocol === "https:") return url;
  throw new InvalidArgumentError("Give an http(s) URL, such as https://example.com/.");
}
