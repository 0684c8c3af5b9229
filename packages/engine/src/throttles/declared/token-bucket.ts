import type { Quota } from "@crawl/core/internal";
import type { Limit } from "../limit.js";
import { marginMs, NEVER } from "../spacing.js";

const ID_PREFIX = "bucket:";

/** How many tokens the bucket was short of full, and when. */
interface State {
  spent: number;
  atMs: number;
}

/** Up to `burst` sends at once, refilled evenly at `requests` in each `perMs`. */
export function tokenBucket(name: string, quota: Required<Quota>): Limit<State> {
  const refillMs = quota.perMs / quota.requests;
  return {
    name,
    id: ID_PREFIX + quota.perMs,
    initialState: () => ({ spent: 0, atMs: NEVER }),
    inherit(states) {
      const id = Object.keys(states).find((other) => other.startsWith(ID_PREFIX));
      return id === undefined ? undefined : { ...(states[id] as State) };
    },
    nextSendAt(state, _nowMs, load) {
      const spare = quota.burst - load.unsent - 1;
      if (spare < 0) return Infinity;
      if (state.spent <= spare) return NEVER;
      return state.atMs + (state.spent - spare) * refillMs + marginMs(quota.burst * refillMs);
    },
    onSend(state, nowMs) {
      const refilled = Math.max(0, nowMs - state.atMs) / refillMs;
      state.spent = Math.max(0, state.spent - refilled) + 1;
      state.atMs = nowMs;
    },
    delayMs: (_state, _nowMs, withinMs) =>
      (quota.burst - 1) * refillMs <= withinMs ? refillMs : 0,
    forgettableAt: (state) => state.atMs + state.spent * refillMs,
  };
}
