/** The fields in which our own states note what has already happened. */
const PAST_FIELDS = ["atMs", "sentAtMs", "heardAtMs", "batches"];
/** A number this close to the present epoch time is a time: no count or duration is so large. */
const REACH_MS = 10 * 365 * 86_400_000;

/** The time of the last thing that these states saw happen. */
export function latestEventMs(value: unknown, isPast = false): number {
  if (typeof value === "number" && isPast) return value;
  if (typeof value !== "object" || value === null) return -Infinity;
  return Object.entries(value).reduce(
    (latestMs, [key, field]) =>
      Math.max(latestMs, latestEventMs(field, isPast || PAST_FIELDS.includes(key))),
    -Infinity,
  );
}

/**
 * Moves every time back by the same amount, so that each wait keeps its length. Times are known
 * by their size, since a user's throttle may call them anything.
 */
export function rewound(states: object, fromMs: number, toMs: number): Record<string, unknown> {
  return JSON.parse(JSON.stringify(states), (_key, value) =>
    typeof value === "number" && Math.abs(value - fromMs) < REACH_MS
      ? toMs + (value - fromMs)
      : value,
  );
}
