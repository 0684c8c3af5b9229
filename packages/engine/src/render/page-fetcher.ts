import { RequestError, type Response } from "@crawl/core";
import type { RequestRecord } from "@crawl/core/internal";
import { LRUCache } from "lru-cache";
import type { Call, Download, Fetch } from "../fetch/call.js";
import { SkipError } from "../fetch/errors.js";
import { errorOf } from "../fetch/outcome.js";
import {
  faultOfError,
  faultOfResponse,
  nextAttempt,
  retryAdvice,
  type RetryParts,
  type TransientFault,
} from "../fetch/retries.js";
import { alarm } from "../lib/alarms.js";
import { deferred } from "../lib/deferred.js";
import type { Uses } from "../store/run-parts.js";
import { AssetCache } from "./asset-cache.js";
import { HostPausedError, PausedHosts } from "./paused-hosts.js";

export type FetcherParts = RetryParts & Uses<"alarms" | "scheduler">;

/** What a page's request is to the page. */
export interface Standing {
  /** The page may be able to do without it. */
  readonly isOptional: boolean;
  /** It is optional, and its host shares neither a site nor limits with the page. */
  readonly isThirdParty: boolean;
}

/** As long as a host is given up for any other request. */
const GIVEN_UP_FOR_MS = 60_000;
const MOST_REMEMBERED = 1000;

/** Sends the requests of all rendered pages. It retries them, and leaves redirects to the browser. */
export class PageFetcher {
  readonly #assets: AssetCache;
  /** Made on first use, since it watches every answer of the crawl. */
  #pausedHosts: PausedHosts | undefined;
  /** By origin: until when its requests are not retried. */
  readonly #givenUp = new LRUCache<string, number>({ max: MOST_REMEMBERED });
  readonly #warnedOf = new LRUCache<string, true>({ max: MOST_REMEMBERED });

  constructor(
    private readonly parts: FetcherParts,
    private readonly chain: Fetch,
  ) {
    this.#assets = new AssetCache(parts.clock);
  }

  /** Throws a `RequestError` if it fails for good. */
  async fetch(call: Call, { isOptional, isThirdParty }: Standing): Promise<Download> {
    const { clock } = this.parts;
    const { name } = call.origin;
    const send = isThirdParty ? this.#toThirdParty : this.chain;
    // Or a dead tracker would cost every page the whole round of retries.
    if (isOptional && clock.now() < (this.#givenUp.get(name) ?? 0))
      return this.#withRetries({ ...call, request: { ...call.request, retry: false } }, send);
    return this.#withRetries(call, send, () =>
      this.#givenUp.set(name, clock.now() + GIVEN_UP_FOR_MS),
    );
  }

  /** The same, for a script or a style, which pages share if they are the same to its site. */
  fetchAsset(call: Call, standing: Standing): Promise<Response> {
    const { url, cookieJar, publicOnly, headers } = call.request;
    const variant = [url, cookieJar, publicOnly, headers?.origin, headers?.range];
    // Other sites' pages must not wait for the fetch of a page that sits its own site's pause out.
    const key = JSON.stringify([...variant, standing.isThirdParty]);
    return this.#assets.get(key, async () => (await this.fetch(call, standing)).response);
  }

  /** Says once for each site that our own rules keep pages from a part of it. */
  warnOfRefusal({ origin }: Call, error: RequestError): void {
    const isOurs =
      error instanceof SkipError ||
      error instanceof HostPausedError ||
      error.kind === "privateAddress";
    if (!isOurs || this.#warnedOf.has(origin.name)) return;
    this.#warnedOf.set(origin.name, true);
    const { pathname } = new URL(error.request.url);
    this.parts.log.warn(
      { origin: origin.name },
      `A rendered page asked for ${origin.name}${pathname}, which fails in the page. ${error.message}`,
    );
  }

  readonly #toThirdParty: Fetch = (call) =>
    (this.#pausedHosts ??= new PausedHosts(this.parts)).fetch(call, this.chain);

  async #withRetries(call: Call, send: Fetch, onSpent?: () => void): Promise<Download> {
    for (let { request } = call; ;) {
      const { download, error, fault } = await this.#attempt({ ...call, request }, send);
      if (!error) return download!;
      call.ofPage!.signal.throwIfAborted();
      const next =
        fault && nextAttempt(request, { error, fault, isHostAwaited: false }, this.parts);
      if (!next) {
        if (fault && request.failedAttempts) onSpent?.();
        if (download && this.#isHandled(request, download)) return download;
        if (fault) error.message += retryAdvice(request, fault);
        throw error;
      }
      request = next;
      await this.#waitUntil(next.notBeforeMs!);
    }
  }

  async #attempt(
    call: Call,
    send: Fetch,
  ): Promise<{ download?: Download; error?: RequestError; fault?: TransientFault }> {
    try {
      const download = await send(call);
      if (download.response.status < 400 && download.refusal !== "blocked") return { download };
      const fault = faultOfResponse(download, this.parts.settings);
      return { download, error: errorOf(download), fault };
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      return { error, fault: faultOfError(error) };
    }
  }

  #isHandled({ handleStatuses }: RequestRecord, { response, refusal }: Download): boolean {
    const statuses = handleStatuses ?? this.parts.settings.handleStatuses;
    return refusal !== "blocked" && statuses.includes(response.status);
  }

  /** Not in the origin's own line: behind a wall, this request's page may be the probe. */
  #waitUntil(atMs: number): Promise<void> {
    const due = deferred();
    this.parts.alarms.set(alarm(due.resolve), atMs);
    return this.parts.scheduler.waitFor(due);
  }
}
