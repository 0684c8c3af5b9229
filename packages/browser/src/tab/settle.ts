import { RenderError, type RenderJob } from "@crawl/engine/plugin";
import type { Snapshot } from "../page/agent.js";
import type { Driver } from "./driver.js";
import type { Traffic } from "./traffic.js";

// These times are on the page's own clock, and mostly skipped.

/** A page that makes no progress for this long has settled. */
const QUIET_MS = 3000;
/** A timer that is set for longer is a time-out or a refresh, and is not waited for. */
const LONGEST_TIMER_MS = 15_000;
/** The same, between two screens. It outlasts a scroll handler's debounce. */
const QUIET_IN_SCROLL_MS = 400;
/** Text that changes may be a countdown, but is a clock if it goes on for longer. */
const MOST_FOR_CHANGES_MS = 10_000;
/** A page that grows for longer is a live feed. */
const MOST_FOR_GROWTH_MS = 30_000;

// These pass in real time, for what we do not drive: workers, frames and the site itself.

const QUIET_WITH_HELPERS_MS = 300;
const QUIET_WHILE_EMPTY_MS = 2000;
const MOST_REAL_MS = 10_000;
/** A page with no timer, request or helper has nothing left that could bring `waitFor`. */
const HOPELESS_AFTER_MS = 3000;

/** The ways to wait for a page. If one goes on and on, the page's `timeout` ends it. */
export class Settling {
  #largest = 0;

  constructor(
    private readonly driver: Driver,
    private readonly traffic: Traffic,
    private readonly job: RenderJob,
  ) {}

  /** Until it has nothing more to show. A page that is still empty then gets more time. */
  async untilFilled(): Promise<Snapshot> {
    await this.untilSettled();
    const snapshot = await this.#snapshot();
    if (!this.job.isShell(snapshot.html)) return snapshot;
    if (!this.traffic.isPolling) await this.#untilQuiet(MOST_FOR_CHANGES_MS);
    await this.#whileEmpty();
    await this.untilSettled();
    return this.#snapshot();
  }

  /**
   * Lets a settled page's slow timers fire. They may bring content, or take it away, as a paywall or
   * the end of a session does. Then the page counts as it was.
   */
  async afterSlowTimers(settled: Snapshot, onBegin: () => void): Promise<Snapshot> {
    const { driver, traffic } = this;
    // Its time is real, so the wait would be too.
    if (traffic.isPolling) return settled;
    const leftMs = await driver.ask("lastTimerMs", QUIET_MS, LONGEST_TIMER_MS);
    if (!leftMs) return settled;
    onBegin();
    const shownBefore = (await driver.ask("shownLength")) ?? 0;
    await this.#untilQuiet(leftMs);
    const later = await this.#snapshot();
    const shown = (await driver.ask("shownLength")) ?? 0;
    return later.url === settled.url && shown >= shownBefore / 2 ? later : settled;
  }

  async untilSettled(): Promise<void> {
    await this.#untilQuiet(QUIET_MS);
    if (this.driver.hasHelpers) await this.#whileHelpersWork();
  }

  async untilShown(waitFor: string): Promise<Snapshot> {
    const { driver, traffic, job } = this;
    const untilMs = driver.nowMs + MOST_FOR_CHANGES_MS;
    driver.disturb();
    while (await driver.hurry(untilMs, waitFor))
      if (driver.state.matched) return driver.state.matched;

    for (let busyAtMs = driver.nowMs; driver.nowMs < busyAtMs + HOPELESS_AFTER_MS;) {
      await driver.tick(waitFor);
      const { matched, nextTimerMs = Infinity } = driver.state;
      if (matched) return matched;
      const isWaiting = !driver.isAtRest || traffic.longPoll || traffic.hasPutOff;
      if (isWaiting || driver.hasHelpers || nextTimerMs < job.timeoutMs) busyAtMs = driver.nowMs;
    }
    const message = `The page has settled, and nothing matches ${JSON.stringify(waitFor)}.`;
    throw new RenderError("timeout", message);
  }

  /** Runs the page in real time for as long as the work takes. */
  async during(work: Promise<unknown>): Promise<void> {
    const progress = { isDone: false };
    const ticking = async (): Promise<void> => {
      while (!progress.isDone) await this.driver.tick();
    };
    await Promise.all([work.finally(() => (progress.isDone = true)), ticking()]);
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

  /** Until the page has gone this long without progress. */
  async #untilQuiet(quietMs: number): Promise<void> {
    const { driver, traffic } = this;
    let [startMs, untilMs] = [driver.nowMs, driver.nowMs + quietMs];
    const progress = (mostMs: number): void => {
      const moreMs = Math.min(quietMs, QUIET_MS);
      untilMs = Math.max(untilMs, Math.min(driver.nowMs + moreMs, startMs + mostMs));
    };
    driver.disturb();
    for (;;) {
      const { awaitsNews, isPolling } = traffic;
      const [beforeMs, signs] = [driver.nowMs, this.#signsOfChange()];
      if (!(await driver.hurry(untilMs))) return;
      // A wait for the site is no quiet.
      const waitedMs = awaitsNews ? driver.nowMs - beforeMs : 0;
      [startMs, untilMs] = [startMs + waitedMs, untilMs + waitedMs];
      if (this.#hasGrown()) progress(MOST_FOR_GROWTH_MS);
      // Once it polls, time is real, and a page that only polls and ticks must not use that up.
      else if (!isPolling && this.#signsOfChange() !== signs) progress(MOST_FOR_CHANGES_MS);
    }
  }

  #signsOfChange(): string {
    const { answers, isPolling } = this.traffic;
    return `${this.driver.state.content?.checksum} ${answers.size} ${isPolling}`;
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
    const endMs = driver.nowMs + MOST_REAL_MS;
    for (let untilMs = driver.nowMs + QUIET_WITH_HELPERS_MS; driver.nowMs < untilMs;) {
      const answers = traffic.answers.size;
      await driver.tick();
      if (!this.#hasGrown() && !traffic.awaitsNews && traffic.answers.size === answers) continue;
      await this.#untilQuiet(QUIET_MS);
      untilMs = Math.min(driver.nowMs + QUIET_WITH_HELPERS_MS, endMs);
    }
  }

  /** It may be waiting for a very slow answer, or for a poll to succeed. */
  async #whileEmpty(): Promise<void> {
    const { driver, traffic, job } = this;
    const endMs = driver.nowMs + Math.min(MOST_REAL_MS, job.timeoutMs / 3);
    let untilMs = Math.min(driver.nowMs + QUIET_WHILE_EMPTY_MS, endMs);
    for (let checksum: number | undefined; traffic.longPoll || driver.nowMs < untilMs;) {
      const hasChanged = checksum === undefined || driver.state.content?.checksum !== checksum;
      checksum = driver.state.content?.checksum;
      if (hasChanged && !job.isShell((await this.#snapshot()).html)) return;
      await driver.tick();
      if (!driver.isAtRest) untilMs = Math.min(driver.nowMs + QUIET_WHILE_EMPTY_MS, endMs);
    }
  }

  async #snapshot(): Promise<Snapshot> {
    for (;;) {
      const snapshot = await this.driver.ask("snapshot");
      if (snapshot) return snapshot;
      await this.#untilQuiet(QUIET_MS);
    }
  }
}
