import type { Page } from "./page.js";

// Only what the URL parser would leave exactly as it is: nothing to escape, no dot segments, and
// a host that is in lower case and is neither a number nor international.
const KEPT = String.raw`\w.~%!$&()*+,;=:@\-`;
const HOST = String.raw`https?://(?:(?!xn--)[a-z\d-]+\.)+[a-z]+`;
const PATH = String.raw`(?:/(?!\.|%2[eE])[${KEPT}]*)+(?:[?#][${KEPT}/?#]*)?$`;
const PLAIN_URL = new RegExp(HOST + PATH, "y");
const PLAIN_PATH = new RegExp(PATH, "y");
const RELATIVE_PATH = /^\w[^:]*$/;
/** On a path of millions of segments, a regular expression would run out of stack. */
const LONGEST = 2048;

/**
 * Resolves the links, most of those on any page, that need no more than joining to their base. It
 * is several times quicker than the URL parser, and gives nothing for a link that needs that.
 */
export function resolvePlain(href: string, page: Page): string | undefined {
  if (href.length > LONGEST) return undefined;
  if (href[0] === "/") {
    const { protocol, root } = page.base();
    if (href[1] === "/") return matching(PLAIN_URL, protocol + href, 0);
    return matching(PLAIN_PATH, root + href, root.length);
  }
  // Cut and joined again, so that `matching` makes a copy of this one too.
  if (href.startsWith("http")) return matching(PLAIN_URL, `h${href.slice(1)}`, 0);
  if (!RELATIVE_PATH.test(href)) return undefined;
  const { folder } = page.base();
  return matching(PLAIN_PATH, folder + href, folder.length - 1);
}

/** Matching also copies the two halves of `joined` into one, so that it lets go of the page. */
function matching(pattern: RegExp, joined: string, from: number): string | undefined {
  pattern.lastIndex = from;
  return pattern.test(joined) ? joined : undefined;
}
