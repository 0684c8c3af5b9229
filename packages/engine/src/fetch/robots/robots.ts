import type { RequestRecord } from "@crawl/core/internal";
import { requestOf } from "@crawl/core/internal";
import type { Context } from "../../context/context.js";
import type { Downloader } from "../downloader.js";
import { DownloadError } from "../errors.js";
import type { Outages } from "../outages.js";
import { judgeRedirect } from "../verdict.js";
import type { Origin } from "../../scheduler/domain.js";
import type { Turn } from "../../scheduler/scheduler.js";
import { parseRobots, type RobotsRules } from "./rules/parse.js";

const FRESH_FOR_MS = 86_400_000;
/** How long old rules serve on when a refresh fails. */
const STALE_FOR_MS = 600_000;
/** RFC 9309 asks for at least 500 KiB and five redirects. */
const MOST_BYTES = 1024 * 1024;
const MOST_REDIRECTS = 10;
const LONGEST_TIMEOUT_MS = 10_000;
const NO_FILE = new Uint8Array();

export interface RobotsFile {
  readonly body: Uint8Array;
  readonly freshUntilMs: number;
}

/** Keeps robots.txt files beyond this process. */
export interface RobotsMemory {
  /** Nothing, unless it is still fresh. */
  recall(origin: Origin): Promise<RobotsFile | undefined>;
  note(origin: Origin, file: RobotsFile): void;
}

/** Each origin's robots.txt: fetched once, through the gate, and refreshed daily. */
export class Robots {
  readonly #context: Context;
  readonly #downloader: Downloader;
  readonly #outages: Outages;
  readonly #memory: RobotsMemory | undefined;
  readonly #known = new WeakMap<Origin, { rules: RobotsRules; freshUntilMs: number }>();
  readonly #loading = new Map<Origin, Promise<void>>();

  constructor(context: Context, downloader: Downloader, outages: Outages, memory?: RobotsMemory) {
    this.#context = context;
    this.#downloader = downloader;
    this.#outages = outages;
    this.#memory = memory;
  }

  needsLoading(origin: Origin): boolean {
    const { settings, clock } = this.#context;
    return settings.obeyRobots && clock.now() >= (this.#known.get(origin)?.freshUntilMs ?? 0);
  }

  allows(origin: Origin, url: string): boolean {
    return this.#known.get(origin)?.rules.allows(url) ?? true;
  }

  /**
   * Fetches the rules by the route that `request` would take. Throws a `DownloadError` about that
   * request if they are unreachable, for then everything counts as disallowed.
   */
  async load(origin: Origin, request: RequestRecord, turn?: Turn): Promise<void> {
    let loading = this.#loading.get(origin);
    if (loading) turn?.end();
    else {
      loading = this.#refresh(origin, request, turn).finally(() => this.#loading.delete(origin));
      this.#loading.set(origin, loading);
    }
    try {
      await loading;
    } catch (error) {
      if (!(error instanceof DownloadError)) throw error;
      const { kind, message, mayPass, cause } = error;
      throw new DownloadError(kind, message, {
        request: requestOf(request),
        cause,
        mayPass,
        wasSent: false,
      });
    }
  }

  async #refresh(origin: Origin, request: RequestRecord, turn?: Turn): Promise<void> {
    const { clock, settings, scheduler } = this.#context;
    const startedAtMs = clock.now();
    try {
      const { body, freshUntilMs } = await this.#obtain(origin, request, turn);
      const rules = parseRobots(body, settings.headers["user-agent"] ?? settings.userAgent);
      if (!this.#known.has(origin)) this.#outages.succeeded(origin, undefined);
      this.#known.set(origin, { rules, freshUntilMs });
      if (rules.delayMs > 0)
        (origin.domain.robotsDelaysMs ??= new Map()).set(origin.name, rules.delayMs);
      else origin.domain.robotsDelaysMs?.delete(origin.name);
      scheduler.change(origin.domain, () =>
        origin.domain.throttles.setRobotsDelay(origin.name, rules.delayMs),
      );
    } catch (error) {
      if (!(error instanceof DownloadError)) throw error;
      const old = this.#known.get(origin);
      if (old) return void (old.freshUntilMs = clock.now() + STALE_FOR_MS);
      const { kind, message, mayPass } = error;
      if (mayPass)
        this.#outages.failed(
          origin,
          error.request.url,
          { kind, message, isHostWide: true },
          startedAtMs,
        );
      throw error;
    }
  }

  async #obtain(origin: Origin, request: RequestRecord, turn?: Turn): Promise<RobotsFile> {
    const remembered = this.#memory && (await this.#memory.recall(origin));
    if (remembered) return remembered;
    const body = await this.#download(origin, request, turn);
    const file = { body, freshUntilMs: this.#context.clock.now() + FRESH_FOR_MS };
    this.#memory?.note(origin, file);
    return file;
  }

  /** The file, or an empty one if it is unavailable, which allows everything. */
  async #download(
    origin: Origin,
    { proxy, publicOnly, homeOrigin }: RequestRecord,
    turn?: Turn,
  ): Promise<Uint8Array> {
    let record: RequestRecord = {
      url: `${origin.name}/robots.txt`,
      timeoutMs: Math.min(this.#context.settings.timeoutMs, LONGEST_TIMEOUT_MS),
      maxResponseSize: MOST_BYTES,
      acceptTypes: [],
      proxy,
      publicOnly,
      homeOrigin,
    };
    for (;;) {
      const download = await this.#downloader
        .send(record, { turn, purpose: "robots" })
        .catch(unlessUnreadable);
      if (!download) return NO_FILE;
      const { status, body, request } = download.response;
      if (status >= 500 || download.refusal) {
        const message = `Its robots.txt is unreachable: the server answered ${status}.`;
        throw new DownloadError("status", message, { request, mayPass: true, wasSent: true });
      }
      if (status < 300) return body;
      const redirect = judgeRedirect(record, download, { maxRedirects: MOST_REDIRECTS });
      if (redirect?.type !== "redirect") return NO_FILE;
      record = redirect.next;
    }
  }
}

/** A file that is there but will never be readable must not close the whole site for ever. */
function unlessUnreadable(error: unknown): undefined {
  const isUnreadable =
    error instanceof DownloadError &&
    !error.mayPass &&
    ["protocol", "tooLarge"].includes(error.kind);
  if (!isUnreadable) throw error;
}
