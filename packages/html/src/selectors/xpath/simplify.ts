// Steps that find the same nodes as those written, but sooner.

import type { AxisName, StepSyntax, Syntax } from "./syntax.js";

/** Functions that read the node they are asked of, though it is not among their arguments. */
const READS_NODE = new Set(["has-class", "lang"]);

export function simplify(written: StepSyntax[]): StepSyntax[] {
  const steps = written.filter((step) => !isBare(step, "self")).flatMap(askOfOwner);
  // Only elements have attributes, so `//@href` need not list the other nodes.
  return steps.map((step, at) =>
    isBare(step, "descendant-or-self") && steps[at + 1]?.axis === "attribute"
      ? { ...step, test: { type: "name", name: "*" } }
      : step,
  );
}

export function isBare(step: StepSyntax | undefined, axis: AxisName): boolean {
  return step?.axis === axis && step.test.type === "node" && step.predicates.length === 0;
}

/**
 * To make a node of an attribute takes reading all those of its element. So `@href[. = "x"]` is
 * taken as `self::*[@href][@href = "x"]/@href`, which needs only the value.
 */
function askOfOwner(step: StepSyntax): StepSyntax[] {
  const { axis, test, predicates } = step;
  const isOneAttribute = axis === "attribute" && test.type === "name" && !/[*:]/.test(test.name);
  if (!isOneAttribute || predicates.length === 0 || !predicates.every(canMove)) return [step];
  const attribute = { ...step, predicates: [] };
  const itself: Syntax = { kind: "path", start: "context", steps: [] };
  const moved = [itself, ...predicates].map((predicate) => byWayOf(attribute, predicate));
  return [{ axis: "self", test: { type: "name", name: "*" }, predicates: moved }, attribute];
}

function canMove(syntax: Syntax): boolean {
  if (syntax.kind === "filter") return false;
  if (syntax.kind === "path") return typeof syntax.start === "string";
  if (syntax.kind === "operation") return canMove(syntax.left) && canMove(syntax.right);
  if (syntax.kind === "call" && (!syntax.operands[0] || READS_NODE.has(syntax.name))) return false;
  return !("operands" in syntax) || syntax.operands.every(canMove);
}

/** Puts a step at the start of each relative path. */
function byWayOf(step: StepSyntax, syntax: Syntax): Syntax {
  const move = (part: Syntax): Syntax => byWayOf(step, part);
  if (syntax.kind === "path" && syntax.start === "context") {
    return { ...syntax, steps: [step, ...syntax.steps] };
  }
  if (syntax.kind === "operation") {
    return { ...syntax, left: move(syntax.left), right: move(syntax.right) };
  }
  return "operands" in syntax ? { ...syntax, operands: syntax.operands.map(move) } : syntax;
}
