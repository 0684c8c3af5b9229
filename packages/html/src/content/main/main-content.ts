// Finds a page's main content by general rules, in time that grows in step with the page.

import { HEADINGS } from "../../markup/layout.js";
import { checkCount, MAX_OBJECT_NODES } from "../../markup/node-limit.js";
import { type Fate, PrunedTree } from "../../markup/pruned-tree.js";
import { holds, type Tree } from "../../markup/tree.js";
import { findContainer } from "./container.js";
import { dropFurniture } from "./furniture.js";
import { dropLinksAboveTitle, dropLinksAroundText } from "./link-lists.js";
import { readSigns } from "./signs.js";
import { findStrayTitle } from "./title.js";
import { WeighedPage } from "./weighed-page.js";

export function mainContent(tree: Tree): PrunedTree {
  checkCount(tree.names.length, MAX_OBJECT_NODES);
  const page = new WeighedPage(tree);
  const signs = readSigns(page);
  const landmark = page.heaviestOf(signs.landmarks);
  dropFurniture(page, signs, landmark);
  dropLinksAboveTitle(page, landmark);
  const container = findContainer(page, landmark);
  dropLinksAroundText(page, container);

  const title = findStrayTitle(page, container);
  if (title !== undefined) page.restore(title);
  return cutOut(page, title === undefined ? [container] : [container, title]);
}

/** What is left of some parts of the page, in the nearest element that holds them all. */
function cutOut(page: WeighedPage, parts: number[]): PrunedTree {
  const { tree } = page;
  let top = parts[0]!;
  while (!parts.every((part) => holds(tree, top, part))) top = tree.parents[top]!;
  const fateOf = (node: number): Fate => {
    const isContent = !page.isDropped(node) && parts.some((part) => holds(tree, part, node));
    if (isContent) return fateOfContent(tree, node);
    return parts.some((part) => holds(tree, node, part)) ? "unwrap" : "drop";
  };
  // What is hidden and has been kept, such as a folded panel, is content.
  return new PrunedTree(tree, top, fateOf, { showsHidden: true });
}

/** A heading's link to itself is just its text. */
function fateOfContent(tree: Tree, node: number): Fate {
  const { names, parents } = tree;
  const isInHeading = names[node] === "a" && HEADINGS.has(names[parents[node]!]!);
  const isSelfLink = isInHeading && tree.attribute(node, "href")?.startsWith("#");
  return isSelfLink ? "unwrap" : "keep";
}
