import { type Attribute, contentOf, holds, Kind, textContent } from "../../markup/tree.js";
import type { Tree } from "../../markup/tree.js";
import type { Match } from "../match.js";

/** What `xpath()` takes after the query. */
export interface XpathOptions {
  /** Values for the `$name` variables of the query. They need no quoting. */
  variables?: Record<string, string | number | boolean>;
  /** Namespaces by prefix. Default: those that the document declares. */
  namespaces?: Record<string, string>;
}

/** No node. It is greater than any node, so it ends a walk as the end of an element does. */
export const NONE = 2 ** 30 - 1;

/** More than a page can have attributes, and small enough for the fractions to be exact. */
const FRACTIONS = 2 ** 24;

/** A text that is in no tree: a result of `re:match`, or a value that a query starts from. */
interface LooseText {
  value: string;
  parent: number;
  child: number;
}

/**
 * XPath has more nodes than the tree. They are numbered with fractions, so that document order is
 * still the order of numbers: an attribute just after its element, and a loose text after the page.
 */
export function isInTree(node: number): boolean {
  return Number.isInteger(node);
}

export function attributeNode(element: number, place: number): number {
  return element + (place + 1) / FRACTIONS;
}

/** Sorts nodes, which may reorder the array given, and leaves out repeats. */
export function inDocumentOrder(nodes: number[]): number[] {
  let sorted = 1;
  while (sorted < nodes.length && nodes[sorted - 1]! < nodes[sorted]!) sorted++;
  if (sorted >= nodes.length) return nodes;
  return nodes.sort((a, b) => a - b).filter((node, at) => at === 0 || node !== nodes[at - 1]);
}

/** One run of a query, and what it can read of any node. */
export class Run {
  readonly tree: Tree;
  readonly options: XpathOptions;
  /** The node that the query starts from. */
  readonly scope: number;
  /** The same for all the runs in which a predicate is sure to say the same of each node. */
  readonly identity: object;

  readonly #looseTexts: LooseText[] = [];
  #remembered: Map<object, unknown> | undefined;
  #listedElement = NONE;
  #listedAttributes: readonly Attribute[] | undefined;
  #scopeRoot: number | undefined;

  constructor(tree: Tree, from: Match, options: XpathOptions) {
    this.tree = tree;
    this.options = options;
    this.scope = typeof from === "string" ? this.#addText(from, NONE) : from;
    const isTemplate = typeof from === "number" && contentOf(tree, from) !== from;
    this.identity = options.variables || options.namespaces || isTemplate ? {} : tree;
  }

  /** Works something out once in this run. */
  remember<Result>(compute: (run: Run) => Result): Result {
    this.#remembered ??= new Map();
    let result = this.#remembered.get(compute) as Result | undefined;
    if (result === undefined) this.#remembered.set(compute, (result = compute(this)));
    return result;
  }

  isAttribute(node: number): boolean {
    return !isInTree(node) && node < this.tree.ends[0]!;
  }

  /** A node's name as it is written, or `""`. */
  nameOf(node: number): string {
    if (isInTree(node)) return this.tree.names[node]!;
    return this.isAttribute(node) ? this.#attribute(node).name : "";
  }

  /** XPath's string value. */
  stringOf(node: number): string {
    const { tree } = this;
    if (this.isAttribute(node)) return this.#attribute(node).value;
    if (!isInTree(node)) return this.looseText(node).value;
    const kind = tree.kinds[node];
    return kind === Kind.text || kind === Kind.comment ? tree.data(node) : textContent(tree, node);
  }

  /** An element's attributes are asked for together, so only the last element's are kept. */
  attributesOf(element: number): readonly Attribute[] {
    if (element !== this.#listedElement) this.#listedAttributes = this.tree.attributes(element);
    this.#listedElement = element;
    return this.#listedAttributes!;
  }

  /** As in CSS, the content of a template is searched only by a query that starts from it. */
  holderOfChildren(node: number): number {
    return node === this.scope ? contentOf(this.tree, node) : node;
  }

  /** The document, or the content of the template that a node is in. */
  rootOf(node: number): number {
    if (!isInTree(this.scope)) return 0;
    let root = (this.#scopeRoot ??= this.#climb(this.holderOfChildren(this.scope)));
    while (!holds(this.tree, root, node)) root = this.#climb(root - 1);
    return root;
  }

  /** In Scrapy a match is an element, so a query may go on from it with `/text()`. */
  addMatch(value: string): number {
    const match = this.#addText(value, NONE);
    this.looseText(match).child = this.#addText(value, match);
    return match;
  }

  looseText(node: number): LooseText {
    return this.#looseTexts[Math.floor(node) - this.tree.ends[0]!]!;
  }

  #addText(value: string, parent: number): number {
    return this.tree.ends[0]! + this.#looseTexts.push({ value, parent, child: NONE }) - 0.5;
  }

  #attribute(node: number): Attribute {
    const element = Math.floor(node);
    return this.attributesOf(element)[(node - element) * FRACTIONS - 1]!;
  }

  #climb(from: number): number {
    let node = from;
    while (this.tree.kinds[node] !== Kind.root) node = this.tree.parents[node]!;
    return node;
  }
}
