import { redactUrl } from "@crawl/core/internal";
import { every } from "../lib/clock.js";
import { deferred } from "../lib/deferred.js";
import type { Activity } from "../stats/activities.js";
import type { Context } from "./context.js";
import { guardHeap } from "./heap-guard.js";
import type { Starts } from "./starts.js";

const STUCK_AFTER_MS = 60_000;
const MOST_NAMED = 5;

/** How long the spider's own code may keep a crawl waiting. */
export function patienceMs({ maxWaitMs, timeoutMs }: Context["settings"]): number {
  return Math.max(maxWaitMs, timeoutMs);
}

/** Names the spider's code that never returns, and ends a crawl that cannot go on. */
export class Watchdog {
  readonly #warned = new WeakSet<Activity>();
  readonly #deadlock = deferred();
  readonly #cancelHeapGuard: (() => void) | undefined;
  readonly #cancelTimer: () => void;
  #closingSinceMs: number | undefined;

  /** Alone, `startRequests()` and the closing steps may take any time. Not if others await the end. */
  constructor(
    private readonly context: Context & { starts: Starts },
    private readonly mustEnd: boolean,
  ) {
    const { clock, settings } = context;
    const periodMs = Math.min(STUCK_AFTER_MS, patienceMs(settings)) / 4;
    this.#cancelTimer = every(clock, periodMs, () => this.#look());
    this.#cancelHeapGuard = context.job.saved ? undefined : guardHeap(context);
    process.setMaxListeners(process.getMaxListeners() && process.getMaxListeners() + 1);
    process.on("beforeExit", this.#onNothingLeft);
  }

  /** Resolves if the process runs out of work, so that nothing being awaited can ever happen. */
  get deadlock(): Promise<void> {
    return this.#deadlock.promise;
  }

  /** Waits for one of the spider's closing steps, or until there is no more hope of it. */
  async awaitClosing(step: Promise<void>): Promise<void> {
    this.#closingSinceMs = this.context.clock.now();
    await Promise.race([step, this.deadlock]);
    this.#closingSinceMs = undefined;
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
    this.#blame();
    this.#giveUp(new Error(`${what} awaits something that can never happen.`));
  };

  #giveUp(error: Error): void {
    const { ending, log } = this.context;
    if (ending.isOver) log.error(error.message);
    if (this.mustEnd && this.#closingSinceMs !== undefined) ending.fail(error);
    else ending.abort("stalled", error);
    this.#deadlock.resolve();
  }

  #look(): void {
    const { activities, scheduler, ending } = this.context;
    // Whatever awaits `this.fetch` is waiting for a limit or a file, not stuck.
    if (scheduler.waiting > 0 || activities.files.size > 0) return;
    if (!ending.isOver) this.#lookAtActivities();
    if (this.mustEnd) this.#lookAtEnds();
  }

  /** The spider's code that belongs to no request. */
  #lookAtEnds(): void {
    const { activities, settings, clock, ending, job, starts } = this.context;
    const sinceMs = Math.max(activities.lastChangeMs, this.#closingSinceMs ?? 0);
    if (clock.now() - sinceMs < patienceMs(settings)) return;
    if (this.#closingSinceMs !== undefined)
      return this.#giveUp(new Error("The closing of the spider took longer than maxWait."));
    if (!ending.isOver && starts.isReading && job.pending + activities.current.size === 0)
      ending.abort("stalled", new Error("startRequests() gave nothing for longer than maxWait."));
  }

  #lookAtActivities(): void {
    const { activities, scheduler, settings, clock, log, ending } = this.context;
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
    if (!isAllStuck || stillMs < patienceMs(settings)) return;
    if (isWaitingForTime && suspects.every(({ stage }) => stage !== "middleware")) return;
    const message = `${describe(suspects[0]!)} has not returned for longer than maxWait, and nothing else is left to do.`;
    this.#blame();
    ending.abort("stalled", new Error(message));
  }

  /** With more pending behind them, the fault is likely no page's, such as a database that hangs. */
  #blame(): void {
    const { activities, job } = this.context;
    if (job.pending > activities.current.size) return;
    for (const activity of activities.current) activity.hasHung = activity.stage !== "output";
  }
}

function describe({ stage, url }: Activity): string {
  return stage === "onStart"
    ? "The opening of the spider (onStart or a pipeline)"
    : `The ${stage} for ${redactUrl(url)}`;
}
