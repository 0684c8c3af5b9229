import type { Load, Throttle } from "@crawl/core";
import { messageOf } from "@crawl/core/internal";
import type { Limit } from "../limit.js";
import { NEVER } from "../spacing.js";

export const USER_PREFIX = "user:";

/** Makes a user's throttle safe to stack: it sees unstamped sends, and its errors bear its name. */
export function userThrottle(throttle: Throttle): Limit {
  function guarded<Result>(method: string, call: () => Result): Result {
    try {
      return call();
    } catch (cause) {
      const reason = messageOf(cause);
      throw new Error(`The throttle "${throttle.name}" failed in ${method}: ${reason}`, { cause });
    }
  }

  const keepsState = throttle.onSend !== undefined || throttle.onAnswer !== undefined;
  return {
    name: throttle.name,
    id: USER_PREFIX + throttle.name,
    isCustom: true,
    initialState: (domain) => guarded("initialState", () => throttle.initialState?.(domain) ?? {}),
    nextSendAt: (state, nowMs, load) =>
      guarded("nextSendAt", () => checkedTime(askAfterUnsent(throttle, state, nowMs, load))),
    onSend: (state, nowMs) => guarded("onSend", () => throttle.onSend?.(state, nowMs)),
    onAnswer: (state, answer) =>
      guarded("onAnswer", () => {
        throttle.onAnswer?.(state, answer);
      }),
    forgettableAt: () => (keepsState ? Infinity : NEVER),
  };
}

/** Asks as if the requests still connecting had been sent now, for the throttle may ignore `load`. */
function askAfterUnsent(throttle: Throttle, state: unknown, nowMs: number, load: Load): unknown {
  if (load.unsent === 0 || !throttle.onSend) return throttle.nextSendAt(state, nowMs, load);
  const copy = structuredClone(state);
  for (let sends = 0; sends < load.unsent; sends++) throttle.onSend(copy, nowMs);
  return throttle.nextSendAt(copy, nowMs, { inFlight: load.inFlight, unsent: 0 });
}

function checkedTime(time: unknown): number {
  if (typeof time === "number" && !Number.isNaN(time)) return time;
  const given = typeof time === "number" || time == null ? String(time) : `a ${typeof time}`;
  throw new TypeError(`it must return a time in milliseconds since the epoch, not ${given}`);
}
