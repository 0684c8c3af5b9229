import type { UserMiddleware } from "../fetch/middleware.js";
import type { Pipelines } from "../items/pipelines.js";
import { alarm } from "../lib/alarms.js";
import type { Cap } from "../lib/cap.js";
import { nextTurn } from "../lib/clock.js";
import { Stopped } from "../lib/ending.js";
import type { Changes } from "../requests/changes/changes.js";
import type { Dispatcher } from "../requests/dispatcher.js";
import type { Incremental } from "../requests/incremental.js";
import type { InlineFetch } from "../requests/inline-fetch.js";
import type { PageCaps } from "../requests/page-caps.js";
import type { Uses } from "../store/run-parts.js";
import type { Transport } from "../transport/transport.js";
import type { Context } from "./context.js";
import { runOnStart } from "./on-start.js";
import { unlessOverdue } from "./overdue.js";
import type { StallWatch } from "./stall.js";
import type { Starts } from "./starts.js";
import { Watchdog } from "./watchdog.js";

interface Parts extends Context, Uses<"output" | "commits"> {
  transport: Transport;
  starts: Starts;
  dispatcher: Dispatcher;
  middleware: UserMiddleware;
  inline: InlineFetch;
  caps: PageCaps;
  itemCap: Cap;
  pipelines: Pipelines;
  changes: Changes | undefined;
  incremental: Incremental | undefined;
  stallWatch: StallWatch;
}

/** How long callbacks that are under way get to finish, once the crawl has been cut off. */
const GRACE_MS = 2000;

/** One run of a crawl, from `onStart` to `onClose`. How it ended is in `ending`. */
export class Run {
  #hasStarted = false;

  constructor(private readonly parts: Parts) {}

  async toEnd(
    signal: AbortSignal | undefined,
    { timeUp, isInProject = false }: { timeUp?: AbortSignal; isInProject?: boolean },
  ): Promise<void> {
    const { ending, alarms, clock, settings } = this.parts;
    const stop = (): void => ending.abort("stopped");
    const watchdog = new Watchdog(this.parts, isInProject);
    this.#openScheduler();
    signal?.addEventListener("abort", stop);
    if (signal?.aborted) stop();
    const maxTime = alarm(() => ending.abort("maxTime"));
    alarms.set(maxTime, clock.now() + settings.maxTimeMs);

    if (!ending.isOver) this.#start().catch((error) => ending.fail(error));
    await ending.decided;
    alarms.set(maxTime, Infinity);
    await this.#close(watchdog, timeUp);

    signal?.removeEventListener("abort", stop);
    watchdog.close();
    alarms.close();
  }

