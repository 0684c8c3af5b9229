import prettyMs from "pretty-ms";

/** "250ms", "1.5s", "1h 30m". */
export function describeDuration(durationMs: number): string {
  return prettyMs(durationMs, { unitCount: 2 });
}

/** "12.5 requests a second", "one request every 2s". */
export function describePace(delayMs: number): string {
  return delayMs >= 1000
    ? `one request every ${describeDuration(delayMs)}`
    : `${Number((1000 / delayMs).toPrecision(3))} requests a second`;
}
