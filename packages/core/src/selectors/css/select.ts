import { asciiLowerCase } from "../../markup/ascii-case.js";
import { childrenOf, contentOf, isElement, Kind, type Tree } from "../../markup/tree.js";
import { badQuery, type Match } from "../match.js";
import { cacheQueries } from "../query-cache.js";
import { compileCss, type Path, type Step } from "./compile.js";
import { Search, selectorName } from "./compound.js";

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
  const search = new Search(tree, scope);
  const found = paths.flatMap((path) => follow(search, path));
  if (paths.length > 1) found.sort((a, b) => a.node - b.node || rank(tree, a) - rank(tree, b));
  return found
    .filter((each, at) => each.node !== found[at - 1]?.node || each.name !== found[at - 1]?.name)
    .map(({ node, value }) => value ?? node);
}

interface Found {
  node: number;
  /** The name of an attribute. */
  name?: string;
  value?: string;
}

/** An element comes before its attributes, and they come as they were written. */
function rank(tree: Tree, { node, name }: Found): number {
  if (name === undefined) return -1;
  return tree
    .attributes(node)
    .findIndex((each) => (tree.xml ? each.name : asciiLowerCase(each.name)) === name);
}

function follow(search: Search, { steps, text, attribute }: Path): Found[] {
  const { tree } = search;
  let elements = [search.scope];
  for (const step of steps) elements = take(search, step, elements);
  if (text) {
    return inOrder(elements.flatMap((element) => childrenIn(search, element)))
      .filter((node) => tree.kinds[node] === Kind.text)
      .map((node) => ({ node, value: tree.data(node) }));
  }
  if (attribute === undefined) return elements.map((node) => ({ node }));
  return elements
    .map((node) => ({ node, name: attribute, value: tree.attribute(node, attribute) }))
    .filter(({ value }) => value !== undefined);
}

function take(search: Search, step: Step, from: number[]): number[] {
  const fitting = (node: number): boolean => fits(search, step, node);
  switch (step.axis) {
    case "child":
      return inOrder(from.flatMap((element) => childrenIn(search, element).filter(fitting)));
    case "adjacent":
      return inOrder(from.map((element) => nextElement(search, element)).filter(fitting));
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
  const { ends, kinds } = search.tree;
  const found = [];
  let node = 0;
  for (const element of from) {
    node = Math.max(node, step.axis === "descendant" ? element + 1 : element);
    for (const end = ends[element]!; node < end; node++) {
      if (kinds[node] === Kind.root && node > search.scope + 1) node = ends[node]! - 1;
      else if (fits(search, step, node)) found.push(node);
    }
  }
  return found;
}

function fits(search: Search, { name, test }: Step, node: number): boolean {
  const { tree } = search;
  if (!isElement(tree, node)) return false;
  if (name !== undefined && selectorName(tree, node) !== name) return false;
  return !test || test(search, node);
}

/** The content of a template is searched only when the query starts from that template. */
function childrenIn({ tree, scope }: Search, element: number): number[] {
  return childrenOf(tree, element === scope ? contentOf(tree, element) : element);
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
