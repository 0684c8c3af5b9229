import { LONGEST_TIMER_MS } from "../../lib/clock.js";

/** The time-out of one exchange. A body's bytes buy it more time, but never more than it began with. */
export class Deadline {
  #dueMs = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly timeoutMs: number,
    private readonly onDue: () => void,
  ) {}

  /** The whole time-out runs from now. */
  start(): void {
    this.stop();
    this.#dueMs = performance.now() + this.timeoutMs;
    this.#setTimer(this.timeoutMs);
  }

  stop(): void {
    clearTimeout(this.#timer);
  }

  /** The timer is left alone until it fires, since this is called for every chunk. */
  extend(byMs: number): void {
    this.#dueMs = Math.min(this.#dueMs + byMs, performance.now() + this.timeoutMs);
  }

  #setTimer(afterMs: number): void {
    this.#timer = setTimeout(() => this.#look(), Math.min(afterMs, LONGEST_TIMER_MS));
  }

  #look(): void {
    const leftMs = this.#dueMs - performance.now();
    if (leftMs >= 1) this.#setTimer(leftMs);
    else this.onDue();
  }
}
