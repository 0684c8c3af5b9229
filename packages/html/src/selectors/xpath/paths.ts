import { isElement } from "../../markup/tree.js";
import { type Evaluate, type Expression, Reads, type TextTest } from "./expression.js";
import type { Condition } from "./node-tests.js";
import { isInTree, type Run } from "./run.js";
import type { Step } from "./steps.js";

/** Where a path starts: from the nodes of an expression, or else from the node it is asked of. */
type Start = Expression | undefined;

export function pathOf(start: Start, steps: Step[]): Expression {
  const name = steps.at(-1)?.attributeName;
  const owners = follow(start, steps.slice(0, -1));
  const attributeValues = name === undefined ? undefined : valuesOf(owners, name);
  return {
    type: "nodes",
    reads: start?.reads ?? Reads.node,
    evaluate: follow(start, steps),
    shortcuts: {
      leading: (count) => follow(start, steps, count),
      some: (test) => some(start, steps, test),
      string: () => firstString(start, steps),
      count: () => countAfter(owners, steps.at(-1)),
      attributeValues,
    },
  };
}

function follow(start: Start, steps: Step[], count?: (run: Run) => number): Evaluate<number[]> {
  const first = (start?.evaluate as Evaluate<number[]> | undefined) ?? ((_, node) => [node]);
  const last = steps.at(-1);
  return (run, node, position, size) => {
    let nodes = first(run, node, position, size);
    for (const step of steps) {
      nodes = step.take(run, nodes, count && step === last ? count(run) : Infinity);
    }
    return nodes;
  };
}

/** `a/b` is asked as `a[b]`, which stops at the first node that leads all the way. */
function some(start: Start, steps: Step[], test: TextTest | undefined): Evaluate<boolean> {
  const name = steps.at(-1)?.attributeName;
  const goal = name === undefined ? test && hasText(test) : hasAttribute(name, test);
  const leads =
    steps
      .slice(0, name === undefined ? undefined : -1)
      .reduceRight((condition: Condition | undefined, step) => step.leadsTo(condition), goal) ??
    (() => true);
  if (!start) return leads;
  const starts = follow(start, []);
  return (run, node, position, size) =>
    starts(run, node, position, size).some((each) => leads(run, each));
}

function countAfter(starts: Evaluate<number[]>, step: Step | undefined): Evaluate<number> {
  return (run, node, position, size) => {
    const from = starts(run, node, position, size);
    return step ? step.count(run, from) : from.length;
  };
}

function hasText(test: TextTest): Condition {
  return (run, node) => test(run, run.stringOf(node));
}

function hasAttribute(name: string, test: TextTest | undefined): Condition {
  if (!test)
    return (run, node) => canHaveAttributes(run, node) && run.tree.hasAttribute(node, name);
  return (run, node) => {
    const value = attributeOf(run, node, name);
    return value !== undefined && test(run, value);
  };
}

function firstString(start: Start, steps: Step[]): Evaluate<string> {
  const name = steps.at(-1)?.attributeName;
  if (!start && steps.length === 0) return (run, node) => run.stringOf(node);
  if (name === undefined) {
    const leading = follow(start, steps, () => 1);
    return (run, node, position, size) => {
      const first = leading(run, node, position, size)[0];
      return first === undefined ? "" : run.stringOf(first);
    };
  }
  if (!start && steps.length === 1) return (run, node) => attributeOf(run, node, name) ?? "";
  const values = valuesOf(follow(start, steps.slice(0, -1)), name, 1);
  return (run, node, position, size) => values(run, node, position, size)[0] ?? "";
}

function valuesOf(owners: Evaluate<number[]>, name: string, limit = Infinity): Evaluate<string[]> {
  return (run, node, position, size) => {
    const values = [];
    for (const owner of owners(run, node, position, size)) {
      const value = attributeOf(run, owner, name);
      if (value !== undefined && values.push(value) === limit) break;
    }
    return values;
  };
}

function attributeOf(run: Run, node: number, name: string): string | undefined {
  return canHaveAttributes(run, node) ? run.tree.attribute(node, name) : undefined;
}

function canHaveAttributes({ tree }: Run, node: number): boolean {
  return isInTree(node) && isElement(tree, node);
}
