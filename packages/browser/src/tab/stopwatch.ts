import type { Traffic } from "./traffic.js";

/** Splits real time into the page's own, and that in which we held it back. */
export class Stopwatch {
  #atMs = performance.now();
  #heldMs = 0;

  constructor(private readonly traffic: Traffic) {}

  /** The time since the last lap. */
  lap(): { ownMs: number; heldMs: number } {
    const [atMs, heldSoFarMs] = [performance.now(), this.traffic.heldMs];
    const heldMs = heldSoFarMs - this.#heldMs;
    const ownMs = Math.max(0, atMs - this.#atMs - heldMs);
    [this.#atMs, this.#heldMs] = [atMs, heldSoFarMs];
    return { ownMs, heldMs };
  }
}
