import { unknownFunction } from "./advice.js";
import {
  as,
  countOf,
  type Evaluate,
  type Expression,
  nodesIn,
  Reads,
  readsOf,
  stringsOf,
} from "./expression.js";
import { FUNCTIONS, type Parameter, type XpathFunction } from "./functions.js";
import type { Value } from "./values.js";

const OF_CONTEXT = new Map<string, Expression>([
  ["position", { type: "number", reads: Reads.position, evaluate: (_, __, position) => position }],
  ["last", { type: "number", reads: Reads.size, evaluate: (_, __, ___, size) => size }],
]);

/** `compile` makes an expression of an argument that a function implies. */
export function callOf(
  name: string,
  written: Expression[],
  compile: (query: string) => Expression,
): Expression {
  const ofContext = OF_CONTEXT.get(name);
  if (ofContext) {
    checkCount(name, written.length, { least: 0, most: 0 });
    return ofContext;
  }
  const definition = FUNCTIONS.get(name);
  if (!definition) return failing(name);
  checkCount(name, written.length, definition);

  const { takes, gives, implied, defaultsToNode } = definition;
  const first = defaultsToNode && written.length === 0 ? "." : implied;
  const operands = first ? [compile(first), ...written] : written;
  const values = operands.map((operand, at) => {
    const parameter = takes[at] ?? takes.at(-1)!;
    const needsNodes = parameter === "nodes" || parameter === "count";
    return argument(parameter, needsNodes ? nodesIn(`${name}()`, operand) : operand);
  });
  return { type: gives, reads: readsOf(operands), evaluate: apply(definition, values) };
}

/** As in Scrapy, an unknown function is an error only when it is called. */
function failing(name: string): Expression {
  const evaluate = (): never => {
    throw unknownFunction(name);
  };
  return { type: "nodes", reads: Reads.node, evaluate };
}

function checkCount(name: string, count: number, range: { least: number; most: number }): void {
  const { least, most } = range;
  if (count >= least && count <= most) return;
  const upTo = most === Infinity ? " or more" : most > least ? ` or ${most}` : "";
  throw new Error(`${name}() takes ${least}${upTo} argument${most === 1 ? "" : "s"}, not ${count}`);
}

function argument(parameter: Parameter, operand: Expression): Evaluate<unknown> {
  if (parameter === "count") return countOf(operand);
  if (parameter !== "strings") return as(parameter, operand);
  if (operand.type === "nodes") return stringsOf(operand);
  const text = as("string", operand);
  return (run, node, position, size) => [text(run, node, position, size)];
}

/** Nearly every call has up to three arguments, and those need no array. */
function apply({ call }: XpathFunction, values: Evaluate<unknown>[]): Evaluate<Value> {
  const [a, b, c] = values;
  if (!a || values.length > 3) {
    return (run, node, at, size) => call(run, ...values.map((each) => each(run, node, at, size)));
  }
  if (!b) return (run, node, at, size) => call(run, a(run, node, at, size));
  if (!c) return (run, node, at, size) => call(run, a(run, node, at, size), b(run, node, at, size));
  return (run, node, at, size) =>
    call(run, a(run, node, at, size), b(run, node, at, size), c(run, node, at, size));
}
