import type { OutputItem } from "../output.js";

/** What a value is, or what a column holds. `bytes` is base64 text, `json` anything, and `null` nothing so far. */
export type Kind = "null" | "boolean" | "number" | "text" | "bytes" | "time" | "json";

export interface Cell {
  readonly kind: Kind;
  /** As JSON has it, but a BigInt is one again. */
  readonly value: unknown;
}

/** Cells by the name of their field, or of their column. */
export type Cells = ReadonlyMap<string, Cell>;

/** A `Date` outside these years is text, since no database reads it as a time. */
const COMMON_YEAR = /^(?!0000)\d{4}-/;

/** An item's fields. They are read from its JSON, since the spider may have changed the object since. */
export function cellsOf({ value: original, json }: OutputItem): Cells {
  const item = JSON.parse(json);
  const hasFields = typeof item === "object" && item !== null && !Array.isArray(item);
  const cells = new Map<string, Cell>();
  for (const [field, value] of Object.entries(hasFields ? item : { value: item })) {
    const before = original instanceof Map ? original.get(field) : Reflect.get(original, field);
    cells.set(field, cellOf(value, before));
  }
  return cells;
}

/** The kind of column that holds both. */
export function widerKind(a: Kind, b: Kind): Kind {
  if (a === "null" || a === b) return b;
  if (b === "null") return a;
  return [a, b].every((kind) => kind === "text" || kind === "bytes") ? "text" : "json";
}

/** The cell for a column of this type. Only the user makes one for bytes. */
export function fitted(cell: Cell, type: string | undefined): Cell {
  if (cell.kind !== "bytes" || type !== "bytea") return cell;
  return { kind: "text", value: `\\x${Buffer.from(String(cell.value), "base64").toString("hex")}` };
}

/** JSON has made strings of BigInts, bytes and Dates, which `before` tells from other strings. */
function cellOf(value: unknown, before: unknown): Cell {
  if (typeof value === "object") return { kind: value === null ? "null" : "json", value };
  if (typeof value !== "string") return { kind: typeof value as "boolean" | "number", value };
  if (typeof before === "bigint" && /^-?\d+$/.test(value))
    return { kind: "number", value: BigInt(value) };
  if (before instanceof Uint8Array) return { kind: "bytes", value };
  return { kind: before instanceof Date && COMMON_YEAR.test(value) ? "time" : "text", value };
}
