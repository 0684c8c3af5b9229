// How a browser lays elements out before any style sheet has its say.

import { Kind, type Tree } from "./tree.js";

const UNSEEN = new Set("head script style template iframe noembed noframes".split(" "));
export const CELLS = new Set(["td", "th"]);
export const BLOCKS = new Set(
  `address article aside blockquote br caption center dd details dialog dir div dl dt fieldset
  figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol
  optgroup option p pre search section summary table textarea title tr ul`.split(/\s+/),
);

export const HEADINGS = new Set("h1 h2 h3 h4 h5 h6".split(" "));

export function isUnseen(tree: Tree, node: number): boolean {
  if (UNSEEN.has(tree.names[node]!)) return true;
  if (tree.kinds[node] !== Kind.element || !tree.hasAttribute(node, "hidden")) return false;
  // A page hides its whole body only until a script has run, and `until-found` only folds text away.
  const isPage = tree.names[node] === "body" || tree.names[node] === "html";
  return !isPage && tree.attribute(node, "hidden")!.toLowerCase() !== "until-found";
}
