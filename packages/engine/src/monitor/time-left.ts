import { settingsFor } from "@crawl/core/internal";
import type { CrawlView } from "./crawl-view.js";
import type { Domain } from "../scheduler/domain.js";
import type { ThrottleStack } from "../throttles/throttle-stack.js";

/**
 * How long the requests now queued will take. Domains work side by side, so it is the slowest one
 * that decides, unless the crawl as a whole is slower still.
 */
export class TimeLeft {
  readonly #nowMs: number;
  readonly #pagesLeft: number;
  #slowestMs = 0;
  /** Queued requests that a domain's page cap will leave out. */
  #beyondCaps = 0;

  constructor(
    private readonly context: CrawlView,
    pagesThisRun: number,
  ) {
    this.#nowMs = context.clock.now();
    this.#pagesLeft = Math.max(0, context.settings.maxPages - pagesThisRun);
  }

  add({ key, backlog, tally, throttles }: Domain, waitMs = 0): void {
    const { settings } = this.context;
    const { maxPages } = settingsFor(settings, key);
    const requests = Math.max(0, Math.min(backlog, maxPages - tally.pages));
    this.#beyondCaps += backlog - requests;
    const ownMs = waitMs + this.#pacedMs(throttles, Math.min(requests, this.#pagesLeft));
    this.#slowestMs = Math.max(this.#slowestMs, ownMs);
  }

  /** `undefined` if neither a limit nor the rate so far gives anything to go by. */
  totalMs(requestsPerSecond: number, ranMs: number): number | undefined {
    const { job, scheduler, settings } = this.context;
    const queued = job.pending - this.#beyondCaps;
    const requests = Math.min(queued, this.#pagesLeft);
    // If `maxPages` comes first, the other domains can make up the number without the slowest.
    const isSlowestNeeded = requests === queued || requestsPerSecond === 0;
    const leftMs = Math.max(
      isSlowestNeeded ? this.#slowestMs : 0,
      this.#pacedMs(scheduler.crawl.throttles, requests),
      requestsPerSecond && (1000 * requests) / requestsPerSecond,
    );
    return leftMs > 0 ? Math.min(leftMs, Math.max(0, settings.maxTimeMs - ranMs)) : undefined;
  }

  /** An hourly quota does not slow work that fits into one burst. */
  #pacedMs(throttles: ThrottleStack, requests: number): number {
    const gaps = requests - 1;
    if (gaps <= 0) return 0;
    const atAverageMs = gaps * throttles.pace(this.#nowMs).delayMs;
    return atAverageMs && gaps * throttles.pace(this.#nowMs, atAverageMs).delayMs;
  }
}
