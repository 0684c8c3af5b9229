import { asciiLowerCase } from "../markup/ascii-case.js";
import { Kind, type Tree } from "../markup/tree.js";

/** In HTML, `name` is given in lower case and finds SVG's `clipPath` too. */
export function isNamed(tree: Tree, node: number, name: string): boolean {
  const own = tree.names[node]!;
  if (own === name) return true;
  return (
    tree.kinds[node] === Kind.svgElement &&
    own.length === name.length &&
    asciiLowerCase(own) === name
  );
}
