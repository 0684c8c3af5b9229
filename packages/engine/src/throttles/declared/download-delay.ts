import type { Limit } from "../limit.js";
import { afterGap, NEVER, type Spaced } from "../spacing.js";

interface State extends Spaced {
  /** From 0 to 1: how much of the jitter the next gap gets. Drawn at each send, not at each check. */
  draw: number;
}

/** The least time between two sends, to which jitter adds up to a fraction of itself. */
export function downloadDelay(delayMs: number, jitter: number, random: () => number): Limit<State> {
  return {
    name: "downloadDelay",
    initialState: () => ({ sentAtMs: NEVER, draw: 0 }),
    nextSendAt: (state, _nowMs, load) => afterGap(state, delayMs * (1 + jitter * state.draw), load),
    onSend(state, nowMs) {
      state.sentAtMs = nowMs;
      if (jitter > 0) state.draw = random();
    },
    delayMs: () => delayMs * (1 + jitter / 2),
    forgettableAt: (state) => state.sentAtMs + delayMs * (1 + jitter * state.draw),
  };
}
