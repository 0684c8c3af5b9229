import type { Limit } from "./limit.js";
import { NEVER } from "./spacing.js";

/** Never more than `cap` requests in flight. */
export function concurrency(name: string, cap: number): Limit<null> {
  return {
    name,
    initialState: () => null,
    nextSendAt: (_state, _nowMs, load) => (load.inFlight < cap ? NEVER : Infinity),
  };
}
