import type { Quota } from "@crawl/core/internal";
import type { Limit } from "../limit.js";
import { marginMs, NEVER } from "../spacing.js";

/**
 * A larger quota files sends that are close together under the time of the last of them. That
 * bounds the state, can only make a wait longer, and does so by at most this part of the window.
 */
const MOST_BATCHES = 200;
const ID_PREFIX = "window:";

interface State {
  /** Oldest first. */
  batches: [sentAtMs: number, sends: number][];
  /** The sends in all the batches. */
  total: number;
  /** The time of the newest batch's first send. */
  openedAtMs: number;
}

/** Never more than `requests` sends in any stretch of `perMs`. */
export function slidingWindow(name: string, { requests, perMs }: Quota): Limit<State> {
  const batchMs = requests > MOST_BATCHES ? perMs / MOST_BATCHES : 0;
  // A quota lets sends go in bursts, which the server takes longer to read.
  const spanMs = perMs + marginMs(2 * perMs);
  return {
    name,
    id: ID_PREFIX + perMs,
    initialState: () => ({ batches: [], total: 0, openedAtMs: NEVER }),
    inherit: longestHistory,
    mend(state) {
      state.batches = state.batches.filter((batch) =>
        [batch?.[0], batch?.[1]].every(Number.isFinite),
      );
      state.total = state.batches.reduce((total, [, sends]) => total + sends, 0);
    },
    nextSendAt(state, _nowMs, load) {
      let excess = state.total + load.unsent + 1 - requests;
      if (excess <= 0) return NEVER;
      for (const [sentAtMs, sends] of state.batches) {
        excess -= sends;
        if (excess <= 0) return sentAtMs + spanMs;
      }
      return Infinity;
    },
    onSend(state, nowMs) {
      const { batches } = state;
      while (batches[0] && batches[0][0] + spanMs <= nowMs) state.total -= batches.shift()![1];
      const newest = batches.at(-1);
      if (newest && nowMs - state.openedAtMs <= batchMs) {
        newest[0] = Math.max(newest[0], nowMs);
        newest[1]++;
      } else {
        batches.push([nowMs, 1]);
        state.openedAtMs = nowMs;
      }
      state.total++;
    },
    delayMs: (_state, _nowMs, withinMs) => (perMs <= withinMs ? perMs / requests : 0),
    forgettableAt: (state) => (state.batches.at(-1)?.[0] ?? NEVER) + spanMs,
  };
}

/** A window of a new length starts from the fullest record of sends that there is. */
function longestHistory(states: Readonly<Record<string, unknown>>): State | undefined {
  const [longest] = Object.entries(states)
    .filter(([id]) => id.startsWith(ID_PREFIX))
    .map(([, state]) => state as State)
    .sort((a, b) => b.total - a.total);
  return structuredClone(longest);
}
