import { RenderError, type RenderJob } from "@crawl/engine/plugin";
import type { BrowserContext } from "playwright-core";
import type { Chromium } from "../chromium/chromium.js";
import { AGENT_SOURCE } from "../page/agent.js";
import { ignore, within } from "../within.js";
import { type Rendered, type TabParts, Visit } from "./visit.js";

/** What a tab's process leaks is freed only with it. A new tab costs about as much as five pages. */
const PAGES_PER_TAB = 120;
/** Left to itself, V8 keeps the garbage of old pages: 2 MB for each small one. */
const PAGES_PER_COLLECTION = 15;
/** A page may loop as it is left. */
const CLEARED_WITHIN_MS = 5000;

export interface TabOptions extends Pick<TabParts, "warnOnce"> {
  userAgent: string;
  identity: string;
}

/** A tab that renders one page after another. It has a browser context to itself, so tabs share nothing. */
export class Tab {
  #visit: Visit | undefined;
  #pagesLeft = PAGES_PER_TAB;
  /** Where the last page may have stored something. */
  #origins = new Set<string>();

  static async open(chromium: Chromium, options: TabOptions): Promise<Tab> {
    const { userAgent, identity, warnOnce } = options;
    const context = await chromium.browser.newContext({
      userAgent,
      serviceWorkers: "block",
      acceptDownloads: false,
    });
    // Playwright's own time-outs would count the time that our limits take.
    context.setDefaultTimeout(0);
    const page = await context.newPage();
    const session = await context.newCDPSession(page);
    const { targetInfo } = await session.send("Target.getTargetInfo");
    const parts = { page, session, mainFrameId: targetInfo.targetId, warnOnce };
    const tab = new Tab(chromium, identity, context, targetInfo.browserContextId!, parts);
    await Promise.all([
      session.send("Fetch.enable"),
      session.send("Page.enable"),
      session.send("Network.enable", { maxTotalBufferSize: 0, maxResourceBufferSize: 0 }),
      page.addInitScript(AGENT_SOURCE),
    ]);
    return tab;
  }

  private constructor(
    readonly chromium: Chromium,
    readonly identity: string,
    private readonly context: BrowserContext,
    private readonly contextId: string,
    private readonly parts: TabParts,
  ) {
    const { page, session } = parts;
    // Between two pages, a request stays paused until its document is gone.
    session.on("Fetch.requestPaused", (paused) => this.#visit?.onRequest(paused, session));
    session.on("Network.requestWillBeSent", (sent) =>
      this.#visit?.traffic.announced(sent.requestId),
    );
    for (const event of ["Network.responseReceived", "Network.dataReceived"] as const)
      session.on(event, ({ requestId }) => this.#visit?.traffic.heard(requestId));
    for (const event of ["Network.loadingFinished", "Network.loadingFailed"] as const)
      session.on(event, ({ requestId }) => this.#visit?.traffic.ended(requestId));
    session.on("Network.webSocketCreated", () => this.#visit?.refused("a WebSocket"));
    session.on("Network.webTransportCreated", () => this.#visit?.refused("WebTransport"));
    session.on("Page.windowOpen", () => this.#visit?.refused("a popup"));

    chromium.strayHandlers.set(contextId, (paused, browserSession, targetType) => {
      this.#pagesLeft = 0; // Whoever made it may outlive the page.
      // A click in `act` gets past the popup blocker. That popup waits until the tab is closed.
      if (targetType !== "page") this.#visit?.onRequest(paused, browserSession);
    });
    page.on("crash", () => this.#onGone("The page crashed its tab, or used too much memory."));
    page.on("close", () => this.#onGone("The page's tab was closed."));
  }

  get isSpent(): boolean {
    return this.#pagesLeft <= 0 || this.chromium.isGone;
  }

  /** Afterwards the tab must be cleared or closed. */
  async render(job: RenderJob): Promise<Rendered> {
    // `act` may leave listeners, routes or a new viewport behind.
    this.#pagesLeft = job.act ? 0 : this.#pagesLeft - 1;
    const visit = (this.#visit = new Visit(this.parts, job));
    try {
      return await visit.run();
    } finally {
      this.#origins = visit.interceptor.origins;
      this.#visit = undefined;
    }
  }

  /** Removes all that the last page left. Tells whether the tab can be used again. */
  async clear(): Promise<boolean> {
    const clearing = this.#clear().then(() => true, ignore);
    return (await within(CLEARED_WITHIN_MS, clearing)) === true && !this.isSpent;
  }

  async close(): Promise<void> {
    this.chromium.strayHandlers.delete(this.contextId);
    await within(CLEARED_WITHIN_MS, this.context.close().catch(ignore));
  }

  async #clear(): Promise<void> {
    const { session } = this.parts;
    // First, so that what the page stores as it is left goes too.
    await session.send("Page.navigate", { url: "about:blank" });
    await session.send("Runtime.evaluate", { expression: 'window.name = ""' });
    await Promise.all([
      this.#pagesLeft % PAGES_PER_COLLECTION === 0 && session.send("HeapProfiler.collectGarbage"),
      session.send("Page.resetNavigationHistory"),
      session.send("Network.clearBrowserCookies"),
      ...[...this.#origins].map((origin) =>
        session.send("Storage.clearDataForOrigin", { origin, storageTypes: "all" }),
      ),
    ]);
  }

  #onGone(message: string): void {
    this.#pagesLeft = 0;
    this.#visit?.fail(new RenderError("render", message, "later"));
  }
}
