import { type AsyncHook, createHook } from "node:async_hooks";
import { RequestError } from "@crawl/core";
import { redactUrl, requestOf } from "@crawl/core/internal";
import type { Context } from "../context/context.js";
import { countFailure } from "../context/outcomes.js";
import type { Trail } from "../store/job.js";
import type { FailuresFile } from "../items/files/failures-file.js";
import type { Progress } from "../saved/progress.js";
import type { Attempts, Outcome } from "../requests/attempt.js";
import type { Settlement } from "../requests/settlement.js";
import type { Visit } from "../requests/visit.js";
import { Solitude } from "./solitude.js";

export interface CrashGuardParts {
  attempts: Attempts;
  settlement: Settlement;
  progress: Progress;
  failuresFile: FailuresFile | undefined;
}

/** One crash makes a request a suspect. It fails after three more in a row, with nothing beside it. */
const MOST_CRASHES = 4;
/** Its errback may be what crashes. After this many it is not called. */
const MOST_CRASHES_IN_ERRBACK = 2;

interface Watch {
  readonly crashes: number;
  hook?: AsyncHook;
}

/**
 * Keeps one request from ending every run of a saved job. While the spider's code has a request,
 * the job's trail says so. A request that is found there after a crash is run alone.
 */
export class CrashGuard {
  /** The two halves of a visit, guarded. */
  readonly attempts: Pick<Attempts, "needsScout" | "make">;
  readonly settlement: Pick<Settlement, "settle">;

  readonly #context: Context;
  readonly #trail: Trail;
  readonly #parts: CrashGuardParts;
  readonly #solitude: Solitude;
  readonly #watches = new Map<Visit, Watch>();

  constructor(context: Context, trail: Trail, parts: CrashGuardParts) {
    this.#context = context;
    this.#trail = trail;
    this.#parts = parts;
    this.#solitude = new Solitude(context);
    this.attempts = {
      needsScout: (origin) => parts.attempts.needsScout(origin),
      make: (visit) => this.#make(visit),
    };
    this.settlement = { settle: (visit, outcome) => this.#settle(visit, outcome) };
    // An orderly end is no crash, even if it abandons callbacks.
    context.ending.signal.addEventListener("abort", () => {
      for (const visit of this.#watches.keys()) this.#end(visit, false);
    });
  }

  async #make(visit: Visit): Promise<Outcome> {
    const { settings, spider, job } = this.#context;
    try {
      const known = this.#trail.crashesOf(visit.lease);
      const crashes = typeof known === "number" ? known : await known;
      this.#watches.set(visit, { crashes });
      const waiting = this.#solitude.enter(visit, crashes > 0);
      if (waiting) await waiting;
      if (crashes >= MOST_CRASHES) return { type: "failed", error: errorFor(visit, crashes) };
      const marking = (settings.middleware.length > 0 || spider.isBlocked) && this.#expose(visit);
      if (marking) await marking;
      const outcome = await this.#parts.attempts.make(visit);
      // A request that has passed to another worker may never be settled.
      if (job.holds && job.holds(visit.lease) !== true && !(await job.holds(visit.lease)))
        this.#end(visit, false);
      return outcome;
    } catch (error) {
      this.#end(visit, false);
      throw error;
    }
  }

  async #settle(visit: Visit, outcome: Outcome): Promise<void> {
    const crashes = this.#watches.get(visit)?.crashes ?? 0;
    const callsSpider = outcome.type === "page" || outcome.type === "failed";
    let isFinished = false;
    try {
      const marking = callsSpider && this.#expose(visit);
      if (marking) await marking;
      if (outcome.type === "failed" && crashes >= MOST_CRASHES + MOST_CRASHES_IN_ERRBACK)
        await this.#failUnheard(visit, outcome.error);
      else await this.#parts.settlement.settle(visit, outcome);
      isFinished = outcome.type !== "later" && outcome.type !== "retry";
    } finally {
      this.#end(visit, isFinished);
    }
  }

  /** From now on a crash counts against the request. */
  #expose(visit: Visit): Promise<unknown> | undefined {
    const watch = this.#watches.get(visit);
    if (!watch || this.#context.ending.signal.aborted) return undefined;
    if (watch.crashes > 0 && this.#trail.isInstant)
      watch.hook ??= this.#hookFor(visit, watch.crashes).enable();
    return this.#trail.mark(visit.lease, watch.crashes + 1);
  }

  /**
   * A request can crash the process only while code runs. A death while it waits for the network, a
   * timer or the disk came from outside, and takes a suspect back to its first count.
   */
  #hookFor({ lease, activity }: Visit, crashes: number): AsyncHook {
    const { scheduler, spider } = this.#context;
    const calm = crashes < MOST_CRASHES ? 1 : crashes;
    let depth = 0;
    return createHook({
      before: () => {
        // `isBlocked` is asked before the permit is given back.
        const onWire = spider.isBlocked ? scheduler.crawl.unsent : scheduler.crawl.inFlight;
        if (depth++ === 0 && onWire === 0 && activity.stage !== "output")
          void this.#trail.mark(lease, crashes + 1);
      },
      after: () => {
        depth = Math.max(0, depth - 1);
        if (depth === 0) void this.#trail.mark(lease, calm);
      },
    });
  }

  #end(visit: Visit, isFinished: boolean): void {
    const watch = this.#watches.get(visit);
    if (!watch) return;
    this.#watches.delete(visit);
    watch.hook?.disable();
    void this.#trail.mark(visit.lease, isFinished ? 0 : watch.crashes);
    this.#solitude.leave(visit);
  }

  #failUnheard({ lease }: Visit, error: RequestError): Promise<void> {
    countFailure(this.#context, error);
    this.#context.stats.totals.lostRequestsCount++;
    this.#parts.failuresFile?.write(lease.request, error, this.#context.clock.now());
    return this.#parts.progress.commit({ finished: lease });
  }
}

function errorFor({ lease: { request } }: Visit, crashes: number): RequestError {
  const message =
    `The process crashed ${crashes} times while it handled ${redactUrl(request.url)}, so that request ` +
    "is given up. Look for what uses up the memory, or ends the process, on that page.";
  return new RequestError("spider", message, { request: requestOf(request) });
}
