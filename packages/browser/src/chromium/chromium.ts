import { join } from "node:path";
import { SetupError } from "@crawl/core";
import { messageOf } from "@crawl/core/internal";
import { type Browser, type CDPSession, chromium } from "playwright-core";
import { ignore, within } from "../within.js";
import { findBrowser } from "./find-browser.js";
import { guardMemory } from "./memory-guard.js";
import { makeProfile, removeProfile } from "./profile.js";
import type { PausedRequest } from "./protocol.js";
import { NOT_PLAYWRIGHTS, SWITCHES } from "./switches.js";

/** A browser that takes longer over a trifle has hung. */
const ANSWERS_WITHIN_MS = 10_000;

/** Takes a request that was made outside a tab's own frames: by a popup or a shared worker. */
export type StrayHandler = (paused: PausedRequest, session: CDPSession, targetType: string) => void;

/** One running browser. It ends by itself when our end of its pipe closes, even after `kill -9`. */
export class Chromium {
  /** By the id of a tab's browser context. */
  readonly strayHandlers = new Map<string, StrayHandler>();

  readonly #stopGuard: () => void;
  #closing: Promise<void> | undefined;

  static async launch(): Promise<Chromium> {
    const executablePath = findBrowser();
    const profile = await makeProfile();
    const context = await chromium
      .launchPersistentContext(profile, {
        executablePath,
        args: SWITCHES,
        ignoreDefaultArgs: NOT_PLAYWRIGHTS,
        artifactsDir: join(profile, "artifacts"),
        // Chromium refuses to start its sandbox as root.
        chromiumSandbox: process.getuid?.() !== 0,
        // Signals are the crawl's to handle.
        handleSIGINT: false,
        handleSIGTERM: false,
        handleSIGHUP: false,
        timeout: 60_000,
      })
      .catch(async (cause) => {
        await removeProfile(profile);
        throw launchError(executablePath, cause);
      });
    const browser = context.browser()!;
    const session = await browser.newBrowserCDPSession();
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    const { id: pid } = processInfo.find(({ type }) => type === "browser")!;
    const launched = new Chromium(browser, session, pid, profile);
    await session.send("Fetch.enable");
    await context.pages()[0]?.close();
    return launched;
  }

  private constructor(
    readonly browser: Browser,
    private readonly session: CDPSession,
    private readonly pid: number,
    private readonly profile: string,
  ) {
    this.#stopGuard = guardMemory(session);
    session.on("Fetch.requestPaused", (paused) => void this.#onStray(paused).catch(ignore));
  }

  get isGone(): boolean {
    return this.#closing !== undefined || !this.browser.isConnected();
  }

  /** Whether it still answers. One that does not is ended. */
  async isAlive(): Promise<boolean> {
    const asking = this.session.send("Browser.getVersion").catch(ignore);
    if (!this.isGone && (await within(ANSWERS_WITHIN_MS, asking))) return true;
    this.#kill();
    await this.close();
    return false;
  }

  close(): Promise<void> {
    return (this.#closing ??= this.#close());
  }

  async #close(): Promise<void> {
    this.#stopGuard();
    const closing = this.browser.close().catch(ignore);
    await within(ANSWERS_WITHIN_MS / 4, closing);
    this.#kill();
    await within(ANSWERS_WITHIN_MS / 4, closing);
    await removeProfile(this.profile);
  }

  /** Its other processes follow it. */
  #kill(): void {
    try {
      if (this.browser.isConnected()) process.kill(this.pid, "SIGKILL");
    } catch {
      // It has just ended.
    }
  }

  async #onStray(paused: PausedRequest): Promise<void> {
    const { session } = this;
    const { requestId, frameId: targetId } = paused;
    const found = await session.send("Target.getTargetInfo", { targetId }).catch(ignore);
    const handle = this.strayHandlers.get(found?.targetInfo.browserContextId ?? "");
    if (handle) handle(paused, session, found!.targetInfo.type);
    else await session.send("Fetch.failRequest", { requestId, errorReason: "BlockedByClient" });
  }
}

function launchError(path: string, cause: unknown): SetupError {
  const log = messageOf(cause);
  if (/sandboxing failed|No usable sandbox|SUID sandbox/i.test(log))
    return new SetupError(
      `${path} cannot start its sandbox here. Allow unprivileged user namespaces, or install its helper (on Debian: apt-get install chromium-sandbox).`,
      { cause },
    );
  const said = /\[err\] (.+)/.exec(log)?.[1];
  return new SetupError(
    `${path} did not start as a browser${said ? `: ${said}` : ""}. Set CRAWL_BROWSER to the path of a working Chromium or Chrome.`,
    { cause },
  );
}
