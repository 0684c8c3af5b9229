import type { Tree } from "../../markup/tree.js";

/** Left unclosed, these are opened again in every later paragraph, with all their attributes. */
const REOPENED = new Set("a b big code em font i nobr s small strike strong tt u".split(" "));
/** Up to so many characters or attributes, a look-up costs about as much as visiting the element. */
const FREE_COST = 256;
/** For each of those tags. Only the copies of a vast one come near it. */
const RATION = 5_000_000;
/** Counting attributes is slow, so one look-up in this many stands for them all. */
const SAMPLE = 211;

/**
 * The same tree, for reading signs from. The copies of one start tag can be thousands of times the
 * size of the page, so the attributes of a tag that has used up its ration are no longer read.
 */
export function rationed(tree: Tree): Tree {
  const { xml, kinds, names, parents, ends } = tree;
  const accounts = new Map([...REOPENED].map((tag) => [tag, { lookUps: 0, spent: 0 }]));

  /** Charges for the search among an element's attributes, and tells whether it may be made. */
  function maySearch(element: number): boolean {
    const account = accounts.get(names[element]!);
    if (!account) return true;
    if (account.spent > RATION) return false;
    if (++account.lookUps % SAMPLE === 0) charge(element, tree.attributes(element).length, SAMPLE);
    return true;
  }

  function charge(element: number, cost: number, times = 1): void {
    const account = cost > FREE_COST && accounts.get(names[element]!);
    if (account) account.spent += cost * times;
  }

  return {
    ...{ xml, kinds, names, parents, ends },
    attribute(element, name) {
      if (!maySearch(element)) return "";
      const value = tree.attribute(element, name);
      charge(element, value?.length ?? 0);
      return value;
    },
    hasAttribute: (element, name) => maySearch(element) && tree.hasAttribute(element, name),
    attributes: (element) => tree.attributes(element),
    data: (node) => tree.data(node),
    formTies: () => tree.formTies(),
  };
}
