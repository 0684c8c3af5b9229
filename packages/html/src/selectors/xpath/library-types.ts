// The `xpath` package has types for little of what it exports, so those that we use are here.

import type { DomNode } from "./dom.js";

export interface Expression {
  evaluate(context: Context): Value;
}

export interface Value extends Expression {
  /** Present on a set of nodes. */
  nodes?: DomNode[];
  stringValue(): string;
  numberValue(): number;
}

export interface Context {
  contextNode: DomNode;
  contextPosition: number;
  contextSize: number;
  extend(changes: object): Context;
}

export type XpathFunction = (
  context: Context,
  ...values: Value[]
) => string | number | boolean | DomNode[];

export interface Query {
  evaluate(options: {
    node: DomNode;
    isHtml: boolean;
    allowAnyNamespaceForNoPrefix: boolean;
    variables(name: string): unknown;
    namespaces(prefix: string): string;
    functions(name: string, namespace: string): XpathFunction | undefined;
  }): Value;
}

export interface Step {
  axis: number;
  nodeTest: {
    name?: string;
    /** `null` in a test of a name that has none. */
    prefix?: string | null;
    matches(node: DomNode, context: Context): boolean;
  };
  predicates: Expression[];
}

/** Every operand is one of these. In `(//a)[1]/@href`, the parts are `(//a)`, `[1]` and `@href`. */
export interface Path extends Expression {
  filter?: Expression;
  filterPredicates?: Expression[];
  locationPath?: { absolute: boolean; steps: Step[] };
}

interface NodeSet extends Value {
  nodes: DomNode[];
  size: number;
  addArray(this: NodeSet, nodes: DomNode[]): void;
  first(this: NodeSet): DomNode | null;
  number(this: NodeSet): Value;
  stringForNode(node: DomNode): string;
}

export interface Library {
  parse(query: string): Query;
  XNumber: { new (text: string): Value; prototype: Value & { numberFormat: RegExp } };
  XBoolean: new () => Value;
  XNodeSet: { new (): NodeSet; prototype: NodeSet };
  Step: { STEPNAMES: Record<number, string> };
  PathExpr: { prototype: Path; predicateMatches(predicate: Expression, context: Context): boolean };
}
