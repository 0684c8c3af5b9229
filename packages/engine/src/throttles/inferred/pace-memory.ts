/** What was inferred about a domain is kept this long after its last request: a default slowdown. */
export const FORGET_AFTER_MS = 600_000;

/** An inferred pace is adjusted all the time, so the log hears only when it has doubled or halved. */
export function isWorthAnnouncing(value: number, announced: number): boolean {
  return value !== announced && (value >= announced * 2 || value <= announced / 2);
}
