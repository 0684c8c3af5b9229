import { type AsyncHook, createHook } from "node:async_hooks";
import { RequestError } from "@crawl/core";
import { redactUrl, requestOf } from "@crawl/core/internal";
import type { CrashCounts } from "../store/job.js";
import type { Uses } from "../store/run-parts.js";
import { Isolation } from "./isolation.js";
import type { Visit, VisitStep } from "./visit.js";

/** One crash makes a request a suspect. It fails after three more in a row, with nothing beside it. */
const MOST_CRASHES = 4;
/** Its errback may be what crashes. After this many more it is not called. */
const MOST_CRASHES_IN_ERRBACK = 2;
/** Unlike a kill, a hang cannot have come from outside, so the second is enough. */
const CRASHES_PER_HANG = 2;

type Parts = Uses<"spider" | "settings" | "clock" | "ending" | "scheduler" | "activities">;

interface Watch {
  crashes: number;
  hook?: AsyncHook;
}

/**
 * Keeps one request from ending every run of a saved job. While the spider's code has a request,
 * the job counts one more crash against it. A request that is found with a count is run alone.
 */
export class CrashGuard {
  readonly #isolation: Isolation;
  readonly #watches = new Map<Visit, Watch>();

  constructor(
    private readonly parts: Parts,
    private readonly counts: CrashCounts,
  ) {
    this.#isolation = new Isolation(parts.clock, parts.ending.signal);
    // An orderly end is no crash, even if it abandons callbacks, but for those that were its cause.
    parts.ending.signal.addEventListener("abort", () => {
      for (const [visit, watch] of this.#watches) {
        if (visit.activity.hasHung) watch.crashes += CRASHES_PER_HANG;
        this.end(visit);
      }
    });
  }

  readonly step: VisitStep = async (visit, next) => {
    const { settings, spider } = this.parts;
    const known = this.counts.crashesOf(visit.lease);
    const crashes = typeof known === "number" ? known : await known;
    this.#watches.set(visit, { crashes });
    const waiting = this.#isolation.enter(visit, crashes > 0);
    if (waiting) await waiting;
    if (crashes >= MOST_CRASHES) return { type: "failed", error: errorFor(visit) };
    const marking = (settings.middleware.length > 0 || spider.isBlocked) && this.expose(visit);
    if (marking) await marking;
    return next(visit);
  };

  /** The spider's code is about to run. From now on a crash counts against the request. */
  expose(visit: Visit): Promise<unknown> | undefined {
    const watch = this.#watches.get(visit);
    if (!watch || this.parts.ending.signal.aborted) return undefined;
    if (watch.crashes > 0 && this.counts.isInstant)
      watch.hook ??= this.#hookFor(visit, watch.crashes).enable();
    return this.counts.mark(visit.lease, watch.crashes + 1);
  }

  crashesInErrback(visit: Visit): boolean {
    return (this.#watches.get(visit)?.crashes ?? 0) >= MOST_CRASHES + MOST_CRASHES_IN_ERRBACK;
  }

  finished(visit: Visit): void {
    const watch = this.#watches.get(visit);
    if (watch) watch.crashes = 0;
  }

  end(visit: Visit): void {
    const watch = this.#watches.get(visit);
    if (!watch) return;
    this.#watches.delete(visit);
    watch.hook?.disable();
    void this.counts.mark(visit.lease, watch.crashes);
    this.#isolation.leave(visit);
  }

  /**
   * A request can crash the process only while code runs. A death while it waits for the network, a
   * timer or the disk came from outside, and takes a suspect back to its first count.
   */
  #hookFor({ lease, activity }: Visit, crashes: number): AsyncHook {
    const { scheduler, spider, activities } = this.parts;
    const whileWaiting = crashes < MOST_CRASHES ? 1 : crashes;
    let depth = 0;
    return createHook({
      before: () => {
        // `isBlocked` is asked before the permit is given back.
        const onWire = spider.isBlocked ? scheduler.crawl.unsent : scheduler.crawl.inFlight;
        if (depth++ === 0 && onWire + activities.files.size === 0 && activity.stage !== "output")
          void this.counts.mark(lease, crashes + 1);
      },
      after: () => {
        depth = Math.max(0, depth - 1);
        if (depth === 0) void this.counts.mark(lease, whileWaiting);
      },
    });
  }
}

function errorFor({ lease: { request } }: Visit): RequestError {
  const message =
    `The process crashed or hung too many times while it handled ${redactUrl(request.url)}, so that request ` +
    "is given up. Look for what uses up the memory, ends the process or never returns, on that page.";
  return new RequestError("spider", message, { request: requestOf(request) });
}
