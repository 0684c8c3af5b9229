import type { Page } from "./page.js";
import { namesToken, productTokenOf } from "./product-token.js";

/** The name of a crawler before a colon. A few directives have a value after one. */
const ADDRESSEE = /^\s*(?!max-|unavailable_after)([a-z*][\w.-]*)\s*:/;
const FORBIDDING_METAS = 'meta[name][content*="nofollow" i], meta[name][content*="none" i]';

/** Whether the page asks every crawler, or ours by name, to follow none of its links. */
export function forbidsFollowing(page: Page): boolean {
  const metas = page
    .root()
    .css(FORBIDDING_METAS)
    .filter(({ attrib }) => isForUs(attrib.name!, page));
  const lines = [
    ...page.headerLines("x-robots-tag"),
    ...metas.map(({ attrib }) => attrib.content!),
  ];
  return lines.some((line) => saysNofollow(line, page));
}

/** In "otherbot: noindex, nofollow", both directives are for that crawler alone. */
function saysNofollow(line: string, page: Page): boolean {
  let applies = true;
  for (const part of line.toLowerCase().split(/[,;]/)) {
    const [prefix = "", addressee] = ADDRESSEE.exec(part) ?? [];
    if (addressee) applies = isForUs(addressee, page);
    const words = part.slice(prefix.length).replace(/:\s*/g, ":").split(/\s+/);
    if (applies && (words.includes("nofollow") || words.includes("none"))) return true;
  }
  return false;
}

function isForUs(addressee: string, page: Page): boolean {
  if (addressee === "*" || addressee.toLowerCase() === "robots") return true;
  return namesToken(addressee, productTokenOf(page.userAgent() ?? ""));
}
