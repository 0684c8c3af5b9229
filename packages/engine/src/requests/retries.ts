import type { RequestError } from "@crawl/core";
import { redactUrl } from "@crawl/core/internal";
import type { Context } from "../context/context.js";
import type { Outages } from "../fetch/outages.js";
import { backoffMs } from "../fetch/verdict.js";
import type { Progress } from "../saved/progress.js";
import { alarm } from "../lib/alarms.js";
import type { Visit } from "./visit.js";

/** Requests that wait for a time of their own. Each keeps its lease, and blocks nobody. */
export class Retries {
  waiting = 0;

  readonly #context: Context;
  readonly #progress: Progress;
  readonly #outages: Outages;

  constructor(context: Context, progress: Progress, outages: Outages) {
    this.#context = context;
    this.#progress = progress;
    this.#outages = outages;
  }

  async retry(visit: Visit, error: RequestError): Promise<void> {
    const { clock, random, settings, stats, log } = this.#context;
    const { lease, origin } = visit;
    const before = lease.request.failedAttempts ?? 0;
    // An outage leaves every request at least two attempts for when the host is back.
    const isFree = this.#outages.isAwaited(origin) && before >= settings.maxAttempts - 2;
    const failedAttempts = isFree ? before : before + 1;
    const notBeforeMs = clock.now() + backoffMs(Math.max(1, failedAttempts), error, random);
    lease.request = { ...lease.request, failedAttempts, notBeforeMs };
    stats.totals.retriesCount++;
    log.debug(
      { url: redactUrl(lease.request.url), failedAttempts },
      `Will try again: ${error.message}`,
    );
    await this.#progress.commit({ updated: lease });
    this.putBack(visit);
  }

  /** Returns the request to its queue, as soon as its time allows. */
  putBack({ lease }: Visit, untilMs = lease.request.notBeforeMs ?? 0): void {
    const { clock, alarms, job } = this.#context;
    if (untilMs <= clock.now()) return job.release(lease);
    this.waiting++;
    const ring = (): void => {
      this.waiting--;
      job.release(lease);
    };
    alarms.set(alarm(ring), untilMs);
  }
}
