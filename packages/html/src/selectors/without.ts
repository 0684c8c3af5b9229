import { PrunedTree } from "../markup/pruned-tree.js";
import type { Tree } from "../markup/tree.js";
import { compiledCss, selectCss } from "./css/select.js";
import { badQuery, type Match } from "./match.js";

/** What `text()` and `markdown()` take. */
export interface ReadOptions {
  /** CSS for the elements to leave out. */
  without?: string;
}

/** The part of a page that is left to read, unless it is itself left out. */
export function partToRead(
  tree: Tree,
  match: Match,
  options: ReadOptions,
): { tree: Tree; match: Match } | undefined {
  const { without } = checked(options);
  if (without === undefined || without === "") return { tree, match };
  const paths = compiledCss(without, tree.xml);
  if (paths.some(({ text, attribute }) => text || attribute !== undefined)) {
    throw badQuery("CSS selector", without, "only elements can be left out");
  }
  if (typeof match === "string") return { tree, match };

  const dropped = new Set(selectCss(tree, match, paths));
  if (dropped.has(match)) return undefined;
  const pruned = new PrunedTree(tree, match, (node) => (dropped.has(node) ? "drop" : "keep"));
  return { tree: pruned, match: pruned.top };
}

function checked(options: ReadOptions): ReadOptions {
  const isObject = typeof options === "object" && options !== null;
  if (isObject && Object.keys(options).every((name) => name === "without")) return options;
  throw new TypeError('text() and markdown() take one option, as in { without: "nav, .ad" }.');
}
