import type { RequestRecord } from "@crawl/core/internal";
import { LATER } from "../fetch/outcome.js";
import { LONGEST_BACKOFF_MS } from "../fetch/retries.js";
import type { Walls } from "../fetch/walls/walls.js";
import type { Uses } from "../store/run-parts.js";
import type { Visit, VisitStep } from "./visit.js";

/** Brief, since a site that has just ended a pause is likely to answer. */
const GIVE_WAY_MS = 50;

interface Parts extends Uses<"clock" | "scheduler" | "job"> {
  walls: Walls;
}

/** Queued requests that wait for a time of their own. Each keeps its lease, and blocks nobody. */
export class WaitingRoom {
  constructor(private readonly parts: Parts) {}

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

  async retry(visit: Visit, next: RequestRecord): Promise<void> {
    visit.lease.request = next;
    await visit.transaction.commitPending();
    this.putBack(visit);
  }

  /** Returns the request to its queue, as soon as its time allows. */
  putBack({ lease, origin }: Visit, untilMs = lease.request.notBeforeMs ?? 0): void {
    const { clock, scheduler, job } = this.parts;
    if (untilMs <= clock.now()) job.release(lease);
    else scheduler.postpone(origin, untilMs, () => job.release(lease));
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
