// XPath's four types, and how each becomes another.

import type { Run } from "./run.js";

export interface Types {
  /** In document order, with no repeats. It may be shared, so it is never changed. */
  nodes: number[];
  string: string;
  number: number;
  boolean: boolean;
}

export type Value = Types[keyof Types];
export type Scalar = Exclude<Value, number[]>;

const DECIMAL = /^[\t\n\r ]*-?(?:\d+(?:\.\d*)?|\.\d+)[\t\n\r ]*$/;

/** A set of nodes stands for the text of its first. */
export function scalarOf(run: Run, value: Value): Scalar {
  if (typeof value !== "object") return value;
  return value.length > 0 ? run.stringOf(value[0]!) : "";
}

export function booleanOf(value: Value): boolean {
  return typeof value === "object" ? value.length > 0 : Boolean(value);
}

export function numberOf(value: Scalar): number {
  return typeof value !== "string" || DECIMAL.test(value) ? Number(value) : NaN;
}

/** XPath writes no number with an exponent. */
export function stringOf(value: Scalar): string {
  if (typeof value !== "number") return String(value);
  return String(value).replace(/(\d)\.?(\d*)e(.+)/, (_, first, rest, exponent) =>
    Number(exponent) < 0
      ? `0.${"0".repeat(-Number(exponent) - 1)}${first}${rest}`
      : first + rest.padEnd(Number(exponent), "0"),
  );
}
