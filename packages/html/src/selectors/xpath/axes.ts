import { following, Kind, type Tree } from "../../markup/tree.js";
import { NONE, type Run } from "./run.js";
import type { AxisName } from "./syntax.js";

type Move = (tree: Tree, node: number) => number;

/** A chain of nodes, nearest first. Where it goes next does not depend on where it started. */
export interface Axis {
  first: Move;
  next: Move;
  /** The chain ends at any node that is not less than this. */
  end(run: Run, start: number): number;
  /** The first node from an attribute, given its element. Without this, there is none. */
  fromAttribute?: Move;
  /** Which way it leads from its start. */
  direction: "none" | "down" | "up" | "forwards" | "backwards";
  /** The start comes before the chain. */
  withSelf?: true;
  /** The chains from two nodes can run into each other. */
  merges?: true;
}

const none = (): number => NONE;
const same: Move = (_, node) => node;
const after: Move = ({ ends }, node) => ends[node]!;
const endOfStart = ({ tree }: Run, start: number): number => tree.ends[start]!;

/** The content of a template has no parent, as in a browser. */
const parent: Move = ({ kinds, parents }, node) =>
  kinds[node] === Kind.root ? NONE : parents[node]!;

const previousSibling: Move = (tree, node) => {
  const { parents } = tree;
  if (tree.kinds[node] === Kind.root || parents[node] === node - 1) return NONE;
  let sibling = node - 1;
  while (parents[sibling] !== parents[node]) sibling = parents[sibling]!;
  return sibling;
};

/** The node before another in document order. The content of a template is passed over. */
const previous: Move = ({ kinds, parents }, node) => {
  if (kinds[node] === Kind.root) return NONE;
  let last = node - 1;
  for (let outer = last; outer !== parents[node]; outer = parents[outer]!) {
    if (kinds[outer] === Kind.root) last = outer - 1;
  }
  return last;
};

const ancestor: Axis = {
  first: parent,
  next: parent,
  end: none,
  fromAttribute: same,
  direction: "up",
  merges: true,
};

const descendant: Axis = { first: following, next: following, end: endOfStart, direction: "down" };

/** An element's attributes are no chain of the tree, so steps list them in their own way. */
export const AXES: Record<Exclude<AxisName, "attribute">, Axis> = {
  self: { first: none, next: none, end: none, direction: "none", withSelf: true },
  parent: { first: parent, next: none, end: none, fromAttribute: same, direction: "up" },
  ancestor,
  "ancestor-or-self": { ...ancestor, withSelf: true },
  child: { first: following, next: after, end: endOfStart, direction: "down" },
  descendant,
  "descendant-or-self": { ...descendant, withSelf: true },
  "following-sibling": {
    first: after,
    next: after,
    end: ({ tree }, start) =>
      tree.kinds[start] === Kind.root ? 0 : tree.ends[tree.parents[start]!]!,
    direction: "forwards",
    merges: true,
  },
  "preceding-sibling": {
    first: previousSibling,
    next: previousSibling,
    end: none,
    direction: "backwards",
    merges: true,
  },
  following: {
    first: after,
    next: following,
    end: (run, start) => run.tree.ends[run.rootOf(start)]!,
    fromAttribute: following,
    direction: "forwards",
    merges: true,
  },
  // This chain also passes through the ancestors of its start, which a walk leaves out.
  preceding: {
    first: previous,
    next: previous,
    end: none,
    fromAttribute: previous,
    direction: "backwards",
  },
};
