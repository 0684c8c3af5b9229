import { loadLibrary } from "../../markup/load-library.js";
import { following } from "../../markup/tree.js";
import type { DomNode } from "./dom.js";

// The `xpath` package has types for little of what it exports, so those that we use are here.

export interface Value {
  /** Present on a set of nodes. */
  nodes?: DomNode[];
  stringValue(): string;
  numberValue(): number;
}

export interface Context {
  contextNode: DomNode;
}

export type XpathFunction = (context: Context, ...values: Value[]) => string | boolean;

export interface Expression {
  evaluate(options: {
    node: DomNode;
    isHtml: boolean;
    allowAnyNamespaceForNoPrefix: boolean;
    variables(name: string): unknown;
    namespaces(prefix: string): string;
    functions(name: string, namespace: string): XpathFunction | undefined;
  }): Value;
}

interface Step {
  axis: number;
  nodeTest: { matches(node: DomNode, context: Context): boolean };
}

interface NodeSet {
  nodes: DomNode[];
  size: number;
  tree: unknown;
  members?: Set<DomNode>;
  add(this: NodeSet, node: DomNode): void;
  stringForNode(node: DomNode): string;
}

interface Library {
  parse(query: string): Expression;
  XNumber: new () => Value;
  XBoolean: new () => Value;
  XNodeSet: { prototype: NodeSet };
  Step: { FOLLOWING: number; PRECEDING: number };
  PathExpr: {
    applyStep(step: Step, context: Context, node: DomNode): DomNode[];
    applySteps(steps: Step[], context: Context, nodes: DomNode[]): DomNode[];
  };
}

let library: Library | undefined;

export function xpathLibrary(): Library {
  if (!library) {
    library = loadPrivateCopy();
    repairAxes(library);
    repairNodeSets(library);
  }
  return library;
}

/** The repairs suit our nodes alone, so they must not reach a spider that uses the package too. */
function loadPrivateCopy(): Library {
  const path = loadLibrary.resolve("xpath");
  const shared = loadLibrary.cache[path];
  delete loadLibrary.cache[path];
  const copy = loadLibrary(path) as Library;
  if (shared) loadLibrary.cache[path] = shared;
  else delete loadLibrary.cache[path];
  return copy;
}

/** Against XPath 1.0, its `following` takes in descendants and its `preceding` ancestors. */
function repairAxes({ PathExpr, Step }: Library): void {
  const { applyStep } = PathExpr;
  PathExpr.applyStep = (step, context, node) => {
    if (step.axis !== Step.FOLLOWING && step.axis !== Step.PRECEDING) {
      return applyStep(step, context, node);
    }
    const { nodes, tree } = node.dom;
    const forward = step.axis === Step.FOLLOWING;
    const own = Math.floor(node.index);
    const first = forward ? (node.ownerElement ? following(tree, own) : tree.ends[own]!) : 1;
    const found = [];
    for (let at = first; at < (forward ? nodes.length : own); at = following(tree, at)) {
      const onAxis = forward || tree.ends[at]! <= own;
      if (onAxis && step.nodeTest.matches(nodes[at]!, context)) found.push(nodes[at]!);
    }
    return found;
  };
}

/** It looks for duplicates by scanning, and only after the last step; and it gathers text by recursion. */
function repairNodeSets({ PathExpr, XNodeSet }: Library): void {
  const { applySteps } = PathExpr;
  PathExpr.applySteps = (steps, context, start) =>
    steps.reduce((nodes, step) => {
      const found = new Set<DomNode>();
      for (const node of nodes)
        for (const next of applySteps([step], context, [node])) found.add(next);
      return [...found];
    }, start);
  XNodeSet.prototype.add = function (node) {
    this.members ??= new Set();
    if (this.members.has(node)) return;
    this.members.add(node);
    this.size = this.nodes.push(node);
    this.tree = null;
  };
  XNodeSet.prototype.stringForNode = (node) => node.nodeValue;
}
