import { SetupError } from "@crawl/core";
import { isHttpUrl } from "@crawl/core/internal";

const IS_FILE_PATH = /^[./]/;
const HAS_SCHEME = /^[a-z][a-z\d+.-]*:(?!\d+(\/|$))/i;
const IS_LOCAL = /^(([^/]*\.)?localhost|[\d.]+|\[.*\])(:\d+)?(\/|$)/i;

/** Reads a URL as an address bar does: the scheme may be left out. */
export function parseUrl(text: string): URL {
  const url = IS_FILE_PATH.test(text) ? null : URL.parse(withScheme(text));
  if (isHttpUrl(url)) return url;
  // Commander's own error would quote it, with any password.
  const hint = text.includes("@") ? " In a password, write / as %2F, ? as %3F and # as %23." : "";
  throw new SetupError(`Give an http(s) URL, such as https://example.com/.${hint}`);
}

function withScheme(text: string): string {
  if (HAS_SCHEME.test(text)) return text;
  return IS_LOCAL.test(text) ? `http://${text}` : `https://${text}`;
}
