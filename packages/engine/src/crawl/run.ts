import { runClosing } from "../context/closing.js";
import type { Context } from "../context/context.js";
import type { MiddlewareChain } from "../fetch/middleware.js";
import type { Transport } from "../transport/transport.js";
import type { Output } from "../items/output.js";
import type { Pass } from "../saved/pass.js";
import type { Progress } from "../saved/progress.js";
import { alarm } from "../lib/alarms.js";
import { nextTurn } from "../lib/clock.js";
import type { Delivery } from "../requests/delivery.js";
import type { InlineFetch } from "../requests/inline-fetch.js";
import type { Items } from "../requests/items.js";
import type { PageCaps } from "../requests/page-caps.js";
import type { Settlement } from "../requests/settlement.js";
import type { Visits } from "../requests/visits.js";
import type { Starts } from "./starts.js";
import type { Waits } from "./waits.js";
import { Watchdog } from "./watchdog.js";

export interface RunParts {
  pass: Pass;
  transport: Transport;
  outputs: Output;
  progress: Progress;
  starts: Starts;
  middleware: MiddlewareChain;
  inline: InlineFetch;
  caps: PageCaps;
  items: Items;
  delivery: Delivery;
  settlement: Settlement;
  visits: Visits;
  waits: Waits;
}

/** How long callbacks that are under way get to finish, once the crawl has been cut off. */
const GRACE_MS = 2000;

/** One run of a crawl, from `onStart` to `onClose`. How it ended is in `context.ending`. */
export class Run {
  readonly #context: Context;
  readonly #parts: RunParts;
  #hasStarted = false;

  constructor(context: Context, parts: RunParts) {
    this.#context = context;
    this.#parts = parts;
  }

  async toEnd(signal: AbortSignal | undefined, timeUp: AbortSignal | undefined): Promise<void> {
    const { ending, alarms, clock, settings } = this.#context;
    const stop = (): void => ending.abort("stopped");
    const watchdog = new Watchdog(this.#context);
    this.#openScheduler();
    signal?.addEventListener("abort", stop);
    if (signal?.aborted) stop();
    const maxTime = alarm(() => ending.abort("maxTime"));
    alarms.set(maxTime, clock.now() + settings.maxTimeMs);

    if (!ending.isOver) this.#start().catch((error) => ending.fail(error));
    await ending.decided;
    alarms.set(maxTime, Infinity);
    await this.#close(watchdog.deadlock, timeUp);

    signal?.removeEventListener("abort", stop);
    watchdog.close();
    alarms.close();
  }

  #openScheduler(): void {
    const { scheduler, ending } = this.#context;
    const { visits, transport } = this.#parts;
    scheduler.open({
      hasRoom: () => this.#hasStarted && !ending.isOver && visits.hasRoom(),
      start: (turn) => visits.start(turn),
      onSettled: (isHungry) => this.#review(isHungry),
      onError: (error) => ending.fail(error),
    });
    ending.signal.addEventListener("abort", () => {
      scheduler.close(ending.signal.reason);
      void transport.close();
    });
  }

  async #start(): Promise<void> {
    const { spider, activities, scheduler, ending } = this.#context;
    const activity = activities.begin("onStart");
    try {
      await this.#parts.items.open();
      if (!ending.isOver) await spider.onStart?.();
    } finally {
      activities.end(activity);
    }
    if (ending.isOver) return;
    // Only now, so that a login that fails does not cost the last run's file.
    await this.#parts.outputs.begin();
    if (ending.isOver) return;
    if (this.#parts.items.allowance.isSpent) return ending.complete("maxItems");
    this.#hasStarted = true;
    this.#parts.starts.begin();
    scheduler.wake();
  }

  /** Nothing more can be started now. Is that the end? */
  #review(isHungry: boolean): void {
    const { job, scheduler, activities, ending } = this.#context;
    const { starts, progress, inline, caps, waits } = this.#parts;
    if (ending.isOver) return;
    starts.onSettled(isHungry);
    if (!progress.isIdle || scheduler.crawl.inFlight > 0) return;

    if (this.#hasStarted && activities.current.size === 0 && inline.active === 0) {
      if (starts.areDone && job.pending === 0) return ending.complete("finished");
      if (caps.crawl.isSpent) return ending.complete("maxPages");
    }
    if (activities.current.size + Number(starts.isReading) <= scheduler.inLanes) waits.look();
  }

  /** Every step is taken, whichever fail. The outputs close first, so that `onClose` finds them whole. */
  async #close(deadlock: Promise<void>, timeUp: AbortSignal | undefined): Promise<void> {
    const { ending } = this.#context;
    const { settlement, delivery, progress, items, middleware } = this.#parts;
    const attempt = async (step: () => unknown): Promise<void> => {
      try {
        await step();
      } catch (error) {
        ending.fail(error);
      }
    };

    await this.#grace(deadlock);
    settlement.close();
    delivery.close();
    await attempt(() => progress.commit());
    await attempt(() => this.#closeOutputs(timeUp));
    await attempt(() => Promise.race([items.close(), deadlock]));
    await attempt(() => Promise.race([this.#onClose(), deadlock]));
    ending.abort(ending.reason!);
    middleware.close();
    // A rejection that nothing awaits is reported only after this turn, and must still be counted.
    await nextTurn(this.#context.clock);
    this.#notePass();
    await attempt(() => progress.commit());
  }

  async #closeOutputs(timeUp: AbortSignal | undefined): Promise<void> {
    const { ending, log } = this.#context;
    if (await this.#parts.outputs.close(timeUp)) return;
    // The pass must stay open, for the next run to write them.
    if (ending.reason === "finished") ending.reason = "stopped";
    log.warn(
      "There was no time to write all the outputs. The job has their items, and the next run writes them.",
    );
  }

  #onClose(): Promise<void> {
    const { spider, ending } = this.#context;
    return runClosing(this.#context, "onClose()", () => spider.onClose?.(ending.reason!));
  }

  async #grace(deadlock: Promise<void>): Promise<void> {
    const { activities, clock, log } = this.#context;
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
    const { ending, stats } = this.#context;
    const { pass } = this.#parts;
    pass.isRunning = false;
    if (ending.reason === "finished") Object.assign(pass, { isFinished: true, isRetrying: false });
    // After a cap, the next run gets a full allowance. After any other end, only what is left.
    if (ending.reason === "finished" || ending.reason?.startsWith("max")) {
      pass.pagesBefore = stats.totals.pagesCount;
      pass.itemsBefore = stats.totals.itemsScraped;
    }
  }
}
