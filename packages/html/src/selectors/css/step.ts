import { asciiLowerCase } from "../../markup/ascii-case.js";
import { isElement, isNamed, Kind, type Tree } from "../../markup/tree.js";

export type Axis = "descendant-or-self" | "descendant" | "child" | "adjacent" | "sibling";

/** One run of a query. */
export interface Search {
  readonly tree: Tree;
  /** The node that the query starts from. */
  readonly scope: number;
}

export type ElementTest = (search: Search, element: number) => boolean;

/** A move from the elements found so far to those along an axis that fit. */
export interface Step {
  axis: Axis;
  /** The element's name, or `undefined` for any. */
  name: string | undefined;
  test: ElementTest | undefined;
}

export function fits(search: Search, { name, test }: Step, node: number): boolean {
  const { tree } = search;
  const named = name === undefined ? isElement(tree, node) : isNamed(tree, node, name);
  return named && (!test || test(search, node));
}

/** The name that a selector knows an element by: `clippath`, for SVG's `clipPath`. */
export function selectorName({ kinds, names }: Tree, element: number): string {
  return kinds[element] === Kind.svgElement ? asciiLowerCase(names[element]!) : names[element]!;
}
