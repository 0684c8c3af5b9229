import { indexHtml, outline, parseHtml } from "@crawl/html";
import type { Outcome } from "./data-set.js";

export interface Page {
  name: string;
  bytes: Buffer;
}

/** Holds the fast path's tree against parse5's. A page that it declines gets parse5's own. */
export function compareTrees(pages: Page[]): Required<Outcome> {
  const disagreements = [];
  let declined = 0;
  for (const { name, bytes } of pages) {
    const indexed = indexHtml(bytes);
    if (!indexed) declined++;
    else if (outline(indexed) !== outline(parseHtml(bytes.toString()))) disagreements.push(name);
  }
  return { checked: pages.length, disagreements, note: `${declined} left to parse5` };
}
