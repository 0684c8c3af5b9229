// The library parses a query and evaluates its operators and functions, but paths are followed
// here. Its own `following` takes in descendants and its `preceding` ancestors, against XPath 1.0,
// and it walks a whole axis to find its first node, so `following-sibling::dd[1]` is quadratic.

import { asciiLowerCase } from "../../markup/ascii-case.js";
import { AXES } from "./axes.js";
import { type DomNode, inDocumentOrder } from "./dom.js";
import type { Context, Expression, Library, Path, Step, Value } from "./library-types.js";

/** The axes on which walks from two nodes can meet. Every name with a hyphen is one. */
const OVERLAPPING_AXIS = /-|^(ancestor|descendant|following)$/;

export function evaluatePath(library: Library, path: Path, context: Context): Value {
  const { filter, filterPredicates, locationPath } = path;
  let nodes = [context.contextNode];
  if (filter) {
    const value = filter.evaluate(context);
    if (!filterPredicates?.length && !locationPath) return value;
    if (!value.nodes) throw new Error("only a set of nodes can be followed by / or [");
    nodes = applyPredicates(library, filterPredicates ?? [], context, inDocumentOrder(value.nodes));
  }
  if (locationPath?.absolute) nodes = [context.contextNode.ownerDocument];
  for (const step of locationPath?.steps ?? []) nodes = takeStep(library, step, context, nodes);
  return Object.assign(new library.XNodeSet(), { nodes, size: nodes.length });
}

/** Takes one step from each of some nodes, which are in document order, as the result is. */
function takeStep(library: Library, step: Step, context: Context, from: DomNode[]): DomNode[] {
  const axisName = library.Step.STEPNAMES[step.axis] ?? "";
  const axis = AXES[axisName];
  if (!axis) throw new Error('what comes before "::" is not a supported axis');
  const fits = nodeTest(step, context);
  const wanted = literalPosition(library, step.predicates[0]);
  // With no positions to count, a walk that meets an earlier one has nothing more to find.
  const mayMeet = from.length > 1 && OVERLAPPING_AXIS.test(axisName);
  const walked = mayMeet && step.predicates.length === 0 ? new Set<DomNode>() : undefined;

  const found = new Set<DomNode>();
  for (const start of from) {
    const nodes: DomNode[] = [];
    axis(start, (node) => {
      if (walked?.has(node)) return false;
      walked?.add(node);
      if (fits(node)) nodes.push(node);
      return nodes.length < wanted;
    });
    for (const node of applyPredicates(library, step.predicates, context, nodes)) found.add(node);
  }
  return inDocumentOrder([...found]);
}

function nodeTest({ nodeTest: test }: Step, context: Context): (node: DomNode) => boolean {
  const { name, prefix } = test;
  if (name === undefined || prefix !== null) return (node) => test.matches(node, context);
  if (context.contextNode.dom.tree.xml) return (node) => node.nodeName === name;
  return ({ nodeName }) =>
    nodeName === name ||
    (nodeName.length === name.length && asciiLowerCase(nodeName) === asciiLowerCase(name));
}

/** The number in a predicate such as `[1]`, or else infinity. */
function literalPosition({ XNumber }: Library, predicate: Expression | undefined): number {
  const literal = (predicate as Path | undefined)?.filter;
  return literal instanceof XNumber ? literal.numberValue() : Infinity;
}

function applyPredicates(
  library: Library,
  predicates: Expression[],
  outer: Context,
  nodes: DomNode[],
): DomNode[] {
  if (predicates.length === 0 || nodes.length === 0) return nodes;
  const context = outer.extend({});
  let kept = nodes;
  for (const predicate of predicates) {
    context.contextSize = kept.length;
    kept = kept.filter((node, at) => {
      context.contextNode = node;
      context.contextPosition = at + 1;
      return library.PathExpr.predicateMatches(predicate, context);
    });
  }
  return kept;
}
