import type { Load } from "@crawl/core";
import type { Hold, ThrottleStack } from "../throttles/throttle-stack.js";

/** A domain or the whole crawl: its throttles, and the requests under way within it. */
export class Scope implements Load {
  inFlight = 0;
  unsent = 0;
  /** Requests that were given a turn and have not yet asked for a permit. */
  starting = 0;
  /** A wait that a limit shared with other processes calls for. `Scheduler.impose` sets it. */
  imposed: Hold | undefined;

  constructor(readonly throttles: ThrottleStack) {}

  /** What keeps a request that asks for a permit off the wire. */
  holdOnPermits(nowMs: number): Hold | undefined {
    return this.#hold(nowMs, { inFlight: this.inFlight, unsent: this.unsent });
  }

  /**
   * What keeps a queued request from starting. Those already starting count as being sent, or a
   * slow middleware would draw the whole queue in. They never hold back a permit, which is why a
   * middleware can await `this.fetch` at any concurrency.
   */
  holdOnTurns(nowMs: number): Hold | undefined {
    const { inFlight, unsent, starting } = this;
    return this.#hold(nowMs, { inFlight: inFlight + starting, unsent: unsent + starting });
  }

  #hold(nowMs: number, load: Load): Hold | undefined {
    const { imposed } = this;
    const own = this.throttles.hold(nowMs, load);
    return imposed && imposed.untilMs > (own?.untilMs ?? nowMs) ? imposed : own;
  }
}
