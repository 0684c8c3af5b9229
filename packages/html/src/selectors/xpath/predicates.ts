import { as, type Evaluate, type Expression, Reads } from "./expression.js";
import type { Run } from "./run.js";
import { booleanOf } from "./values.js";

/** A condition in square brackets. */
export interface Predicate {
  holds: Evaluate<boolean>;
  /** It depends on a node's place among the others, so it cannot be asked of a node alone. */
  counts: boolean;
  /** It holds at no position beyond this, so no more nodes need be found. */
  reach(run: Run): number;
}

/** `bound` is what `position()` is held to in the expression, as 3 is in `position() < 3`. */
export function predicateOf(expression: Expression, bound = expression): Predicate {
  const { type, reads, evaluate } = expression;
  const isPosition = type === "number" || type === "scalar";
  const counts = isPosition || (reads & (Reads.position | Reads.size)) !== 0;
  const reach = counts && !(reads & Reads.size) ? reachOf(bound) : () => Infinity;
  if (!isPosition) return { holds: as("boolean", expression), counts, reach };

  const valueAt = type === "number" ? as("number", expression) : evaluate;
  const holds: Evaluate<boolean> = (run, node, position, size) => {
    const value = valueAt(run, node, position, size);
    return typeof value === "number" ? value === position : booleanOf(value);
  };
  return { holds, counts, reach };
}

export function applyPredicates(run: Run, predicates: Predicate[], nodes: number[]): number[] {
  let kept = nodes;
  for (const { holds } of predicates) {
    const size = kept.length;
    kept = kept.filter((node, at) => holds(run, node, at + 1, size));
  }
  return kept;
}

function reachOf(bound: Expression): Predicate["reach"] {
  if (bound.reads) return () => Infinity;
  const evaluate = bound.type === "number" ? as("number", bound) : bound.evaluate;
  return (run) => {
    const value = evaluate(run, 0, 1, 1);
    return typeof value === "number" ? value : Infinity;
  };
}
