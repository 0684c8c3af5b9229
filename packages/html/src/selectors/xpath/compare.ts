// A set of nodes compares as true if the text of any one of them does.

import { as, type Evaluate, type Expression, once, stringsOf } from "./expression.js";
import type { Comparison } from "./syntax.js";
import { numberOf, type Scalar } from "./values.js";

type Compare = (left: Scalar, right: Scalar) => boolean;
/** A comparison whose right side is known. */
type Matcher = (text: string) => boolean;

const COMPARISONS: Record<Comparison, Compare> = {
  "=": areEqual,
  "!=": (left, right) => !areEqual(left, right),
  "<": (left, right) => numberOf(left) < numberOf(right),
  "<=": (left, right) => numberOf(left) <= numberOf(right),
  ">": (left, right) => numberOf(left) > numberOf(right),
  ">=": (left, right) => numberOf(left) >= numberOf(right),
};

const MIRRORED = { "=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<=" } as const;

export function isComparison(operator: string): operator is Comparison {
  return operator in COMPARISONS;
}

export function compileComparison(
  operator: Comparison,
  left: Expression,
  right: Expression,
): Evaluate<boolean> {
  // A set of nodes goes on the left. Of two, one that is the same for every node goes on the right.
  if (right.type === "nodes" && (left.type !== "nodes" || (!left.reads && right.reads))) {
    return compileComparison(MIRRORED[operator], right, left);
  }
  const compare = COMPARISONS[operator];
  if (left.type !== "nodes") return both(compare, scalar(left), scalar(right));
  if (right.type === "nodes") return anyPair(operator, left, right);

  const value = scalar(right);
  const byTruth = both(compare, as("boolean", left), value);
  if (right.type === "boolean") return byTruth;
  const byText = anyText(compare, left, right);
  if (right.type !== "scalar") return byText;
  return (run, node, position, size) => {
    const isTruth = typeof value(run, node, position, size) === "boolean";
    return (isTruth ? byTruth : byText)(run, node, position, size);
  };
}

function areEqual(left: Scalar, right: Scalar): boolean {
  if (typeof left === typeof right) return left === right;
  if (typeof left === "boolean" || typeof right === "boolean") return !left === !right;
  return numberOf(left) === numberOf(right);
}

function scalar({ evaluate, reads, literal }: Expression): Evaluate<Scalar> {
  return (reads || literal !== undefined ? evaluate : once(evaluate)) as Evaluate<Scalar>;
}

function both(
  compare: Compare,
  left: Evaluate<Scalar>,
  right: Evaluate<Scalar>,
): Evaluate<boolean> {
  return (run, node, position, size) =>
    compare(left(run, node, position, size), right(run, node, position, size));
}

function anyText(compare: Compare, nodes: Expression, other: Expression): Evaluate<boolean> {
  const value = scalar(other);
  if (nodes.shortcuts && !other.reads) {
    return nodes.shortcuts.some((run, text) => compare(text, value(run, 0, 1, 1)));
  }
  const texts = nodes.reads ? stringsOf(nodes) : once(stringsOf(nodes));
  return (run, node, position, size) => {
    const wanted = value(run, node, position, size);
    return texts(run, node, position, size).some((text) => compare(text, wanted));
  };
}

function anyPair(operator: Comparison, left: Expression, right: Expression): Evaluate<boolean> {
  const matcherAt = matcherOf(operator, right);
  const matcher = right.reads ? matcherAt : once(matcherAt);
  if (left.shortcuts && !right.reads) {
    return left.shortcuts.some((run, text) => matcher(run, 0, 1, 1)(text));
  }
  const texts = stringsOf(left);
  return (run, node, position, size) =>
    texts(run, node, position, size).some(matcher(run, node, position, size));
}

/** Sums up a set of nodes, so that a text need not be compared with each. */
function matcherOf(operator: Comparison, nodes: Expression): Evaluate<Matcher> {
  const strings = stringsOf(nodes);
  return (run, node, position, size) => {
    const texts = new Set(strings(run, node, position, size));
    if (operator === "=") return (text) => texts.has(text);
    if (operator === "!=") return (text) => texts.size > (texts.has(text) ? 1 : 0);
    const numbers = Array.from(texts, numberOf).filter((number) => !Number.isNaN(number));
    const easier = operator.startsWith("<") ? Math.max : Math.min;
    const easiest = numbers.reduce((a, b) => easier(a, b), numbers[0] ?? NaN);
    return (text) => COMPARISONS[operator](text, easiest);
  };
}
