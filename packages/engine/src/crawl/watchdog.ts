import { redactUrl } from "@crawl/core/internal";
import { every } from "../lib/clock.js";
import { deferred } from "../lib/deferred.js";
import type { Activity } from "../stats/activities.js";
import type { Context } from "./context.js";
import { guardHeap } from "./heap-guard.js";

const STUCK_AFTER_MS = 60_000;
const MOST_NAMED = 5;

/** Names the spider's code that never returns, and ends a crawl that cannot go on. */
export class Watchdog {
  readonly #warned = new WeakSet<Activity>();
  readonly #deadlock = deferred();
  readonly #cancelHeapGuard: (() => void) | undefined;
  readonly #cancelTimer: () => void;

  constructor(private readonly context: Context) {
    const { clock, settings } = context;
    const periodMs = Math.min(STUCK_AFTER_MS, Math.max(settings.maxWaitMs, settings.timeoutMs)) / 4;
    this.#cancelTimer = every(clock, periodMs, () => this.#look());
    this.#cancelHeapGuard = context.job.saved ? undefined : guardHeap(context);
    process.setMaxListeners(process.getMaxListeners() && process.getMaxListeners() + 1);
    process.on("beforeExit", this.#onNothingLeft);
  }

  /** Resolves if the process runs out of work, so that nothing being awaited can ever happen. */
  get deadlock(): Promise<void> {
    return this.#deadlock.promise;
  }

  close(): void {
    this.#cancelTimer();
    this.#cancelHeapGuard?.();
    process.off("beforeExit", this.#onNothingLeft);
    process.setMaxListeners(process.getMaxListeners() && process.getMaxListeners() - 1);
  }

  readonly #onNothingLeft = (): void => {
    const [stuck] = this.context.activities.current;
    const what = stuck
      ? describe(stuck)
      : this.context.ending.isOver
        ? "The closing of the spider"
        : "startRequests()";
    const error = new Error(`${what} awaits something that can never happen.`);
    if (this.context.ending.isOver) this.context.log.error(error.message);
    this.context.ending.abort("stalled", error);
    this.#deadlock.resolve();
  };

  #look(): void {
    const { activities, scheduler, settings, clock, log, ending } = this.context;
    // Whatever awaits `this.fetch` is waiting for a limit or a file, not stuck.
    if (scheduler.waiting > 0 || activities.files.size > 0 || ending.isOver) return;
    const nowMs = clock.now();
    // Downloads have their own time-out, and whoever reads the items may take all the time it likes.
    const suspects = [...activities.current].filter(
      ({ stage }) => stage !== "download" && stage !== "output",
    );

    const stuck = suspects.filter(
      (each) => nowMs - each.sinceMs >= STUCK_AFTER_MS && !this.#warned.has(each),
    );
    for (const activity of stuck.slice(0, MOST_NAMED)) {
      const { url, stage, sinceMs } = activity;
      const seconds = Math.round((nowMs - sinceMs) / 1000);
      log.warn(
        { url: url && redactUrl(url), stage },
        `${describe(activity)} has not returned for ${seconds} s.`,
      );
    }
    for (const activity of stuck) this.#warned.add(activity);

    const isAllStuck = suspects.length > 0 && suspects.length === activities.current.size;
    const isWaitingForTime =
      scheduler.held.length > 0 || scheduler.parked.size > 0 || scheduler.crawlHold;
    const stillMs = nowMs - activities.lastChangeMs;
    if (scheduler.crawl.inFlight > 0) return; // A large page may flow for longer than its time-out.
    if (!isAllStuck || stillMs < Math.max(settings.maxWaitMs, settings.timeoutMs)) return;
    if (isWaitingForTime && suspects.every(({ stage }) => stage !== "middleware")) return;
    const message = `${describe(suspects[0]!)} has not returned for longer than maxWait, and nothing else is left to do.`;
    ending.abort("stalled", new Error(message));
  }
}

function describe({ stage, url }: Activity): string {
  return stage === "onStart"
    ? "The opening of the spider (onStart or a pipeline)"
    : `The ${stage} for ${redactUrl(url)}`;
}
