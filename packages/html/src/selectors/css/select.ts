import { asciiLowerCase } from "../../markup/ascii-case.js";
import { contentOf, isElement, Kind, type Tree } from "../../markup/tree.js";
import { badQuery, type Match } from "../match.js";
import { cacheQueries } from "../query-cache.js";
import { compileCss, type Path } from "./compile.js";
import { fits, type Search, type Step } from "./step.js";

const compileForHtml = cacheQueries((query) => compileCss(query, false));
const compileForXml = cacheQueries((query) => compileCss(query, true));

export function compiledCss(query: string, xml: boolean): Path[] {
  try {
    if (typeof query !== "string") throw new Error("it must be a string");
    return xml ? compileForXml(query) : compileForHtml(query);
  } catch (error) {
    const isXpath = typeof query === "string" && /^\.?\//.test(query);
    throw badQuery("CSS selector", query, isXpath ? "it looks like XPath, so use xpath()" : error);
  }
}

/**
 * What a query finds at or below a node, in document order. Each step takes all the elements found
 * so far at once, so it looks at no node twice, whatever the shape of the tree.
 */
export function selectCss(tree: Tree, scope: number, paths: Path[]): Match[] {
  const search = { tree, scope };
  if (paths.length === 1) return read(tree, paths[0]!, follow(search, paths[0]!));

  const found = paths.flatMap((path) =>
    follow(search, path).map((node) => ({ node, path, rank: rank(tree, path, node) })),
  );
  return found
    .sort((a, b) => a.node - b.node || a.rank - b.rank)
    .filter((each, at) => each.node !== found[at - 1]?.node || each.rank !== found[at - 1]?.rank)
    .flatMap(({ node, path }) => read(tree, path, [node]));
}

/** An element comes before its attributes, and they come as they were written. */
function rank(tree: Tree, { attribute }: Path, node: number): number {
  if (attribute === undefined) return -2;
  return tree
    .attributes(node)
    .findIndex(({ name }) => (tree.xml ? name : asciiLowerCase(name)) === attribute);
}

/** The elements that a path leads to, or their texts if it ends in `::text`. */
function follow(search: Search, { steps, text, takesFragment }: Path): number[] {
  let elements = [search.scope];
  for (const step of steps) {
    elements = take(search, step, elements);
    if (takesFragment && search.scope === 0 && step === steps[0]) elements.unshift(0);
  }
  if (!text) return elements;
  return children(search, elements, (node) => search.tree.kinds[node] === Kind.text);
}

function read(tree: Tree, { text, attribute }: Path, nodes: number[]): Match[] {
  if (text) return nodes.map((node) => tree.data(node));
  if (attribute === undefined) return nodes;
  return nodes
    .map((node) => tree.attribute(node, attribute))
    .filter((value) => value !== undefined);
}

function take(search: Search, step: Step, from: number[]): number[] {
  const fitting = (node: number): boolean => fits(search, step, node);
  switch (step.axis) {
    case "child":
      return children(search, from, fitting);
    case "adjacent":
      return inOrder(
        from
          .map((element) => nextElement(search, element))
          .filter((node) => node !== -1 && fitting(node)),
      );
    case "sibling": {
      const later = new Set<number>();
      for (const element of from) {
        let next = nextElement(search, element);
        for (; next !== -1 && !later.has(next); next = nextElement(search, next)) later.add(next);
      }
      return inOrder([...later].filter(fitting));
    }
    default:
      return descend(search, step, from);
  }
}

function descend(search: Search, step: Step, from: number[]): number[] {
  const { tree } = search;
  const { ends, kinds } = tree;
  const { name } = step;
  const found = [];
  let node = 0;
  for (const element of from) {
    node = Math.max(node, step.axis === "descendant" ? element + 1 : element);
    for (const end = ends[element]!; node < end; node++) {
      if (name !== undefined && (node = tree.seek(name, node, end)) === end) break;
      if (kinds[node] === Kind.root && node > search.scope + 1) node = ends[node]! - 1;
      else if (fits(search, step, node)) found.push(node);
    }
  }
  return found;
}

/** The content of a template is searched only when the query starts from that template. */
function children(
  { tree, scope }: Search,
  parents: number[],
  keep: (node: number) => boolean,
): number[] {
  const { ends } = tree;
  const found = [];
  for (const element of parents) {
    const parent = element === scope ? contentOf(tree, element) : element;
    for (let child = parent + 1; child < ends[parent]!; child = ends[child]!) {
      if (keep(child)) found.push(child);
    }
  }
  return inOrder(found);
}

/** The next sibling that is an element, or -1. */
function nextElement({ tree }: Search, element: number): number {
  const end = tree.ends[tree.parents[element]!]!;
  let next = tree.ends[element]!;
  while (next < end && !isElement(tree, next)) next++;
  return next < end ? next : -1;
}

function inOrder(nodes: number[]): number[] {
  return nodes.sort((a, b) => a - b);
}
