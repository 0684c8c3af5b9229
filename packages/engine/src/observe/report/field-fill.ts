const MOST_FIELDS = 200;
const LONGEST_NAME = 80;

/** Counts how often each field of the items has a value. It keeps none of the values. */
export class FieldFill {
  items = 0;
  /** In order of first appearance. */
  readonly filled = new Map<string, number>();
  /** Some fields came after the last place was taken. */
  isCutShort = false;

  add(item: object): void {
    this.items++;
    for (const [key, value] of fieldsOf(item)) {
      const name = String(key);
      const count = this.filled.get(name);
      if (count === undefined && (this.filled.size >= MOST_FIELDS || name.length > LONGEST_NAME))
        this.isCutShort = true;
      else this.filled.set(name, (count ?? 0) + Number(isFilled(value)));
    }
  }
}

/** As the outputs write them. */
function fieldsOf(item: object): Iterable<[unknown, unknown]> {
  if (item instanceof Map) return item;
  const written = "toJSON" in item && typeof item.toJSON === "function" ? item.toJSON() : item;
  return Object.entries(written ?? {});
}

function isFilled(value: unknown): boolean {
  if (typeof value === "string") return /\S/.test(value);
  if (typeof value !== "object") return value !== undefined && !Number.isNaN(value);
  if (Array.isArray(value)) return value.length > 0;
  if (value instanceof Map || value instanceof Set) return value.size > 0;
  return value !== null && (value.constructor !== Object || Object.keys(value).length > 0);
}
