import { setImmediate as nextTurn } from "node:timers/promises";

interface Timer {
  atMs: number;
  callback: () => void;
  background: boolean;
}

const DAY_MS = 86_400_000;

/** A tick that is asked for within a promise's reaction runs once no reaction is left. */
const afterPromises = (): Promise<void> => new Promise((resolve) => process.nextTick(resolve));

/** A clock that jumps to its next timer whenever the code under test has nothing left to do. */
export class VirtualClock {
  #nowMs = Date.UTC(2030, 0, 1);
  #neededAtMs = this.#nowMs;
  /** Latest first, so that the next one is at the end. */
  readonly #timers: Timer[] = [];

  now(): number {
    return this.#nowMs;
  }

  setTimer(callback: () => void, delayMs: number, { background = false } = {}): () => void {
    const timer = { atMs: this.#nowMs + Math.max(0, delayMs), callback, background };
    const index = this.#timers.findLastIndex((other) => other.atMs > timer.atMs);
    this.#timers.splice(index + 1, 0, timer);
    return () => {
      const place = this.#timers.lastIndexOf(timer);
      if (place >= 0) this.#timers.splice(place, 1);
    };
  }

  sleep(delayMs: number): Promise<void> {
    return new Promise((resolve) => this.setTimer(resolve, delayMs));
  }

  /**
   * Moves time on until the work settles. The work may wait on this clock, but not on real I/O.
   * Work that is made of promises alone needs no turn of the event loop between timers, which is slow.
   */
  async run<Result>(work: Promise<Result>, { onlyPromises = false } = {}): Promise<Result> {
    const untilIdle = onlyPromises ? afterPromises : nextTurn;
    let settled = false;
    const settle = (): void => void (settled = true);
    work.then(settle, settle);
    for (await nextTurn(); !settled; await untilIdle()) {
      const timer = this.#timers.pop();
      if (!timer || this.#isForgotten(timer))
        throw new Error("Deadlock: the work is unfinished and no timer is set.");
      this.#nowMs = timer.atMs;
      timer.callback();
    }
    return work;
  }

  /** Background timers alone may run on for a day, in case one of them is there to end the work. */
  #isForgotten(timer: Timer): boolean {
    const isAlone = timer.background && this.#timers.every(({ background }) => background);
    if (!isAlone) this.#neededAtMs = timer.atMs;
    return timer.atMs - this.#neededAtMs > DAY_MS;
  }
}
