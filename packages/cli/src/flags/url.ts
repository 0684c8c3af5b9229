import { isHttpUrl } from "@crawl/core/internal";
import { InvalidArgumentError } from "commander";

const IS_FILE_PATH = /^[./]/;
const HAS_SCHEME = /^[a-z][a-z\d+.-]*:(?!\d+(\/|$))/i;
const IS_LOCAL = /^(([^/]*\.)?localhost|[\d.]+|\[.*\])(:\d+)?(\/|$)/i;

/** Reads a URL as an address bar does: the scheme may be left out. */
export function parseUrl(text: string): URL {
  const url = IS_FILE_PATH.test(text) ? null : URL.parse(withScheme(text));
  if (isHttpUrl(url)) return url;
  throw new InvalidArgumentError("Give an http(s) URL, such as https://example.com/.");
}

function withScheme(text: string): string {
  if (HAS_SCHEME.test(text)) return text;
  return IS_LOCAL.test(text) ? `http://${text}` : `https://${text}`;
}
