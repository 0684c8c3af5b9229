import type { Load } from "@crawl/core";

/** Earlier than any send, and still a number in JSON. */
export const NEVER = -Number.MAX_SAFE_INTEGER;

/**
 * The time from our write to the server's clock varies a little, so a wait is lengthened
 * by this much: enough for the limit to hold there, and too little to cost any pace.
 */
export function marginMs(waitMs: number): number {
  return Math.min(waitMs * 0.005, 250);
}

/** The state of a throttle that keeps sends apart. */
export interface Spaced {
  sentAtMs: number;
}

export function stampSend(state: Spaced, nowMs: number): void {
  state.sentAtMs = nowMs;
}

/** When a gap has passed since the last send. The gap after an unstamped send has no start yet. */
export function afterGap(state: Spaced, gapMs: number, load: Load): number {
  if (gapMs <= 0) return NEVER;
  return load.unsent > 0 ? Infinity : state.sentAtMs + gapMs + marginMs(gapMs);
}
