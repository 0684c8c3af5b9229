import { setTimeout as sleep } from "node:timers/promises";
import { beginningOf } from "@crawl/core/internal";
import { RenderError } from "@crawl/engine/plugin";
import type { CDPSession, Page } from "playwright-core";
import { AGENT, type Agent, type PageState, type Step } from "../page/agent.js";
import { ignore, within } from "../within.js";
import { Stopwatch } from "./stopwatch.js";
import type { Traffic } from "./traffic.js";

/** How often the page's clock is moved on while it runs in real time. */
const TICK_MS = 50;
/** No deadline for a request is this short, so the clock can move this far without a look for one. */
const SAFE_STEP_MS = 100;
/** Longer than the page waits for its own calm. */
const ANSWERS_WITHIN_MS = 1500;
/** Each takes a second. A page that works for longer without a break is taken to do so for ever. */
const MOST_BUSY_LOOKS = 8;
/** A worker that computes for longer is taken to do so for ever. */
const LONGEST_WORKER_WAIT_MS = 5000;
/** A document that a script opens and never closes does not load, nor does a page that frames one. */
const LOADS_WITHIN_MS = 10_000;

const BETWEEN_DOCUMENTS: PageState = { isLoaded: false, nextTimerMs: undefined };

/** Moves a page's clock: not at all while we hold a request back, and by leaps when only timers are left. */
export class Driver {
  /** The time on the page's clock. */
  nowMs = 0;
  state = BETWEEN_DOCUMENTS;

  readonly #stopwatch: Stopwatch;
  /** In the last step the page ran out of work. */
  #isCalm = false;
  #busyLooks = 0;
  #eventsSeen = -1;
  /** How long the page's steps have taken since its last request began or ended. */
  #quietMs = 0;
  #askedAtMs: number | undefined;

  constructor(
    private readonly page: Page,
    private readonly session: CDPSession,
    private readonly traffic: Traffic,
    private readonly signal: AbortSignal,
  ) {
    this.#stopwatch = new Stopwatch(traffic);
  }

  /** It has workers or frames, whose clocks we do not hold. */
  get hasHelpers(): boolean {
    return this.page.workers().length > 0 || this.page.frames().length > 1;
  }

  /** The page's scripts have kept it from answering us. */
  get isStuck(): boolean {
    return performance.now() - (this.#askedAtMs ?? Infinity) > ANSWERS_WITHIN_MS;
  }

  /** The page has nothing to wait for but its timers. */
  get isAtRest(): boolean {
    const { traffic, state } = this;
    const isLoaded =
      state.isLoaded || traffic.longPoll !== undefined || this.#quietMs > LOADS_WITHIN_MS;
    return isLoaded && traffic.isIdle && traffic.events === this.#eventsSeen;
  }

  /** One step towards this time on the page's clock. Gives `false` if it is calm and nothing is due by then. */
  async hurry(untilMs: number, waitFor?: string): Promise<boolean> {
    const { traffic } = this;
    const nextMs = traffic.hasPutOff ? 1 : (this.state.nextTimerMs ?? Infinity);
    const isDue = this.nowMs + nextMs <= untilMs;
    if (!this.isAtRest) {
      await traffic.idleWithin(TICK_MS);
      // Or a page whose timers keep making requests would never come to rest.
      const isStopped = !waitFor && this.nowMs >= untilMs;
      await this.#step({ waitFor, awaitsCalm: traffic.isIdle, skipMs: isStopped ? 0 : undefined });
    }
    // A page that polls is waiting for the site, whose time cannot be skipped.
    else if (isDue && (traffic.isPolling || traffic.hasPutOff)) await this.tick(waitFor);
    else if (isDue && nextMs <= SAFE_STEP_MS) await this.#step({ waitFor, skipMs: SAFE_STEP_MS });
    else if (!this.#isCalm) await this.#step({ waitFor, awaitsCalm: true });
    else if (isDue) await this.#step({ waitFor, skipMs: nextMs });
    else return false;
    return true;
  }

  /** One step in real time. */
  async tick(waitFor?: string): Promise<void> {
    await sleep(TICK_MS);
    await this.#step({ waitFor });
  }

  /** Something has been done to the page, and it has yet to react. */
  disturb(): void {
    this.#eventsSeen = -1;
  }

  /** Gives nothing if the page is between two documents. */
  async ask<Name extends keyof Agent>(
    name: Name,
    ...args: Parameters<Agent[Name]>
  ): Promise<Awaited<ReturnType<Agent[Name]>> | undefined> {
    this.signal.throwIfAborted();
    const expression = `${AGENT}?.${name}(...${JSON.stringify(args)})`;
    this.#askedAtMs = performance.now();
    const answer = await this.session
      .send("Runtime.evaluate", { expression, awaitPromise: true, returnByValue: true })
      .catch(() => sleep(TICK_MS, undefined));
    this.#askedAtMs = undefined;
    this.signal.throwIfAborted();
    const thrown = answer?.exceptionDetails?.exception?.description?.split("\n", 1)[0];
    if (!thrown) return answer?.result.value;
    const isOfCss = thrown.includes("valid selector");
    const problem = isOfCss ? "render.waitFor is not CSS" : "The page cannot be read";
    throw new RenderError("render", `${problem}: ${beginningOf(thrown, 300)}`);
  }

  async #step(step: Pick<Step, "waitFor" | "awaitsCalm"> & { skipMs?: number }): Promise<void> {
    const { waitFor, awaitsCalm = false, skipMs } = step;
    const { events } = this.traffic;
    const { ownMs, heldMs } = this.#stopwatch.lap();
    const advanceMs = skipMs ?? Math.round(Math.min(ownMs, SAFE_STEP_MS));
    const sizeBefore = this.state.content?.size ?? Infinity;
    if (awaitsCalm) await this.#workersAreFree();
    const time = { advanceMs, isSkipped: skipMs !== undefined, heldMs: Math.round(heldMs) };
    const stepping = this.ask("step", { ...time, awaitsCalm, waitFor });
    this.state = (await this.traffic.catchUp(stepping)) ?? BETWEEN_DOCUMENTS;
    this.nowMs += advanceMs;
    this.#quietMs = events === this.#eventsSeen ? this.#quietMs + ownMs : 0;
    this.#eventsSeen = events;
    if (awaitsCalm) this.#busyLooks = this.state.isBusy ? this.#busyLooks + 1 : 0;
    const isWorking = this.#busyLooks > 0 && this.#busyLooks < MOST_BUSY_LOOKS;
    // What has just appeared may set more going, as a row that comes into view does.
    this.#isCalm = awaitsCalm && !isWorking && (this.state.content?.size ?? 0) <= sizeBefore;
  }

  async #workersAreFree(): Promise<void> {
    const asking = this.page.workers().map((worker) => worker.evaluate("0").catch(ignore));
    if (asking.length > 0) await within(LONGEST_WORKER_WAIT_MS, Promise.all(asking));
  }
}
