import type * as CssSelect from "css-select";
import {
  type AttributeSelector,
  type PseudoSelector,
  type Selector as Token,
  SelectorType,
} from "css-what";
import { loadLibrary } from "../../load-library.js";
import { childrenOf, isElement, textContent } from "../../markup/tree.js";
import { type ElementTest, type Search, selectorName } from "./step.js";

// css-select binds its adapter when it compiles. So that a compiled test serves every page, the
// adapter reads whichever search is running.
let running: Search | undefined;

const adapter: NonNullable<CssSelect.Options<number, number>["adapter"]> = {
  isTag: (node): node is number => isElement(running!.tree, node),
  getAttributeValue: (element, name) => running!.tree.attribute(element, name),
  hasAttrib: (element, name) => running!.tree.hasAttribute(element, name),
  getName: (element) => selectorName(running!.tree, element),
  getChildren: (node) => childrenOf(running!.tree, node),
  getParent: (element) => running!.tree.parents[element]!,
  getSiblings: (node) => childrenOf(running!.tree, running!.tree.parents[node]!),
  getText: (node) => textContent(running!.tree, node),
  removeSubsets: (nodes) => nodes,
};

/** Compiles conditions on one element, such as `.price:not([hidden])`. */
export function compileCompound(
  tokens: Token[],
  xml: boolean,
  ownTest: (pseudoClass: PseudoSelector) => ElementTest | undefined,
): ElementTest {
  const pseudos: Record<string, (element: number) => boolean> = {};

  function adapt(token: Token): Token {
    if (token.type === SelectorType.Tag || token.type === SelectorType.Attribute) {
      return { ...token, name: qualifiedName(token), namespace: null };
    }
    if (token.type !== SelectorType.Pseudo) return token;
    const test = ownTest(token);
    if (test) {
      const name = `own-${Object.keys(pseudos).length}`;
      pseudos[name] = (element) => test(running!, element);
      return { type: SelectorType.Pseudo, name, data: null };
    }
    if (!Array.isArray(token.data)) return token;
    return { ...token, data: token.data.map((inner) => inner.map(adapt)) };
  }

  const { compile } = loadLibrary("css-select") as typeof CssSelect;
  const matches = compile([tokens.map(adapt)], {
    adapter,
    pseudos,
    xmlMode: xml,
    relativeSelector: false,
    cacheResults: false,
  });
  const marks = tokens.filter(isClassOrId);
  return (search, element) => {
    for (const { name, value } of marks)
      if (!search.tree.attributeHolds(element, name, value)) return false;
    const outer = running;
    running = search;
    const matched = matches(element);
    running = outer;
    return matched;
  };
}

/** As in `.price` or `#cart`. Most elements fail on these, and need no closer look. */
function isClassOrId(token: Token): token is AttributeSelector & { name: "class" | "id" } {
  return token.type === SelectorType.Attribute && token.ignoreCase === "quirks";
}

/** The name of an element or attribute. `media|title` is the element written `media:title`. */
export function qualifiedName(token: { name: string; namespace: string | null }): string {
  return token.namespace && token.namespace !== "*"
    ? `${token.namespace}:${token.name}`
    : token.name;
}
