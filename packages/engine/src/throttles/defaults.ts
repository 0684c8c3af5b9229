import { isPlainObject } from "@crawl/core/internal";
import type { Limit } from "./limit.js";

/** A saved value, with a default for each field that it lacks. `key` is the value's own field. */
export function withDefaults(saved: unknown, defaults: unknown, limit: Limit, key = ""): unknown {
  if (saved === undefined) return defaults;
  if (isPlainObject(saved) && kindOf(defaults) === kindOf(saved)) {
    const fields = Object.entries(defaults as object).map(([name, value]) => [
      name,
      withDefaults(saved[name], value, limit, name),
    ]);
    return { ...saved, ...Object.fromEntries(fields) };
  }
  // JSON has `null` for a number that was not finite.
  if (typeof defaults === "number" && (saved === null || typeof saved === "number")) {
    return Number.isFinite(saved) ? saved : defaults;
  }
  // A field of a user's throttle may change its type.
  if (limit.isCustom) return saved;
  const entry = (): unknown => structuredClone(limit.entryDefaults?.[key]);
  if (defaults === null) return saved && withDefaults(saved, entry() ?? saved, limit);
  if (kindOf(saved) !== kindOf(defaults)) return defaults;
  if (!Array.isArray(saved) || !Array.isArray(defaults)) return saved;
  // An array with defaults is a tuple, and one without is a list of entries.
  if (defaults.length > 0)
    return defaults.map((value, at) => withDefaults(saved[at], value, limit));
  return saved.map((value) => withDefaults(value, entry() ?? value, limit));
}

function kindOf(value: unknown): string {
  return Object.prototype.toString.call(value);
}
