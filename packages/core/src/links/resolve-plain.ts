import type { Page } from "./page.js";

// Only what the URL parser would leave exactly as it is: nothing to escape, no dot segments, and
// a host that is in lower case and is neither a number nor international.
const KEPT = String.raw`\w.~%!$&()*+,;=:@\-`;
const HOST = String.raw`https?://(?:(?!xn--)[a-z\d-]+\.)+[a-z]+`;
const PATH = String.raw`(?:/(?!\.|%2[eE])[${KEPT}]*)+(?:[?#][${KEPT}/?#]*)?$`;
const PLAIN_URL = new RegExp(HOST + PATH, "y");
const PLAIN_PATH = new RegExp(PATH, "y");
const PLAIN_FRAGMENT = new RegExp(`#[${KEPT}/?#]*$`, "y");
const RELATIVE_PATH = /^\w[^:]*$/;
/** Few real links are longer. On millions of segments, the patterns would overflow the stack. */
const MAX_LENGTH = 2048;

/**
 * Resolves a link that only needs joining to its base, as most do. It is several times quicker than
 * the URL parser, and gives `undefined` for a link that needs the parser.
 */
export function resolvePlain(href: string, page: Page): string | undefined {
  if (href.length > MAX_LENGTH) return undefined;
  if (href[0] === "/") {
    const { protocol, root } = page.base();
    if (href[1] === "/") return matching(PLAIN_URL, protocol + href, 0);
    return matching(PLAIN_PATH, root + href, root.length);
  }
  if (href[0] === "#") {
    const { withoutFragment } = page.base();
    return matching(PLAIN_FRAGMENT, withoutFragment + href, withoutFragment.length);
  }
  // Split and joined again, so that `matching` copies an absolute link too.
  if (href.startsWith("http")) return matching(PLAIN_URL, `h${href.slice(1)}`, 0);
  if (!RELATIVE_PATH.test(href)) return undefined;
  const { folder } = page.base();
  return matching(PLAIN_PATH, folder + href, folder.length - 1);
}

/**
 * A link cut from a page keeps the whole page in memory. V8 copies a concatenation into a string of
 * its own before it runs a pattern on it, so what this gives back does not.
 */
function matching(pattern: RegExp, joined: string, from: number): string | undefined {
  pattern.lastIndex = from;
  return pattern.test(joined) ? joined : undefined;
}
