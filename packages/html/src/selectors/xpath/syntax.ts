export const AXIS_NAMES = [
  "ancestor",
  "ancestor-or-self",
  "attribute",
  "child",
  "descendant",
  "descendant-or-self",
  "following",
  "following-sibling",
  "parent",
  "preceding",
  "preceding-sibling",
  "self",
] as const;

export const NODE_TYPES = ["node", "text", "comment", "processing-instruction"] as const;

export type AxisName = (typeof AXIS_NAMES)[number];
export type Comparison = "=" | "!=" | "<" | "<=" | ">" | ">=";
export type Arithmetic = "+" | "-" | "*" | "div" | "mod";
export type Operator = Comparison | Arithmetic;

/** A query or a part of one, as it was written, but with no abbreviations. */
export type Syntax =
  | { kind: "literal"; value: string | number }
  | { kind: "variable"; name: string }
  | { kind: "call"; name: string; operands: Syntax[] }
  | { kind: "or" | "and" | "|"; operands: Syntax[] }
  | { kind: "operation"; operator: Operator; left: Syntax; right: Syntax }
  /** As in `(//a)[1]`. */
  | { kind: "filter"; nodes: Syntax; predicates: Syntax[] }
  | { kind: "path"; start: Syntax | "root" | "context"; steps: StepSyntax[] };

export interface StepSyntax {
  axis: AxisName;
  test: TestSyntax;
  predicates: Syntax[];
}

/** A name may have a prefix, and may be `*` or `prefix:*`. */
export type TestSyntax = { type: "name"; name: string } | { type: (typeof NODE_TYPES)[number] };
