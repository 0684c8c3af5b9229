/** What was inferred about a domain is kept this long after its last request: a default slowdown. */
export const FORGET_AFTER_MS = 600_000;
