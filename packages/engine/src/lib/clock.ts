export interface Clock {
  /** Milliseconds since the epoch. It never goes back. */
  now(): number;
  /**
   * Calls back once, after about this long; with no delay, once pending I/O has had its turn.
   * A background timer does not keep the process alive. Gives a function that cancels.
   */
  setTimer(callback: () => void, delayMs: number, options?: { background: boolean }): () => void;
  /** An upper bound on how long the process has been too busy to look at its sockets. */
  busyForMs?(): number;
}

/** Node fires a longer timer at once. Whoever is woken early finds that it is not yet time. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

export class SystemClock implements Clock {
  readonly #originMs = performance.timeOrigin;
  #idleMs = 0;
  #lookedAtMs = performance.now();
  #busyMs = 0;

  now(): number {
    return this.#originMs + performance.now();
  }

  setTimer(callback: () => void, delayMs: number, options?: { background: boolean }): () => void {
    if (delayMs <= 0) {
      const immediate = setImmediate(callback);
      return () => clearImmediate(immediate);
    }
    const timer = setTimeout(callback, Math.min(Math.ceil(delayMs), LONGEST_TIMER_MS));
    if (options?.background) timer.unref();
    return () => clearTimeout(timer);
  }

  /** The event loop idles only when no socket is readable, so what counts is the work since. */
  busyForMs(): number {
    const nowMs = performance.now();
    const idleMs = performance.nodeTiming.idleTime;
    const workedMs = Math.max(0, nowMs - this.#lookedAtMs - (idleMs - this.#idleMs));
    this.#busyMs = idleMs > this.#idleMs ? workedMs : this.#busyMs + workedMs;
    this.#idleMs = idleMs;
    this.#lookedAtMs = nowMs;
    return this.#busyMs;
  }
}

/** Lets pending I/O have its turn. */
export function nextTurn(clock: Clock): Promise<void> {
  return new Promise((resolve) => clock.setTimer(resolve, 0));
}

/** Calls back at this interval, without keeping the process alive. Gives a function that cancels. */
export function every(clock: Clock, periodMs: number, callback: () => void): () => void {
  const ring = (): void => {
    cancel = clock.setTimer(ring, periodMs, { background: true });
    callback();
  };
  let cancel = clock.setTimer(ring, periodMs, { background: true });
  return () => cancel();
}
