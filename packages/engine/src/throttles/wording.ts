const UNITS = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["min", 60_000],
  ["s", 1000],
] as const;

/** "250 ms", "1.5 s", "10 min". */
export function describeDuration(durationMs: number): string {
  const [unit, unitMs] = UNITS.find(([, lengthMs]) => durationMs >= lengthMs) ?? ["ms", 1];
  return `${Number((durationMs / unitMs).toPrecision(3))} ${unit}`;
}

/** "12.5 requests a second", "one request every 2 s". */
export function describePace(delayMs: number): string {
  return delayMs >= 1000
    ? `one request every ${describeDuration(delayMs)}`
    : `${Number((1000 / delayMs).toPrecision(3))} requests a second`;
}
