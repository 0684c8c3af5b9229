/** A longer lease is given up once this many of it have passed without a stall. */
const LEASES_REMEMBERED = 60;

/**
 * How long a lease to ask for. A callback that blocks the event loop for longer would lose its
 * request to the next worker, and that to the next, for ever. One stall may be a freeze, which
 * must not slow the next takeover, so it takes two.
 */
export class LeaseLength {
  ms: number;

  #activeMs = activeMs();
  #lastStall = { lengthMs: 0, endedAtMs: 0 };

  constructor(readonly usualMs: number) {
    this.ms = usualMs;
  }

  /** Call it at each sync. Those are frequent, unless the event loop is kept busy. */
  review(): void {
    const nowMs = performance.now();
    const lengthMs = activeMs() - this.#activeMs;
    this.#activeMs += lengthMs;
    if (nowMs - this.#lastStall.endedAtMs > this.ms * LEASES_REMEMBERED) {
      this.ms = this.usualMs;
      this.#lastStall.lengthMs = 0;
    }
    if (lengthMs < this.usualMs / 2) return;
    this.ms = Math.max(this.ms, 2 * Math.min(lengthMs, this.#lastStall.lengthMs));
    this.#lastStall = { lengthMs, endedAtMs: nowMs };
  }
}

const activeMs = (): number => performance.eventLoopUtilization().active;
