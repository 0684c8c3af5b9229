import type { Limit } from "../limit.js";
import { NEVER } from "../spacing.js";

/** Never more than `cap` requests in flight. A cap of 0 is none. */
export function concurrency(name: string, cap: number): Limit<null> {
  return {
    name,
    initialState: () => null,
    nextSendAt: (_state, _nowMs, load) => (cap === 0 || load.inFlight < cap ? NEVER : Infinity),
  };
}
