import { asciiLowerCase } from "./ascii-case.js";

/** What a node is. The three kinds of element come last, so that one comparison finds them. */
export const Kind = {
  /** The document, or the content of a `<template>`, which hangs below that element. */
  root: 0,
  text: 1,
  comment: 2,
  /** An HTML element, or any element of an XML document. */
  element: 3,
  svgElement: 4,
  mathElement: 5,
} as const;

export interface Attribute {
  name: string;
  value: string;
}

/**
 * A parsed document, whichever parser read it. A node is a number: its place in document order, 0
 * being the document. The descendants of a node are the numbers between it and its end, so
 * searching is a loop, and no depth of nesting can overflow the stack.
 */
export interface Tree {
  readonly xml: boolean;
  /** Its hidden elements are read like any other. */
  readonly showsHidden?: boolean;
  readonly kinds: ArrayLike<number>;
  /** The name of each element, and `""` for other nodes. */
  readonly names: readonly string[];
  /** The parent of each node, and -1 for the document. */
  readonly parents: ArrayLike<number>;
  /** For each node, the first number after its descendants. */
  readonly ends: ArrayLike<number>;
  /** The first node from `from` on that `isNamed`, or is a template's content, or else `end`. */
  seek(name: string, from: number, end: number): number;
  /** In HTML, `name` is given in lower case and finds SVG's `viewBox` too. */
  attribute(element: number, name: string): string | undefined;
  hasAttribute(element: number, name: string): boolean;
  /** Whether the value has a text in it, which is quicker to tell than what the value is. */
  attributeHolds(element: number, name: "class" | "id", text: string): boolean;
  attributes(element: number): readonly Attribute[];
  /** What a text node or a comment says. */
  data(node: number): string;
  /** The form to which the parser tied each control, wherever the two are in the tree. */
  formTies(): ReadonlyMap<number, number>;
}

/** Whether the name in a query of HTML, which is in lower case, finds one such as SVG's `clipPath`. */
export function findsName(name: string, own: string): boolean {
  return own === name || (own.length === name.length && asciiLowerCase(own) === name);
}

/** Only SVG needs a closer look: the rest of HTML is in lower case, and in XML case counts. */
export function isNamed({ kinds, names }: Tree, node: number, name: string): boolean {
  const own = names[node]!;
  return own === name || (kinds[node] === Kind.svgElement && findsName(name, own));
}

/** `Tree.seek`, for a tree that has no quicker way. */
export function seekByName(tree: Tree, name: string, from: number, end: number): number {
  let node = from;
  while (node < end && !isNamed(tree, node, name) && tree.kinds[node] !== Kind.root) node++;
  return node;
}

export function isElement(tree: Tree, node: number): boolean {
  return tree.kinds[node]! >= Kind.element;
}

/** Whether a node is another, or has it inside. */
export function holds({ ends }: Tree, outer: number, inner: number): boolean {
  return outer <= inner && inner < ends[outer]!;
}

export function childrenOf({ ends }: Tree, node: number): number[] {
  const children = [];
  for (let child = node + 1; child < ends[node]!; child = ends[child]!) children.push(child);
  return children;
}

/** The node that holds what is written inside this one: itself, unless it is a template. */
export function contentOf(tree: Tree, node: number): number {
  return tree.kinds[node + 1] === Kind.root ? node + 1 : node;
}

/** The next node in document order. As in a browser, the content of a template is passed over. */
export function following(tree: Tree, node: number): number {
  return tree.kinds[node + 1] === Kind.root ? tree.ends[node + 1]! : node + 1;
}

/** All the text inside a node, as it was written. */
export function textContent(tree: Tree, node: number): string {
  let text = "";
  for (let next = node; next < tree.ends[node]!; next = following(tree, next)) {
    if (tree.kinds[next] === Kind.text) text += tree.data(next);
  }
  return text;
}
