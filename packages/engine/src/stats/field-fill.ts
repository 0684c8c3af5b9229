import { countOf, type Fill } from "./evidence.js";

const MOST_FIELDS = 200;
const LONGEST_NAME = 80;

/** Counts how often each field of the items has a value. It keeps none of the values. */
export class FieldFill {
  /** Some fields came after the last place was taken. */
  isCutShort = false;

  #fields: number;

  /** It counts on in `fill`. The `expected` fields have a place whatever else comes. */
  constructor(
    private readonly fill: Fill,
    expected: readonly string[],
  ) {
    for (const name of expected) fill.filled[name] = countOf(fill.filled, name);
    this.#fields = Object.keys(fill.filled).length;
  }

  add(item: object): void {
    const { filled } = this.fill;
    this.fill.items++;
    for (const [key, value] of fieldsOf(item)) {
      const name = String(key);
      if (Object.hasOwn(filled, name)) filled[name]! += Number(isFilled(value));
      else if (this.#fields >= MOST_FIELDS || name.length > LONGEST_NAME) this.isCutShort = true;
      else [filled[name], this.#fields] = [Number(isFilled(value)), this.#fields + 1];
    }
  }
}

export function sharesOf({ items, filled }: Fill): Record<string, number> {
  if (items === 0) return {};
  return Object.fromEntries(Object.entries(filled).map(([name, count]) => [name, count / items]));
}

/** For each of these fields, in how many of the items it has no value. */
export function emptyFieldsOf(
  items: readonly object[],
  names: readonly string[],
): Record<string, number> {
  if (names.length === 0) return {};
  const fill: Fill = { items: 0, filled: {} };
  const counter = new FieldFill(fill, names);
  for (const item of items) counter.add(item);
  return Object.fromEntries(names.map((name) => [name, fill.items - countOf(fill.filled, name)]));
}

/** As the outputs write them. */
function fieldsOf(item: object): Iterable<[unknown, unknown]> {
  if (item instanceof Map) return item;
  const written = "toJSON" in item && typeof item.toJSON === "function" ? item.toJSON() : item;
  return Object.entries(written ?? {});
}

export function isFilled(value: unknown): boolean {
  if (typeof value === "string") return /\S/.test(value);
  if (typeof value !== "object") return value !== undefined && !Number.isNaN(value);
  if (Array.isArray(value)) return value.length > 0;
  if (value instanceof Map || value instanceof Set) return value.size > 0;
  return value !== null && (value.constructor !== Object || Object.keys(value).length > 0);
}
