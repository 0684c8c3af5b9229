import type { Activity } from "../context/activities.js";
import type { Context } from "../context/context.js";
import { Stopped } from "../context/ending.js";
import { Boundaries } from "../fetch/boundaries.js";
import type { MiddlewareChain } from "../fetch/middleware.js";
import { originOf } from "../lib/domain-key.js";
import type { Turn } from "../scheduler/scheduler.js";
import type { Attempts, Outcome } from "./attempt.js";
import { CACHE_QUEUE, whyOutOfScope } from "./intake.js";
import type { PageCaps } from "./page-caps.js";
import type { Settlement } from "./settlement.js";
import type { Visit } from "./visit.js";

export interface VisitsParts {
  attempts: Pick<Attempts, "needsScout" | "make">;
  settlement: Pick<Settlement, "settle">;
  middleware: MiddlewareChain;
  caps: PageCaps;
}

/** Downloads stop while this much waits for callbacks, pipelines and outputs. */
const MOST_BYTES_HELD = 64 * 1024 * 1024;
const SPARE_VISITS = 8;
/** Visits that only wait for a permit are no burden, up to a point. */
const MOST_WAITING_FOR_PERMITS = 256;

/** Turns each of the scheduler's turns into a visit, as fast as the rest of the crawl keeps up. */
export class Visits {
  readonly #context: Context;
  readonly #parts: VisitsParts;
  readonly #scope: Pick<Boundaries, "isOffsite">;

  constructor(context: Context, parts: VisitsParts) {
    this.#context = context;
    this.#parts = parts;
    this.#scope = new Boundaries(context.settings);
  }

  hasRoom(): boolean {
    const { activities, scheduler, settings } = this.#context;
    const busy = activities.current.size - Math.min(scheduler.inLanes, MOST_WAITING_FOR_PERMITS);
    const isKeepingUp =
      busy < 2 * settings.concurrentRequests + SPARE_VISITS && activities.bytes < MOST_BYTES_HELD;
    return isKeepingUp && this.#parts.caps.crawl.hasRoom;
  }

  start(turn: Turn): void {
    const { activities, scheduler, ending } = this.#context;
    const activity = activities.begin("download");
    void this.#parts.middleware
      .outside(() => this.#visit(turn, activity))
      .catch((error) => ending.fail(error))
      .then(() => {
        activities.end(activity);
        scheduler.wake();
      });
  }

  async #visit(turn: Turn, activity: Activity): Promise<void> {
    const { job, scheduler, sites, ending } = this.#context;
    const { attempts, settlement, caps } = this.#parts;
    const unlock = attempts.needsScout(turn.origin) ? scheduler.lock(turn.origin) : undefined;
    let visit: Visit | undefined;
    let outcome: Outcome | undefined;
    const reserving = caps.crawl.reserve();
    try {
      const lease = await job.lease(turn.origin.name);
      const isAllowed = !reserving || (await reserving);
      if (!lease) return;
      if (!isAllowed) return job.release(lease);
      activity.url = lease.request.url;
      const origin =
        lease.queue === CACHE_QUEUE ? sites.origin(originOf(activity.url)) : turn.origin;
      visit = { lease, turn, origin, activity, notes: new Map() };
      outcome = this.#leaveOut(visit) ?? (await attempts.make(visit));
      ending.signal.throwIfAborted();
      // Before the origin is unlocked, so that the request is first in its queue again.
      if (outcome.type === "later") return await settlement.settle(visit, outcome);
    } catch (error) {
      // The gate calls off a request whose domain has passed to another worker.
      if (visit && error instanceof Stopped && !ending.isOver) job.release(visit.lease);
      throw error;
    } finally {
      caps.crawl.settle(outcome?.type === "page");
      turn.end();
      unlock?.();
      scheduler.wake();
    }
    if (job.holds && !(await job.holds(visit.lease))) return;
    await settlement.settle(visit, outcome);
  }

  #leaveOut({ lease, origin, turn }: Visit): Outcome | undefined {
    const { job, settings, scheduler } = this.#context;
    const reason = job.saved && whyOutOfScope(lease.request, origin.name, this.#scope, settings);
    // Nothing in its queue will be sent, so none of it need wait for the domain's limits.
    if (reason === "offsite") scheduler.setUngated(turn.origin, true);
    return reason ? { type: "skipped", reason } : undefined;
  }
}
