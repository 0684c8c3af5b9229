// Conditions on an element's relatives. Asked of one element at a time they would walk the same
// siblings and descendants again and again, so each is worked out for the whole tree in one pass.

import { childrenOf, isElement, type Tree } from "../../markup/tree.js";
import { type Axis, fits, type Search, type Step } from "./step.js";

/** For each node, 1 if it meets a condition. */
type Marks = Uint8Array;

/** The elements that a selector such as `ul > li a` matches, wherever in the tree it starts. */
export function markMatches(search: Search, steps: Step[]): Marks {
  let marks: Marks | undefined;
  for (const step of steps) {
    marks = keepFitting(search, step, marks && forwards(search.tree, step.axis, marks));
  }
  return marks!;
}

/** The elements from which the steps lead to something, which is what `:has()` asks. */
export function markOrigins(search: Search, steps: Step[]): Marks {
  let marks: Marks | undefined;
  for (const step of steps.toReversed()) {
    marks = backwards(search.tree, step.axis, keepFitting(search, step, marks));
  }
  return marks!;
}

/**
 * For each element, how many siblings of its group come before it, or after it. An element that is
 * in no group gets -1.
 */
export function countPlaces(
  tree: Tree,
  groupOf: (element: number) => string | undefined,
  fromEnd: boolean,
): Int32Array {
  const places = new Int32Array(tree.ends[0]!).fill(-1);
  for (const siblings of families(tree)) {
    const counts = new Map<string, number>();
    for (const sibling of fromEnd ? siblings.reverse() : siblings) {
      const group = groupOf(sibling);
      if (group === undefined) continue;
      const place = counts.get(group) ?? 0;
      places[sibling] = place;
      counts.set(group, place + 1);
    }
  }
  return places;
}

function keepFitting(search: Search, step: Step, marks?: Marks): Marks {
  marks ??= new Uint8Array(search.tree.ends[0]!).fill(1);
  for (let node = 0; node < marks.length; node++) {
    if (marks[node] && !fits(search, step, node)) marks[node] = 0;
  }
  return marks;
}

/** The nodes that an axis leads to from those marked. */
function forwards(tree: Tree, axis: Axis, marks: Marks): Marks {
  const links = linksAgainst(tree, axis);
  const reached = new Uint8Array(marks.length);
  for (let node = 0; node < marks.length; node++) {
    const link = links[node]!;
    if (link !== -1 && (marks[link] || (goesOn(axis) && reached[link]))) reached[node] = 1;
  }
  return reached;
}

/** The nodes from which an axis leads to one that is marked. */
function backwards(tree: Tree, axis: Axis, marks: Marks): Marks {
  const links = linksAgainst(tree, axis);
  const reached = new Uint8Array(marks.length);
  for (let node = marks.length - 1; node > 0; node--) {
    const link = links[node]!;
    if (link !== -1 && (marks[node] || (goesOn(axis) && reached[node]))) reached[link] = 1;
  }
  return reached;
}

function goesOn(axis: Axis): boolean {
  return axis === "descendant" || axis === "sibling";
}

/** For each element, its parent or the element before it. A template's content has neither. */
function linksAgainst(tree: Tree, axis: Axis): Int32Array {
  const links = new Int32Array(tree.ends[0]!).fill(-1);
  const upwards = axis === "child" || axis === "descendant";
  for (const siblings of families(tree)) {
    siblings.forEach((element, at) => {
      links[element] = upwards ? tree.parents[element]! : (siblings[at - 1] ?? -1);
    });
  }
  return links;
}

/** The child elements of each node that has children. */
function* families(tree: Tree): Generator<number[]> {
  for (let parent = 0; parent < tree.ends[0]!; parent++) {
    if (tree.ends[parent]! > parent + 1) {
      yield childrenOf(tree, parent).filter((child) => isElement(tree, child));
    }
  }
}
