import { setTimeout as sleep } from "node:timers/promises";
import { RenderError } from "@crawl/engine/plugin";
import type { CDPSession, Page } from "playwright-core";
import { AGENT, type Agent, type PageState, type Step } from "../page/agent.js";
import { ignore, within } from "../within.js";
import type { Traffic } from "./traffic.js";

/** How often the page's clock is moved on while it runs in real time. */
const TICK_MS = 50;
/** No deadline for a request is this short, so this much can be skipped without looking for one. */
const SAFE_SKIP_MS = 100;
const ANSWERS_WITHIN_MS = 1500;
/** A worker that computes for longer is taken to do so for ever. */
const LONGEST_WORKER_WAIT_MS = 5000;

/** Moves a page's clock: not at all while we hold a request back, and by leaps when only timers are left. */
export class Driver {
  /** The time on the page's clock. */
  nowMs = 0;
  state: PageState = { isLoaded: false, nextTimerMs: undefined };
  /** In the last step the page ran out of work, and began no request. */
  isCalm = false;

  #steppedAtMs = performance.now();
  #eventsSeen = -1;
  #askedAtMs: number | undefined;

  constructor(
    private readonly page: Page,
    private readonly session: CDPSession,
    private readonly traffic: Traffic,
    private readonly signal: AbortSignal,
  ) {}

  /** It has workers or frames, whose clocks we do not hold. */
  get hasHelpers(): boolean {
    return this.page.workers().length > 0 || this.page.frames().length > 1;
  }

  /** The page's scripts have kept it from answering us. */
  get isUnanswered(): boolean {
    return performance.now() - (this.#askedAtMs ?? Infinity) > ANSWERS_WITHIN_MS;
  }

  /** Whether the page has nothing to wait for but its timers. */
  get isAtRest(): boolean {
    const { traffic, state } = this;
    const isLoaded = state.isLoaded || traffic.longPoll !== undefined;
    return isLoaded && traffic.isIdle && traffic.events === this.#eventsSeen;
  }

  /** One step towards this time on the page's clock. Gives `false` if it is calm and nothing is due by then. */
  async hurry(untilMs: number, waitFor: string | undefined): Promise<boolean> {
    const { nextTimerMs = Infinity } = this.state;
    const isDue = this.nowMs + nextTimerMs <= untilMs;
    if (!this.isAtRest) {
      await this.traffic.idleWithin(TICK_MS);
      await this.#step(this.#elapsedMs(), false, this.traffic.isIdle, waitFor);
    } else if (isDue && nextTimerMs <= SAFE_SKIP_MS)
      await this.#step(SAFE_SKIP_MS, true, false, waitFor);
    else if (!this.isCalm) await this.#step(0, false, true, waitFor);
    else if (isDue) await this.#step(nextTimerMs, true, false, waitFor);
    else return false;
    return true;
  }

  /** One step in real time. */
  async tick(waitFor?: string): Promise<void> {
    await sleep(TICK_MS);
    await this.#step(this.#elapsedMs(), false, false, waitFor);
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
    const problem = thrown.includes("valid selector")
      ? "render.waitFor is not CSS"
      : "The page cannot be read";
    throw new RenderError("render", `${problem}: ${thrown.slice(0, 300)}`);
  }

  #elapsedMs(): number {
    // A step that comes late must not run a deadline down at one stroke.
    const elapsedMs = Math.min(performance.now() - this.#steppedAtMs, SAFE_SKIP_MS);
    return this.traffic.isHeld ? 0 : Math.round(elapsedMs);
  }

  async #step(
    advanceMs: number,
    isSkipped: boolean,
    awaitsCalm: boolean,
    waitFor: string | undefined,
  ): Promise<void> {
    const { events } = this.traffic;
    const before = this.state.content;
    this.#steppedAtMs = performance.now();
    if (awaitsCalm) await this.#workersAreFree();
    const step: Step = { advanceMs, isSkipped, awaitsCalm, waitFor };
    const state = await this.ask("step", step);
    this.state = state ?? { isLoaded: false, nextTimerMs: undefined };
    this.nowMs += advanceMs;
    this.#eventsSeen = events;
    // What has just appeared may set more going, as a row that comes into view does.
    const hasGrown = (state?.content?.size ?? 0) > (before?.size ?? Infinity);
    this.isCalm = awaitsCalm && !hasGrown;
  }

  async #workersAreFree(): Promise<void> {
    const asking = this.page.workers().map((worker) => worker.evaluate("0").catch(ignore));
    if (asking.length > 0) await within(LONGEST_WORKER_WAIT_MS, Promise.all(asking));
  }
}
