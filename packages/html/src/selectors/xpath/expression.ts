import type { Run } from "./run.js";
import { booleanOf, numberOf, type Scalar, scalarOf, stringOf } from "./values.js";
import type { Types, Value } from "./values.js";

/** Gives a value for a node, which is at a position among a number of nodes. */
export type Evaluate<Result> = (run: Run, node: number, position: number, size: number) => Result;
export type TextTest = (run: Run, text: string) => boolean;

/** The parts of its context that an expression depends on, as bits. */
export const Reads = { nothing: 0, node: 1, position: 2, size: 4 } as const;

/** A compiled part of a query. It serves every page. */
export interface Expression {
  /** A variable's type is known only when the query runs, but it is never a set of nodes. */
  type: keyof Types | "scalar";
  reads: number;
  evaluate: Evaluate<Value>;
  /** Its value, if that is written in the query. */
  literal?: Scalar;
  shortcuts?: Shortcuts;
}

/** How to learn what is usually wanted of a path, without finding all its nodes. */
export interface Shortcuts {
  /** Its first nodes: at least so many, if it has them. */
  leading(count: (run: Run) => number): Evaluate<number[]>;
  /** Whether it has a node, or one whose text passes a test. */
  some(test?: TextTest): Evaluate<boolean>;
  /** The text of its first node, or `""`. */
  string(): Evaluate<string>;
  /** How many nodes it has. */
  count(): Evaluate<number>;
  /** The values of all its nodes, if they are attributes of one name. */
  attributeValues: Evaluate<string[]> | undefined;
}

export function readsOf(expressions: Expression[]): number {
  return expressions.reduce((reads, each) => reads | each.reads, 0);
}

/** No other type becomes a set of nodes, so whatever needs one checks that it has one. */
export function nodesIn(user: string, expression: Expression): Expression {
  const { type } = expression;
  if (type === "nodes") return expression;
  throw new Error(`${user} needs a set of nodes, not a ${type === "scalar" ? "variable" : type}`);
}

/** Evaluates an expression as a type: just once in a run, if it is the same for every node. */
export function as<Type extends keyof Types>(
  type: Type,
  expression: Expression,
): Evaluate<Types[Type]> {
  const evaluate = CONVERSIONS[type](expression);
  return expression.reads || expression.literal !== undefined ? evaluate : once(evaluate);
}

export function once<Result>(evaluate: Evaluate<Result>): (run: Run) => Result {
  const compute = (run: Run): Result => evaluate(run, 0, 1, 1);
  return (run) => run.remember(compute);
}

export function countOf(nodes: Expression): Evaluate<number> {
  const evaluate = CONVERSIONS.nodes(nodes);
  return (
    nodes.shortcuts?.count() ??
    ((run, node, position, size) => evaluate(run, node, position, size).length)
  );
}

export function stringsOf(nodes: Expression): Evaluate<string[]> {
  const evaluate = CONVERSIONS.nodes(nodes);
  return (
    nodes.shortcuts?.attributeValues ??
    ((run, node, position, size) =>
      evaluate(run, node, position, size).map((each) => run.stringOf(each)))
  );
}

const CONVERSIONS: { [Type in keyof Types]: (from: Expression) => Evaluate<Types[Type]> } = {
  nodes: ({ evaluate }) => evaluate as Evaluate<number[]>,
  string({ type, evaluate, shortcuts }) {
    if (type === "string") return evaluate as Evaluate<string>;
    return (
      shortcuts?.string() ??
      ((run, node, position, size) => stringOf(scalarOf(run, evaluate(run, node, position, size))))
    );
  },
  number({ type, evaluate, shortcuts }) {
    if (type === "number") return evaluate as Evaluate<number>;
    const value = shortcuts?.string() ?? evaluate;
    return (run, node, position, size) => numberOf(scalarOf(run, value(run, node, position, size)));
  },
  boolean({ type, evaluate, shortcuts }) {
    if (type === "boolean") return evaluate as Evaluate<boolean>;
    return (
      shortcuts?.some() ??
      ((run, node, position, size) => booleanOf(evaluate(run, node, position, size)))
    );
  },
};
