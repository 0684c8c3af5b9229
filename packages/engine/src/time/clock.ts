export interface Clock {
  /** Milliseconds since the epoch. It never goes back. */
  now(): number;
  /** Calls back once, after about this long. Gives a function that cancels. */
  setTimer(callback: () => void, delayMs: number): () => void;
}

/** Node fires a longer timer at once. Whoever is woken early finds that it is not yet time. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const systemClock: Clock = {
  now: () => performance.timeOrigin + performance.now(),
  setTimer(callback, delayMs) {
    const timer = setTimeout(callback, Math.min(Math.ceil(delayMs), LONGEST_TIMER_MS));
    return () => clearTimeout(timer);
  },
};
