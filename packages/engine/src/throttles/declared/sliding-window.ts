import type { Quota } from "@crawl/core/internal";
import type { Limit } from "../limit.js";
import { marginMs, NEVER } from "../spacing.js";

/**
 * A quota larger than this records nearby sends as one batch, at the time of the last. That bounds
 * the state, and can only lengthen a wait, by 1/200 of the window at most.
 */
const MOST_BATCHES = 200;
const ID_PREFIX = "window:";

export interface WindowState {
  /** Oldest first. */
  batches: [sentAtMs: number, sends: number][];
  /** The sends in all the batches. */
  total: number;
  /** The time of the newest batch's first send. */
  openedAtMs: number;
}

/** Never more than `requests` sends in any stretch of `perMs`. */
export function slidingWindow(name: string, { requests, perMs }: Quota): Limit<WindowState> {
  const batchMs = requests > MOST_BATCHES ? perMs / MOST_BATCHES : 0;
  // A quota lets sends go in bursts, which the server takes longer to read.
  const spanMs = perMs + marginMs(2 * perMs);
  return {
    name,
    id: ID_PREFIX + perMs,
    initialState: () => ({ batches: [], total: 0, openedAtMs: NEVER }),
    inherit: longestHistory,
    entryDefaults: { batches: [NEVER, 0] },
    nextSendAt({ batches }, _nowMs, load) {
      let room = requests - load.unsent;
      if (room <= 0) return Infinity;
      // Counting back from the newest, the batch that fills the quota has to leave the window.
      const filling = batches.findLast(([, sends]) => (room -= sends) <= 0);
      return filling ? filling[0] + spanMs : NEVER;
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
function longestHistory(states: Readonly<Record<string, unknown>>): WindowState | undefined {
  const [longest] = Object.entries(states)
    .filter(([id]) => id.startsWith(ID_PREFIX))
    .map(([, state]) => state as WindowState)
    .sort((a, b) => b.total - a.total);
  return structuredClone(longest);
}
