import { readableText } from "../../markup/readable-text.js";
import type { WeighedPage } from "./weighed-page.js";

const MAX_CANDIDATES = 5;

/** The content's `<h1>`, if it stands apart, as in a banner or beside a byline. */
export function findStrayTitle(page: WeighedPage, container: number): number | undefined {
  const { tree, text, linked } = page;
  const candidates = [];
  for (let node = 0; node < tree.ends[container]!; node++) {
    if (tree.names[node] !== "h1") continue;
    if (node >= container && text[node] && !page.isDropped(node)) return undefined;
    candidates.push(node);
  }
  const titleElement = tree.names.indexOf("title");
  const windowTitle = titleElement === -1 ? "" : readableText(tree, titleElement);
  // The site's name is often an <h1> too, in the furniture or as a link to the front page.
  return candidates.slice(-MAX_CANDIDATES).findLast((h1) => {
    if (!page.isDropped(h1) && text[h1]! > linked[h1]!) return true;
    const heading = readableText(tree, h1);
    return heading !== "" && windowTitle.startsWith(heading) && !isLink(page, h1);
  });
}

function isLink({ tree }: WeighedPage, h1: number): boolean {
  return tree.names[tree.parents[h1]!] === "a" || tree.names.slice(h1, tree.ends[h1]).includes("a");
}
