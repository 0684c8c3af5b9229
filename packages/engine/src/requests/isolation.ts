import { deferred, type Deferred } from "../lib/deferred.js";
import type { Clock } from "../lib/clock.js";
import type { Visit } from "./visit.js";

/** A callback may be waiting for one of those that are held back, so none is held for ever. */
const LONGEST_STANDSTILL_MS = 60_000;

/** Lets visits go ahead in their order: together, except for those that must be alone. */
export class Isolation {
  readonly #inside = new Set<Visit>();
  readonly #line: { visit: Visit; isAlone: boolean; admitted: Deferred }[] = [];
  #isTaken = false;
  #cancelTimer: (() => void) | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly signal: AbortSignal,
  ) {
    signal.addEventListener("abort", () => {
      this.#cancelTimer?.();
      for (const { admitted } of this.#line.splice(0)) admitted.reject(signal.reason);
    });
  }

  /** Gives a promise if the visit has to wait. */
  enter(visit: Visit, isAlone: boolean): Promise<void> | undefined {
    if (this.#line.length === 0 && this.#admits(visit, isAlone)) return undefined;
    this.signal.throwIfAborted();
    // A turn holds a slot, which a `this.fetch` of those inside may need.
    visit.turn.end();
    const admitted = deferred();
    if (this.#line.push({ visit, isAlone, admitted }) === 1) this.#advance();
    return admitted.promise;
  }

  leave(visit: Visit): void {
    if (this.#inside.delete(visit) && this.#line.length > 0) this.#advance();
  }

  #admits(visit: Visit, isAlone: boolean): boolean {
    if (this.#inside.size > 0 && (isAlone || this.#isTaken)) return false;
    this.#inside.add(visit);
    this.#isTaken = isAlone;
    return true;
  }

  #advance(): void {
    this.#cancelTimer?.();
    while (this.#line[0] && this.#admits(this.#line[0].visit, this.#line[0].isAlone))
      this.#line.shift()!.admitted.resolve();
    if (this.#line.length === 0) return;
    const giveUp = (): void => {
      this.#inside.clear();
      this.#advance();
    };
    this.#cancelTimer = this.clock.setTimer(giveUp, LONGEST_STANDSTILL_MS);
  }
}
