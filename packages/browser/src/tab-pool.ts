import { SetupError } from "@crawl/core";
import { messageOf } from "@crawl/core/internal";
import { type OpenRenderer, RenderError, type RenderJob, Stopped } from "@crawl/engine/plugin";
import { Chromium } from "./chromium/chromium.js";
import { Tab } from "./tab/tab.js";
import type { Rendered } from "./tab/visit.js";
import { ignore, within } from "./within.js";

const OPENS_WITHIN_MS = 60_000;
const MOST_WARNINGS = 100;

/** Gives each page a tab, in a browser that is replaced when it dies. The engine caps how many are open. */
export class TabPool {
  /** The oldest first. Each is still being cleared of its last page until its promise resolves. */
  readonly #idle: { tab: Tab; isCleared: Promise<boolean> }[] = [];
  readonly #warnedOf = new Set<string>();
  #launching: Promise<Chromium> | undefined;
  #isClosed = false;

  constructor(private readonly options: Parameters<OpenRenderer>[0]) {}

  async render(job: RenderJob): Promise<Rendered> {
    const chromium = await this.#chromium().catch((error) => {
      throw error instanceof SetupError ? error : inOurWords(error);
    });
    try {
      return await this.#renderIn(await this.#take(chromium, job.identity), job);
    } catch (error) {
      if (this.#isClosed) throw new Stopped();
      if (await chromium.isAlive()) throw inOurWords(error);
      throw new RenderError("render", "The browser died while it had this page open.", "resend");
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    const chromium = await this.#launching?.catch(ignore);
    await chromium?.close();
  }

  async #renderIn(tab: Tab, job: RenderJob): Promise<Rendered> {
    const rendered = await tab.render(job).catch((error) => {
      void tab.close();
      throw error;
    });
    if (tab.isSpent) await tab.close();
    else this.#idle.push({ tab, isCleared: tab.clear() });
    return rendered;
  }

  /** A tab of another identity is closed to make room, so there are never more than were open at once. */
  async #take(chromium: Chromium, identity: string): Promise<Tab> {
    const at = this.#idle.findIndex(({ tab }) => tab.identity === identity);
    const [idle] = this.#idle.splice(Math.max(at, 0), 1);
    if (idle && at >= 0 && (await idle.isCleared) && !idle.tab.isSpent) return idle.tab;
    await idle?.tab.close();

    const { userAgent } = this.options;
    const opening = Tab.open(chromium, { userAgent, identity, warnOnce: this.#warnOnce });
    const tab = await within(OPENS_WITHIN_MS, opening);
    if (!tab) throw new RenderError("render", "The browser did not open a tab.", "later");
    return tab;
  }

  async #chromium(): Promise<Chromium> {
    if (this.#isClosed) throw new Stopped();
    const launching = (this.#launching ??= Chromium.launch());
    const chromium = await launching.catch((error) => {
      if (this.#launching === launching) this.#launching = undefined;
      throw error;
    });
    if (!chromium.isGone) return chromium;
    if (this.#launching === launching && !this.#isClosed) {
      this.options.warn("The browser has died. Starting another.");
      this.#launching = chromium.close().then(() => Chromium.launch());
    }
    return this.#chromium();
  }

  readonly #warnOnce = (topic: string, message: string): void => {
    if (this.#warnedOf.has(topic) || this.#warnedOf.size >= MOST_WARNINGS) return;
    this.#warnedOf.add(topic);
    this.options.warn(message);
  };
}

/** An error of Playwright's costs the page, and must not end the crawl. */
function inOurWords(error: unknown): unknown {
  if (error instanceof Stopped || (error instanceof Error && "kind" in error)) return error;
  return new RenderError(
    "render",
    `The browser failed: ${messageOf(error).split("\n", 1)[0]}`,
    "later",
  );
}
