import { compile, type Options } from "css-select";
import { type PseudoSelector, type Selector as Token, SelectorType } from "css-what";
import nthCheck from "nth-check";
import { asciiLowerCase } from "../../markup/ascii-case.js";
import { childrenOf, isElement, Kind, textContent, type Tree } from "../../markup/tree.js";

/** One run of a query. It remembers what would otherwise be worked out again for each sibling. */
export class Search {
  readonly tree: Tree;
  /** The node that the query starts from. */
  readonly scope: number;
  #children: Map<number, number[]> | undefined;
  #places: Map<string, Map<number, number>> | undefined;

  constructor(tree: Tree, scope: number) {
    this.tree = tree;
    this.scope = scope;
  }

  children(node: number): number[] {
    let children = (this.#children ??= new Map()).get(node);
    if (!children) this.#children.set(node, (children = childrenOf(this.tree, node)));
    return children;
  }

  /** How many siblings come before an element, counted as a pseudo-class such as `nth-of-type` does. */
  place(element: number, pseudoClass: string): number {
    let places = (this.#places ??= new Map()).get(pseudoClass);
    if (!places) this.#places.set(pseudoClass, (places = new Map()));
    if (!places.has(element)) {
      const { tree } = this;
      const siblings = this.children(tree.parents[element]!).filter((node) =>
        isElement(tree, node),
      );
      const counts = new Map<string, number>();
      for (const sibling of pseudoClass.includes("last") ? siblings.reverse() : siblings) {
        const group = pseudoClass.endsWith("type") ? tree.names[sibling]! : "";
        places.set(sibling, counts.get(group) ?? 0);
        counts.set(group, places.get(sibling) + 1);
      }
    }
    return places.get(element);
  }
}

export type ElementTest = (search: Search, element: number) => boolean;

type Pseudos = Record<string, (element: number) => boolean>;

// css-select binds its adapter when it compiles. So that a compiled test serves every page, the
// adapter reads whichever search is running.
let running: Search | undefined;

const adapter: NonNullable<Options<number, number>["adapter"]> = {
  isTag: (node): node is number => isElement(running!.tree, node),
  getAttributeValue: (element, name) => running!.tree.attribute(element, name),
  hasAttrib: (element, name) => running!.tree.attribute(element, name) !== undefined,
  getName: (element) => selectorName(running!.tree, element),
  getChildren: (node) => running!.children(node),
  getParent: (element) => running!.tree.parents[element]!,
  getSiblings: (node) => running!.children(running!.tree.parents[node]!),
  getText: (node) => textContent(running!.tree, node),
  removeSubsets: (nodes) => nodes,
};

/** Compiles conditions on one element, such as `.price:not([hidden])`. */
export function compileCompound(tokens: Token[], xml: boolean): ElementTest {
  const pseudos: Pseudos = {};
  const matches = compile([tokens.map((token) => adapt(token, pseudos))], {
    adapter,
    pseudos,
    xmlMode: xml,
    relativeSelector: false,
    cacheResults: false,
  });
  return (search, element) => {
    running = search;
    const matched = matches(element);
    running = undefined;
    return matched;
  };
}

/** The name that a selector knows an element by: `clippath`, for SVG's `clipPath`. */
export function selectorName({ kinds, names }: Tree, element: number): string {
  return kinds[element] === Kind.svgElement ? asciiLowerCase(names[element]!) : names[element]!;
}

/** The name of an element or attribute. `media|title` is the element written `media:title`. */
export function qualifiedName(token: { name: string; namespace: string | null }): string {
  return token.namespace && token.namespace !== "*"
    ? `${token.namespace}:${token.name}`
    : token.name;
}

function adapt(token: Token, pseudos: Pseudos): Token {
  if (token.type === SelectorType.Tag || token.type === SelectorType.Attribute) {
    return { ...token, name: qualifiedName(token), namespace: null };
  }
  if (token.type !== SelectorType.Pseudo) return token;
  if (Array.isArray(token.data)) {
    return { ...token, data: token.data.map((inner) => inner.map((each) => adapt(each, pseudos))) };
  }
  const test = ownPseudoClass(token);
  if (!test) return token;
  const name = `own-${Object.keys(pseudos).length}`;
  pseudos[name] = test;
  return { type: SelectorType.Pseudo, name, data: null };
}

/**
 * The pseudo-classes that css-select cannot serve: it fixes `:scope` when it compiles, takes
 * white space for `:empty`, and counts the siblings anew for each element.
 */
function ownPseudoClass({ name, data }: PseudoSelector): Pseudos[string] | undefined {
  if (name === "scope") return (element) => element === running!.scope;
  if (name === "empty") {
    return (element) =>
      running!.children(element).every((child) => !isContent(running!.tree.kinds[child]!));
  }
  if (/^nth-(last-)?(child|of-type)$/.test(name) && typeof data === "string") {
    if (/\sof\s/i.test(data)) return undefined;
    const fits = nthCheck(data);
    return (element) => fits(running!.place(element, name));
  }
  return undefined;
}

function isContent(kind: number): boolean {
  return kind !== Kind.comment && kind !== Kind.root;
}
