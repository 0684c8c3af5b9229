import type { Resolve } from "../markup/document.js";
import type { Tree } from "../markup/tree.js";
import { escapeAddress } from "./escape.js";

/** These run code or read the reader's own files, or are the content itself and may be vast. */
const UNWANTED_SCHEME = /^(?:javascript|vbscript|file|blob|data):/i;
/** A page that loads its images late keeps a placeholder in `src`. */
const IMAGE_SOURCES = ["data-src", "data-lazy-src", "data-original", "src"];

/** Where a link leads, ready to be written, unless that is nowhere that a reader should go. */
export function linkAddress(tree: Tree, link: number, resolve: Resolve): string | undefined {
  return written(tree.attribute(link, "href"), resolve);
}

export function imageAddress(tree: Tree, image: number, resolve: Resolve): string | undefined {
  for (const name of IMAGE_SOURCES) {
    const address = written(tree.attribute(image, name)?.trim() || undefined, resolve);
    if (address) return address;
  }
  const candidates = tree.attribute(image, "data-srcset") ?? tree.attribute(image, "srcset");
  return written(candidates?.match(/[^\s,]\S*/)?.[0].replace(/,$/, ""), resolve);
}

function written(href: string | undefined, resolve: Resolve): string | undefined {
  if (href === undefined) return undefined;
  // A browser ignores these characters, so `java&#9;script:` is a script too.
  const link = href.replace(/[\t\n\r]|^[\s\p{Cc}]+/gu, "").trimEnd();
  if (UNWANTED_SCHEME.test(link)) return undefined;
  return escapeAddress(resolve(link) ?? link) || undefined;
}
