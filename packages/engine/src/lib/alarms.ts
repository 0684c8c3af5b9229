import { Heap, type Placed } from "./heap.js";
import type { Clock } from "./clock.js";

export interface Alarm extends Placed {
  atMs: number;
  readonly ring: () => void;
}

/** An alarm that is not set yet. It can be set any number of times. */
export function alarm(ring: () => void): Alarm {
  return { atMs: 0, place: -1, ring };
}

/** Everything that a crawl waits for in time, on one timer. No alarm ever rings early. */
export class Alarms {
  readonly #pending = new Heap<Alarm>((a, b) => a.atMs < b.atMs);
  #timerAtMs = Infinity;
  #cancelTimer: (() => void) | undefined;
  #closed = false;

  constructor(private readonly clock: Clock) {}

  /** Sets or moves an alarm. `Infinity` clears it. */
  set(alarm: Alarm, atMs: number): void {
    if (atMs === Infinity) {
      this.#pending.remove(alarm);
      if (!this.#pending.first) this.#stopTimer();
      return;
    }
    alarm.atMs = atMs;
    this.#pending.put(alarm);
    if (atMs < this.#timerAtMs) this.#startTimer(atMs);
  }

  close(): void {
    this.#closed = true;
    this.#stopTimer();
  }

  #ringDue(): void {
    this.#timerAtMs = -Infinity; // Alarms that are set while others ring need no timer yet.
    const nowMs = this.clock.now();
    for (let due = this.#pending.first; due && due.atMs <= nowMs; due = this.#pending.first) {
      this.#pending.remove(due);
      due.ring();
    }
    if (this.#pending.first) this.#startTimer(this.#pending.first.atMs);
    else this.#stopTimer();
  }

  #startTimer(atMs: number): void {
    this.#stopTimer();
    if (this.#closed) return;
    this.#timerAtMs = atMs;
    this.#cancelTimer = this.clock.setTimer(() => this.#ringDue(), atMs - this.clock.now());
  }

  #stopTimer(): void {
    this.#cancelTimer?.();
    this.#cancelTimer = undefined;
    this.#timerAtMs = Infinity;
  }
}
