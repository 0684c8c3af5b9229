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

/** Of several `display`s in one style, the last counts. */
const DISPLAY_NONE = /(?:^|;)\s*display\s*:\s*none\b(?!.*?;\s*display\s*:)/is;

export function isUnseen(tree: Tree, node: number): boolean {
  const name = tree.names[node]!;
  if (UNSEEN.has(name)) return true;
  // A page hides its whole body only until a script has run.
  if (!name || name === "body" || name === "html" || tree.showsHidden) return false;
  if (DISPLAY_NONE.test(tree.attribute(node, "style") ?? "")) return true;
  const hidden = tree.kinds[node] === Kind.element ? tree.attribute(node, "hidden") : undefined;
  // `until-found` only folds text away.
  return hidden !== undefined && hidden.toLowerCase() !== "until-found";
}
