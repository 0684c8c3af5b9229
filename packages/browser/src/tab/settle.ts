import { RenderError, type RenderJob } from "@crawl/engine/plugin";
import type { Snapshot } from "../page/agent.js";
import type { Driver } from "./driver.js";
import type { Traffic } from "./traffic.js";

// When is a page finished? These times are on the page's own clock, and cost next to nothing.

/** A page that makes no progress for this long has settled. Later timers are mostly time-outs and popups. */
const QUIET_MS = 3000;
/** The same, between two screens. It outlasts a scroll handler's debounce. */
const QUIET_IN_SCROLL_MS = 400;
/** Text that changes may be a countdown, but is a clock if it goes on for longer. */
const MOST_FOR_CHANGES_MS = 10_000;
/** A page that grows for longer is a live feed. */
const MOST_FOR_GROWTH_MS = 30_000;

// These are in real time, for what the page's clock does not drive: workers, frames, the site itself.

const QUIET_WITH_HELPERS_MS = 300;
const QUIET_WHILE_EMPTY_MS = 2000;
const MOST_WHILE_EMPTY_MS = 10_000;
/** A page with no timer, request or helper has nothing left that could bring `waitFor`. */
const HOPELESS_AFTER_MS = 3000;

/** The ways to wait for a page. None has a time limit of its own: the page's `timeout` ends them. */
export class Settling {
  #largest = 0;

  constructor(
    private readonly driver: Driver,
    private readonly traffic: Traffic,
    private readonly job: RenderJob,
  ) {}

  /** Until it has nothing more to show. A page that is still empty then gets more time. */
  async untilSettled(): Promise<Snapshot> {
    await this.#untilQuiet(QUIET_MS);
    if (this.driver.hasHelpers) await this.#whileHelpersWork();
    const snapshot = await this.#snapshot();
    if (!this.job.isShell(snapshot.html)) return snapshot;
    await this.#whileEmpty();
    return this.#snapshot();
  }

  async untilShown(waitFor: string): Promise<Snapshot> {
    const { driver, traffic } = this;
    const untilMs = driver.nowMs + MOST_FOR_CHANGES_MS;
    traffic.putOffPolls(false);
    driver.disturb();
    while (!traffic.isPolling && (await driver.hurry(untilMs, waitFor)))
      if (driver.state.matched) return driver.state.matched;

    for (let hopeAtMs = performance.now(); performance.now() < hopeAtMs + HOPELESS_AFTER_MS;) {
      await driver.tick(waitFor);
      const { matched, nextTimerMs } = driver.state;
      if (matched) return matched;
      const isBusy = !driver.isAtRest || traffic.longPoll || driver.hasHelpers;
      if (isBusy || (nextTimerMs ?? Infinity) < this.job.timeoutMs) hopeAtMs = performance.now();
    }
    throw new RenderError(
      "timeout",
      `The page has settled, and nothing matches ${JSON.stringify(waitFor)}.`,
    );
  }

  /** Runs the page in real time for as long as the work takes. */
  async during(work: Promise<unknown>): Promise<void> {
    const progress = { isDone: false };
    const working = work.finally(() => (progress.isDone = true));
    const ticking = async (): Promise<void> => {
      while (!progress.isDone) await this.driver.tick();
    };
    this.traffic.putOffPolls(false);
    await Promise.all([working, ticking()]);
  }

  /** A screen at a time, since what loads on coming into view must come into view. */
  async scroll(mostScreens: number): Promise<void> {
    const { driver } = this;
    for (let screens = 0; screens < mostScreens; screens++) {
      if (!(await driver.ask("scroll"))) {
        await this.#untilQuiet(QUIET_MS);
        if (!(await driver.ask("scroll"))) return;
      }
      await this.#untilQuiet(QUIET_IN_SCROLL_MS);
    }
  }

  async #untilQuiet(quietMs: number): Promise<void> {
    const { driver, traffic } = this;
    const startMs = driver.nowMs;
    let untilMs = startMs + quietMs;
    const extend = (mostMs: number): void => {
      untilMs = Math.max(untilMs, Math.min(driver.nowMs + quietMs, startMs + mostMs));
    };
    traffic.putOffPolls(true);
    driver.disturb();
    for (;;) {
      const [checksum, paths] = [driver.state.content?.checksum, traffic.paths.size];
      const wasWaiting = !traffic.isIdle;
      if (!(await driver.hurry(untilMs, undefined))) return;
      if (this.#hasGrown()) extend(MOST_FOR_GROWTH_MS);
      else if (driver.state.content?.checksum !== checksum) extend(MOST_FOR_CHANGES_MS);
      // A slow answer uses up time, after which the page still needs its share.
      else if (traffic.paths.size > paths || (wasWaiting && !traffic.isPolling))
        extend(MOST_FOR_GROWTH_MS);
    }
  }

  #hasGrown(): boolean {
    const size = this.driver.state.content?.size ?? 0;
    if (size <= this.#largest) return false;
    this.#largest = size;
    this.traffic.forgetRepeats();
    return true;
  }

  async #whileHelpersWork(): Promise<void> {
    const { driver, traffic } = this;
    const endMs = performance.now() + MOST_WHILE_EMPTY_MS;
    for (let untilMs = performance.now() + QUIET_WITH_HELPERS_MS; performance.now() < untilMs;) {
      const paths = traffic.paths.size;
      await driver.tick();
      if (!this.#hasGrown() && traffic.paths.size === paths) continue;
      await this.#untilQuiet(QUIET_MS);
      untilMs = Math.min(performance.now() + QUIET_WITH_HELPERS_MS, endMs);
    }
  }

  /** It may be waiting for a late timer, a very slow answer, or a poll to succeed. */
  async #whileEmpty(): Promise<void> {
    const { driver, traffic, job } = this;
    await this.#untilQuiet(MOST_FOR_CHANGES_MS);
    const endMs = driver.nowMs + Math.min(MOST_WHILE_EMPTY_MS, job.timeoutMs / 3);
    let [busyAtMs, checksum] = [performance.now(), NaN];
    traffic.putOffPolls(false);
    while (
      traffic.longPoll ||
      (driver.nowMs < endMs && performance.now() < busyAtMs + QUIET_WHILE_EMPTY_MS)
    ) {
      const hasChanged = driver.state.content?.checksum !== checksum;
      checksum = driver.state.content?.checksum ?? NaN;
      if (hasChanged && !job.isShell((await this.#snapshot()).html)) break;
      await driver.tick();
      if (!driver.isAtRest) busyAtMs = performance.now();
    }
    await this.#untilQuiet(QUIET_MS);
  }

  async #snapshot(): Promise<Snapshot> {
    for (;;) {
      const snapshot = await this.driver.ask("snapshot");
      if (snapshot) return snapshot;
      await this.#untilQuiet(QUIET_MS);
    }
  }
}
