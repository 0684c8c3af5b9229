import { callOf } from "./calls.js";
import { screened } from "./class-words.js";
import { compileComparison, isComparison } from "./compare.js";
import { as, type Evaluate, type Expression, nodesIn, Reads, readsOf } from "./expression.js";
import { ANY_NODE, compileNodeTest } from "./node-tests.js";
import { parseXpath } from "./parse.js";
import { pathOf } from "./paths.js";
import { applyPredicates, type Predicate, predicateOf } from "./predicates.js";
import { inDocumentOrder, type Run } from "./run.js";
import { isBare, simplify } from "./simplify.js";
import { Step } from "./steps.js";
import type { Arithmetic, Operator, StepSyntax, Syntax } from "./syntax.js";
import type { Scalar } from "./values.js";

const ARITHMETIC: Record<Arithmetic, (left: number, right: number) => number> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  div: (left, right) => left / right,
  mod: (left, right) => left % right,
};

const ROOT: Expression = { type: "nodes", reads: Reads.nothing, evaluate: () => [0] };

export function compileXpath(query: string, xml: boolean): Expression {
  return compile(parseXpath(query), xml);
}

function compile(syntax: Syntax, xml: boolean): Expression {
  const part = (inner: Syntax): Expression => compile(inner, xml);
  switch (syntax.kind) {
    case "literal": {
      const { value } = syntax;
      const type = typeof value === "string" ? "string" : "number";
      return { type, reads: Reads.nothing, evaluate: () => value, literal: value };
    }
    case "variable":
      return {
        type: "scalar",
        reads: Reads.nothing,
        evaluate: (run) => variable(run, syntax.name),
      };
    case "call":
      return callOf(syntax.name, syntax.operands.map(part), (query) => compileXpath(query, xml));
    case "or":
    case "and":
      return junction(syntax.kind === "or", syntax.operands.map(part));
    case "|":
      return union(syntax.operands.map((operand) => nodesIn('"|"', part(operand))));
    case "operation":
      return operation(syntax.operator, part(syntax.left), part(syntax.right));
    case "filter":
      return filter(nodesIn('"["', part(syntax.nodes)), compilePredicates(syntax.predicates, xml));
    case "path": {
      const { start } = syntax;
      const steps = compileSteps(syntax.steps, xml);
      if (start === "context") return pathOf(undefined, steps);
      return pathOf(start === "root" ? ROOT : nodesIn('"/"', part(start)), steps);
    }
  }
}

function variable({ options: { variables } }: Run, name: string): Scalar {
  const value: unknown = variables && Object.hasOwn(variables, name) ? variables[name] : undefined;
  if (value === undefined) throw new Error(`give $${name} a value in { variables }`);
  if (["string", "number", "boolean"].includes(typeof value)) return value as Scalar;
  throw new Error(`$${name} must be a string, a number or a boolean`);
}

/** `decisive` is the truth that any one operand gives to the whole: true, for `or`. */
function junction(decisive: boolean, operands: Expression[]): Expression {
  const truths = operands.map((operand) => as("boolean", operand));
  const evaluate: Evaluate<boolean> = (run, node, position, size) => {
    for (const truth of truths) if (truth(run, node, position, size) === decisive) return decisive;
    return !decisive;
  };
  return { type: "boolean", reads: readsOf(operands), evaluate };
}

function union(operands: Expression[]): Expression {
  const sets = operands.map((operand) => as("nodes", operand));
  const evaluate: Evaluate<number[]> = (run, node, position, size) => {
    const nodes = [];
    for (const set of sets) for (const each of set(run, node, position, size)) nodes.push(each);
    return inDocumentOrder(nodes);
  };
  return { type: "nodes", reads: readsOf(operands), evaluate };
}

function operation(operator: Operator, left: Expression, right: Expression): Expression {
  const reads = left.reads | right.reads;
  if (isComparison(operator)) {
    return { type: "boolean", reads, evaluate: compileComparison(operator, left, right) };
  }
  const [calculate, first, second] = [
    ARITHMETIC[operator],
    as("number", left),
    as("number", right),
  ];
  const evaluate: Evaluate<number> = (run, node, position, size) =>
    calculate(first(run, node, position, size), second(run, node, position, size));
  return { type: "number", reads, evaluate };
}

function filter(nodes: Expression, predicates: Predicate[]): Expression {
  const candidates = nodes.shortcuts?.leading(predicates[0]!.reach) ?? as("nodes", nodes);
  const evaluate: Evaluate<number[]> = (run, node, position, size) =>
    applyPredicates(run, predicates, candidates(run, node, position, size));
  return { type: "nodes", reads: nodes.reads, evaluate };
}

function compilePredicates(predicates: Syntax[], xml: boolean): Predicate[] {
  return predicates.map((syntax) => {
    const bound = boundOnPosition(syntax);
    return predicateOf(screened(compile(syntax, xml), syntax), bound && compile(bound, xml));
  });
}

function boundOnPosition(syntax: Syntax): Syntax | undefined {
  if (syntax.kind === "and") return syntax.operands.map(boundOnPosition).find(Boolean);
  if (syntax.kind !== "operation" || !["=", "<", "<="].includes(syntax.operator)) return undefined;
  return syntax.left.kind === "call" && syntax.left.name === "position" ? syntax.right : undefined;
}

/** `//a` means the `a` children of every node. It is found in one scan, without listing those. */
function compileSteps(written: StepSyntax[], xml: boolean): Step[] {
  const steps = simplify(written);
  return steps.flatMap((step, at) => {
    if (isBare(step, "descendant-or-self") && steps[at + 1]?.axis === "child") return [];
    const test = compileNodeTest(step, xml);
    const predicates = compilePredicates(step.predicates, xml);
    if (step.axis !== "child" || !isBare(steps[at - 1], "descendant-or-self")) {
      return new Step(step.axis, test, predicates);
    }
    const counting = predicates.findIndex(({ counts }) => counts);
    if (counting === -1) return new Step("descendant", test, predicates);
    // Positions are counted among siblings, so `//li[1]` goes by way of the parents of `//li`.
    return [
      new Step("descendant", test, predicates.slice(0, counting)),
      new Step("parent", ANY_NODE, []),
      new Step("child", test, predicates),
    ];
  });
}
