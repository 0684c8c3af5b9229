import { redactUrl } from "@crawl/core/internal";
import { RenderError, type RenderJob } from "@crawl/engine/plugin";
import type { CDPSession, Page } from "playwright-core";
import type { PausedRequest } from "../chromium/protocol.js";
import type { Snapshot } from "../page/agent.js";
import { CookieSync } from "./cookie-sync.js";
import { Driver } from "./driver.js";
import { Interceptor } from "./interceptor.js";
import { Settling } from "./settle.js";
import { Stopwatch } from "./stopwatch.js";
import { Traffic } from "./traffic.js";

const DEADLINE_TICK_MS = 100;

export interface Rendered extends Snapshot {
  screenshot: Uint8Array | undefined;
}

export interface TabParts {
  page: Page;
  session: CDPSession;
  mainFrameId: string;
  /** Logs a message, once for each topic. */
  warnOnce(topic: string, message: string): void;
}

/** One page's time in a tab. */
export class Visit {
  readonly traffic: Traffic;
  readonly interceptor: Interceptor;

  readonly #ending = new AbortController();
  readonly #cookies: CookieSync;
  readonly #driver: Driver;
  /** What the page is yet to do, for the message of a time-out. */
  #awaited = "load";

  constructor(
    private readonly tab: TabParts,
    private readonly job: RenderJob,
  ) {
    const { page, session, mainFrameId } = tab;
    const traffic = (this.traffic = new Traffic(longPollMs(job)));
    const cookies = (this.#cookies = new CookieSync(session, job.cookies));
    const onRefused = (what: string): undefined => this.refused(what);
    this.interceptor = new Interceptor({ job, mainFrameId, traffic, cookies, onRefused });
    this.#driver = new Driver(page, session, traffic, this.#ending.signal);
  }

  /** Settles in time whatever the page does, since no call into a page is sure to return. */
  async run(): Promise<Rendered> {
    const { signal } = this.#ending;
    const deadline = this.#startDeadline();
    try {
      return await new Promise((resolve, reject) => {
        signal.addEventListener("abort", () => reject(signal.reason));
        this.#render().then(resolve, reject);
      });
    } finally {
      clearInterval(deadline);
      this.#ending.abort();
      this.traffic.abortAll();
    }
  }

  fail(error: unknown): void {
    this.#ending.abort(error);
  }

  onRequest(paused: PausedRequest, session: CDPSession): void {
    this.interceptor.answer(paused, session).catch((error) => this.fail(error));
  }

  refused(what: string): undefined {
    const message = `${redactUrl(this.job.url)} tried to use ${what}. That cannot pass the crawl's limits, so it fails in every page.`;
    this.tab.warnOnce(what, message);
  }

  async #render(): Promise<Rendered> {
    const { page, session } = this.tab;
    const { url, waitFor, act, scroll, screenshot } = this.job;
    const settling = new Settling(this.#driver, this.traffic, this.job);
    await this.#cookies.toTab(url);
    const { errorText } = await session.send("Page.navigate", { url });
    if (errorText)
      throw new RenderError("render", `The browser would not open the page: ${errorText}.`);

    this.#awaited = "settle. If it never does, give waitFor";
    if (screenshot || act || scroll) await settling.untilFilled();
    if (act) {
      this.#awaited = "get through render.act";
      await settling.during(Promise.resolve(act(page)));
      await settling.untilSettled();
    }
    if (scroll) {
      this.#awaited = "come to its end. To scroll less, give scroll a number of screens";
      await settling.scroll(scroll === true ? Infinity : scroll);
    }
    if (screenshot) await this.#driver.ask("loadLazyImages");
    if (screenshot && waitFor) await settling.untilSettled();
    if (waitFor) this.#awaited = `show ${JSON.stringify(waitFor)}`;
    const snapshot = await (waitFor ? settling.untilShown(waitFor) : this.#untilWhole(settling));
    if (!/^https?:/.test(snapshot.url))
      throw new RenderError(
        "render",
        `The page went on to ${snapshot.url.slice(0, 100)}, which is not an http(s) URL.`,
      );

    if (!waitFor) this.#warnOfLongPoll();
    await this.#cookies.toJar();
    return {
      ...snapshot,
      screenshot: screenshot ? await page.screenshot({ fullPage: true }) : undefined,
    };
  }

  async #untilWhole(settling: Settling): Promise<Snapshot> {
    return settling.afterSlowTimers(await settling.untilFilled(), () => this.interceptor.stay());
  }

  #startDeadline(): NodeJS.Timeout {
    const stopwatch = new Stopwatch(this.traffic);
    let spentMs = 0;
    return setInterval(() => {
      // A tick that comes late was kept by our own process, and not by the page.
      spentMs += Math.min(stopwatch.lap().ownMs, DEADLINE_TICK_MS);
      if (spentMs >= this.job.timeoutMs) this.fail(this.#timeOut());
    }, DEADLINE_TICK_MS);
  }

  /** A slow site or a busy machine may do better next time. A page that was idle will not. */
  #timeOut(): RenderError {
    const { isStuck } = this.#driver;
    const { isIdle, isPolling, longPoll } = this.traffic;
    const isSlow = isStuck || longPoll || !(isIdle || isPolling);
    const problem = isStuck ? "A script kept the page busy" : `The page did not ${this.#awaited}`;
    const message = `Timed out after ${this.job.timeoutMs / 1000} s. ${problem}.`;
    return new RenderError("timeout", message, isSlow ? "later" : "never");
  }

  #warnOfLongPoll(): void {
    const { longPoll } = this.traffic;
    if (!longPoll) return;
    const { origin, pathname } = new URL(longPoll.url);
    this.tab.warnOnce(
      `long poll ${origin}`,
      `${redactUrl(this.job.url)} was taken with no answer from ${origin}${pathname}, which seems to be a long poll. ` +
        "With waitFor, pages are taken sooner. If that answer is needed, raise timeout.",
    );
  }
}

/** An answer that takes longer is taken for a long poll's. The page must still have time to settle. */
function longPollMs({ timeoutMs }: RenderJob): number {
  return Math.min(Math.max(10_000, timeoutMs / 3), timeoutMs * 0.75);
}
