import type { Limit } from "../limit.js";
import { afterGap, NEVER, type Spaced, stampSend } from "../spacing.js";

export const ROBOTS_DELAY = "Crawl-delay";

/** A gap longer than both this and `maxWait` counts as a pause, so the crawl can end as stalled. */
const LONGEST_PACE_MS = 3_600_000;

export interface RobotsDelays extends Spaced {
  byOrigin: Record<string, number>;
  slowestMs: number;
}

/** The gap that robots.txt asks for, by `Crawl-delay` or `Request-rate`. */
export function robotsDelay(maxWaitMs: number): Limit<RobotsDelays> {
  return {
    name: ROBOTS_DELAY,
    initialState: () => ({ sentAtMs: NEVER, byOrigin: {}, slowestMs: 0 }),
    nextSendAt: (state, _nowMs, load) => afterGap(state, state.slowestMs, load),
    onSend: stampSend,
    delayMs: (state) => state.slowestMs,
    isPause: (state) => state.slowestMs > Math.max(LONGEST_PACE_MS, maxWaitMs),
    forgettableAt: (state) => state.sentAtMs + state.slowestMs,
  };
}

/** Records one origin's gap, and tells whether the domain's changed. */
export function setOriginDelay(state: RobotsDelays, origin: string, delayMs: number): boolean {
  const formerMs = state.slowestMs;
  if (delayMs > 0) state.byOrigin[origin] = Math.min(delayMs, Number.MAX_SAFE_INTEGER);
  else delete state.byOrigin[origin];
  state.slowestMs = Object.values(state.byOrigin).reduce((a, b) => Math.max(a, b), 0);
  return state.slowestMs !== formerMs;
}
