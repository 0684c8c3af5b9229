import { following } from "../../markup/tree.js";
import type { DomNode } from "./dom.js";

/** Shows the nodes of an axis to `visit`, nearest first, for as long as it gives `true`. */
type Axis = (node: DomNode, visit: (node: DomNode) => boolean) => void;

function chain(first: (node: DomNode) => DomNode | null, next = first): Axis {
  return (start, visit) => {
    for (let node = first(start); node && visit(node);) node = next(node);
  };
}

function parentOf(node: DomNode): DomNode | null {
  return node.parentNode ?? node.ownerElement;
}

const descendant: Axis = ({ dom: { nodes, tree }, firstChild, index }, visit) => {
  if (!firstChild) return;
  for (let at = firstChild.index; at < tree.ends[index]! && visit(nodes[at]!);) {
    at = following(tree, at);
  }
};

/** The axes of XPath 1.0, but for `namespace`. */
export const AXES: Record<string, Axis | undefined> = {
  self: (node, visit) => visit(node),
  parent: chain(parentOf, () => null),
  ancestor: chain(parentOf),
  "ancestor-or-self": chain((node) => node, parentOf),
  child: chain(
    (node) => node.firstChild,
    (node) => node.nextSibling,
  ),
  "following-sibling": chain((node) => node.nextSibling),
  "preceding-sibling": chain((node) => node.previousSibling),
  attribute: (node, visit) => node.attributes.every(visit),
  descendant,
  "descendant-or-self": (node, visit) => visit(node) && descendant(node, visit),
  following({ dom: { nodes, tree }, index, ownerElement }, visit) {
    let at = ownerElement ? following(tree, ownerElement.index) : tree.ends[index]!;
    while (at < nodes.length && visit(nodes[at]!)) at = following(tree, at);
  },
  preceding(start, visit) {
    // Before a node come its earlier siblings, each after its own content, then its parent's.
    for (let outer = start.ownerElement ?? start; outer.parentNode; outer = outer.parentNode) {
      let node = outer;
      while (node.previousSibling || node.parentNode !== outer.parentNode) {
        node = node.previousSibling ? lastInside(node.previousSibling) : node.parentNode!;
        if (!visit(node)) return;
      }
    }
  },
};

function lastInside(node: DomNode): DomNode {
  let last = node;
  while (last.lastChild) last = last.lastChild;
  return last;
}
