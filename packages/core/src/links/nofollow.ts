import type { Page } from "./page.js";

/** The name of a crawler before a colon. A few directives have a value after one. */
const ADDRESSEE = /^\s*(?!max-|unavailable_after)([a-z*][\w.-]*)\s*:/;

/** Whether the page asks every crawler to follow none of its links. */
export function forbidsFollowing(page: Page): boolean {
  const metas = page.root().css('meta[name="robots" i]::attr(content)').getAll();
  return [...page.headerLines("x-robots-tag"), ...metas].some(saysNofollow);
}

/** In "otherbot: noindex, nofollow", both directives are for that crawler alone. */
function saysNofollow(line: string): boolean {
  let isForAll = true;
  for (const part of line.toLowerCase().split(/[,;]/)) {
    const [prefix = "", addressee] = ADDRESSEE.exec(part) ?? [];
    if (addressee) isForAll = addressee === "*" || addressee === "robots";
    const words = part.slice(prefix.length).replace(/:\s*/g, ":").split(/\s+/);
    if (isForAll && (words.includes("nofollow") || words.includes("none"))) return true;
  }
  return false;
}
