/** Deeper than this, an item may be a cycle, which only the slow path can tell. */
const PLAIN_DEPTH = 16;

/**
 * An item as one line of JSON, without the newline. A Date becomes its ISO string, a BigInt a
 * string of its digits, a Set an array, bytes base64, and a Map an object (or pairs, unless all
 * its keys are strings).
 */
export function encodeItem(item: unknown): string {
  const line = JSON.stringify(isPlain(item, 0) ? item : toPlain(item, "item", new Set()));
  if (line === undefined) throw new TypeError(`An item must be data, but this is ${typeof item}.`);
  return line;
}

function isPlain(value: any, depth: number): boolean {
  if (typeof value !== "object" || value === null) return typeof value !== "bigint";
  if (depth > PLAIN_DEPTH) return false;
  const prototype = Object.getPrototypeOf(value);
  if (prototype === Array.prototype) return value.every((one: unknown) => isPlain(one, depth + 1));
  if (prototype !== Object.prototype) return prototype === Date.prototype;
  for (const name in value) if (!isPlain(value[name], depth + 1)) return false;
  return true;
}

function toPlain(value: any, path: string, ancestors: Set<object>): unknown {
  if (typeof value === "bigint") return String(value);
  if (typeof value !== "object" || value === null) return value;
  if (ancestors.has(value)) {
    throw new TypeError(`${path} refers to an object that contains it. Remove it from the item.`);
  }
  if (typeof value.then === "function") {
    throw new TypeError(`${path} is a promise. Await it before you yield the item.`);
  }

  ancestors.add(value);
  const plain = mapChildren(standIn(value), (child, name) =>
    toPlain(child, `${path}.${name}`, ancestors),
  );
  ancestors.delete(value);
  return plain;
}

/** What is written in place of an object that JSON has no form for. */
function standIn(value: any): unknown {
  if (value instanceof Uint8Array) return Buffer.from(value).toString("base64");
  if (typeof value.toJSON === "function") return value.toJSON();
  if (value instanceof Map && [...value.keys()].every((key) => typeof key === "string")) {
    return Object.fromEntries(value);
  }
  if (value instanceof RegExp) return String(value);
  if (value instanceof Error) return { name: value.name, message: value.message };
  const primitive = value.valueOf?.();
  if (["string", "number", "boolean"].includes(typeof primitive)) return primitive;
  return Symbol.iterator in value ? [...value] : value;
}

function mapChildren(value: unknown, map: (child: unknown, name: string) => unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((child, index) => map(child, String(index)));
  return Object.fromEntries(Object.entries(value).map(([name, child]) => [name, map(child, name)]));
}
