import type { RequestRecord } from "@crawl/core/internal";
import { LATER } from "../fetch/outcome.js";
import { LONGEST_BACKOFF_MS } from "../fetch/retries.js";
import type { Walls } from "../fetch/walls/walls.js";
import { alarm } from "../lib/alarms.js";
import type { Lease } from "../store/job.js";
import type { Uses } from "../store/run-parts.js";
import type { Visit, VisitStep } from "./visit.js";

/** Brief, since a site that has just ended a pause is likely to answer. */
const GIVE_WAY_MS = 50;

interface Parts extends Uses<"clock" | "alarms" | "job"> {
  walls: Walls;
}

/** Queued requests that wait for a time of their own. Each keeps its lease, and blocks nobody. */
export class WaitingRoom {
  /** By origin, how many are waiting. */
  readonly #counts = new Map<string, number>();

  constructor(private readonly parts: Parts) {}

  get isEmpty(): boolean {
    return this.#counts.size === 0;
  }

  origins(): Iterable<string> {
    return this.#counts.keys();
  }

  /** Sends back a retry that has come too early. */
  readonly step: VisitStep = (visit, next) => {
    const { lease } = visit;
    const { notBeforeMs } = lease.request;
    if (notBeforeMs === undefined) return next(visit);
    const nowMs = this.parts.clock.now();
    // No backoff is this long, so it was saved under a clock that was ahead.
    if (notBeforeMs > nowMs + 2 * LONGEST_BACKOFF_MS)
      lease.request = { ...lease.request, notBeforeMs: nowMs };
    else if (notBeforeMs > nowMs) return Promise.resolve(LATER);
    if (!this.#givesWay(visit)) return next(visit);
    return Promise.resolve({ type: "later", untilMs: nowMs + GIVE_WAY_MS });
  };

  async retry({ lease, transaction }: Visit, next: RequestRecord): Promise<void> {
    lease.request = next;
    await transaction.commitPending();
    this.putBack(lease);
  }

  /** Returns the request to its queue, as soon as its time allows. */
  putBack(lease: Lease, untilMs = lease.request.notBeforeMs ?? 0): void {
    const { clock, alarms, job } = this.parts;
    if (untilMs <= clock.now()) return job.release(lease);
    const { queue } = lease;
    this.#counts.set(queue, (this.#counts.get(queue) ?? 0) + 1);
    const ring = (): void => {
      const left = this.#counts.get(queue)! - 1;
      if (left > 0) this.#counts.set(queue, left);
      else this.#counts.delete(queue);
      job.release(lease);
    };
    alarms.set(alarm(ring), untilMs);
  }

  /**
   * A retry lets another URL go first, if none has been sent since its time came or none is getting
   * through. That alone can tell a broken page from a broken host while it still has attempts.
   */
  #givesWay({ lease, origin }: Visit): boolean {
    if (origin.size === 0) return false;
    const { last, wall } = this.parts.walls.of(origin).site;
    // Behind a wall, new URLs and failed ones take turns as probes: either kind may be what works.
    if (wall) return wall.failedProbes % 4 < 2;
    return (
      last?.failure?.isRetryable === true ||
      (origin.domain.lastSentAtMs ?? Infinity) < lease.request.notBeforeMs!
    );
  }
}
