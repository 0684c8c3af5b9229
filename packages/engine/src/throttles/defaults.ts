import { isPlainObject } from "@crawl/core/internal";

/**
 * A saved value, with a default for each field that it lacks. JSON has `null` for a number that
 * was not finite. With `isLoose`, a field may otherwise change its type, as a user's may.
 */
export function withDefaults<Value>(saved: unknown, defaults: Value, isLoose = false): Value {
  if (isPlainObject(saved) && isPlainObject(defaults)) {
    const fields = Object.entries(defaults).map(([key, value]) => [
      key,
      withDefaults(saved[key], value, isLoose),
    ]);
    return { ...saved, ...Object.fromEntries(fields) };
  }
  if (saved === undefined) return defaults;
  if (typeof defaults === "number" && (saved === null || typeof saved === "number")) {
    return Number.isFinite(saved) ? (saved as Value) : defaults;
  }
  return isLoose || defaults === null || kindOf(saved) === kindOf(defaults)
    ? (saved as Value)
    : defaults;
}

function kindOf(value: unknown): string {
  return Object.prototype.toString.call(value);
}