  #openScheduler(): void {
    const { scheduler, ending, dispatcher, transport } = this.parts;
    scheduler.open({
      hasRoom: () => this.#hasStarted && !ending.isOver && dispatcher.hasRoom(),
      start: (turn) => dispatcher.start(turn),
      onSettled: (hasFreeSlots) => this.#review(hasFreeSlots),
      onError: (error) => ending.fail(error),
    });
    ending.signal.addEventListener("abort", () => {
      scheduler.close(ending.signal.reason);
      void transport.close();
    });
  }

  async #start(): Promise<void> {
    const { settings, activities, scheduler, ending, pipelines, output, itemCap, starts } =
      this.parts;
    const activity = activities.begin("onStart");
    try {
      await pipelines.open(settings.pipelines);
      if (!ending.isOver) await runOnStart(this.parts);
    } finally {
      activities.end(activity);
    }
    if (ending.isOver) return;
    // Only now, so that a login that fails touches no file.
    await output.begin();
    await this.parts.changes?.begin();
    if (ending.isOver) return;
    if (itemCap.isSpent) return ending.complete("maxItems");
    this.#hasStarted = true;
    starts.begin();
    scheduler.wake();
  }

  /** Nothing more can be started now. Is that the end? */
  #review(hasFreeSlots: boolean): void {
    const { job, scheduler, activities, ending, starts, commits, inline, caps } = this.parts;
    if (ending.isOver) return;
    starts.onSettled(hasFreeSlots);
    if (!commits.isIdle || scheduler.crawl.inFlight > 0) return;

    if (this.#hasStarted && activities.current.size === 0 && inline.active === 0) {
      if (this.parts.pass.areStartsDone && job.pending === 0) return ending.complete("finished");
      if (caps.crawl.isSpent) return ending.complete("maxPages");
    }
    if (activities.current.size + Number(starts.isReading) <= scheduler.waiting)
      this.parts.stallWatch.look();
  }

  /** Every step is taken, whichever fail. The output closes first, so that `onClose` finds it whole. */
  async #close(watchdog: Watchdog, timeUp: AbortSignal | undefined): Promise<void> {
    const { spider, ending, clock, commits, pipelines, middleware } = this.parts;
    const fail = (error: unknown): void => ending.fail(error);
    const closePipelines = async (): Promise<void> => {
      for (const close of pipelines.closers)
        await this.#callSpider("A pipeline's close()", close, timeUp);
    };

    await this.#grace(watchdog.deadlock);
    ending.isClosed = true;
    await commits.commit().catch(fail);
    await this.#closeOutput(timeUp).catch(fail);
    await watchdog.awaitClosing(closePipelines());
    await watchdog.awaitClosing(
      this.#callSpider("onClose()", () => spider.onClose?.(ending.reason!), timeUp),
    );
    ending.abort(ending.reason!);
    middleware.close();
    this.parts.changes?.sources.stopWatching();
    this.parts.incremental?.stopWatching();
    // Node reports a rejection that nothing awaits only after the present task, and it must be counted.
    await nextTurn(clock);
    this.#notePass();
    await commits.commit().catch(fail);
  }

  async #closeOutput(timeUp: AbortSignal | undefined): Promise<void> {
    const { ending, log, output, changes } = this.parts;
    if ((await output.close(timeUp)) && (await changes?.close(timeUp)) !== false) return;
    // The pass must stay open, for the next run to write them.
    if (ending.reason === "finished") ending.reason = "stopped";
    log.warn(
      "There was no time to write all the outputs. The job has their items, and the next run writes them.",
    );
  }

  /** An error in one of the spider's closing steps fails the crawl, and the other steps go on. */
  async #callSpider(
    name: string,
    step: () => unknown,
    timeUp: AbortSignal | undefined,
  ): Promise<void> {
    const { ending, log, stats } = this.parts;
    try {
      await unlessOverdue(step(), name, timeUp, this.parts);
    } catch (error) {
      if (!(error instanceof Stopped)) return ending.fail(error);
      stats.totals.spiderErrorsCount++;
      log.error(
        `${name} was cut short: this.fetch() sends nothing once a crawl has ended as ` +
          `"${ending.reason}". For a last call, use the global fetch().`,
      );
    }
  }

  async #grace(deadlock: Promise<void>): Promise<void> {
    const { activities, clock, log } = this.parts;
    if (activities.current.size === 0) return;
    let cancel!: () => void;
    const timeUp = new Promise<void>((resolve) => (cancel = clock.setTimer(resolve, GRACE_MS)));
    await Promise.race([activities.drained(), timeUp, deadlock]);
    cancel();
    const abandoned = activities.current.size;
    if (abandoned > 0)
      log.warn(`Callbacks still running at the end: ${abandoned}. Their requests stay pending.`);
  }

  #notePass(): void {
    const { ending, stats, pass } = this.parts;
    pass.isRunning = false;
    if (ending.reason === "finished") Object.assign(pass, { isFinished: true, isRetrying: false });
    // After a cap, the next run's caps count afresh. After any other end, it gets only what is left.
    if (ending.reason === "finished" || ending.reason?.startsWith("max")) {
      pass.pagesBefore = stats.totals.pagesCount;
      pass.itemsBefore = stats.totals.itemsScraped;
    }
  }
}
