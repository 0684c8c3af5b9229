import { isUnseen } from "./layout.js";
import { Kind, type Tree } from "./tree.js";

/** What follows the visit to a node: its inside is skipped, or read, and then a function may run. */
export type Next = "skip" | (() => void) | void;

/** Visits a node, and the elements and texts that a reader sees in it. No depth is too great. */
export function walk(tree: Tree, root: number, visit: (node: number) => Next): void {
  const { ends, kinds } = tree;
  const open: { end: number; leave: () => void }[] = [];
  for (let node = root; node < ends[root]!;) {
    const isSeen = kinds[node] !== Kind.comment && (node === root || !isUnseen(tree, node));
    const next = isSeen ? visit(node) : "skip";
    if (typeof next === "function") open.push({ end: ends[node]!, leave: next });
    node = next === "skip" ? ends[node]! : node + 1;
    while (open.at(-1)?.end === node) open.pop()!.leave();
  }
}
