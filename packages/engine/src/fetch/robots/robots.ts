import { requestOf, type RequestRecord } from "@crawl/core/internal";
import { originOf } from "../../lib/domain-key.js";
import type { Origin } from "../../scheduler/domain.js";
import type { Uses } from "../../store/run-parts.js";
import type { RobotsFile, RobotsFiles } from "../../store/store.js";
import { TransportError } from "../../transport/transport.js";
import type { Call, Download, Fetch, FetchStep } from "../call.js";
import { DownloadError, Postponed, SkipError } from "../errors.js";
import type { Outages } from "../outages.js";
import { redirectOf } from "../outcome.js";
import { parseRobots, type RobotsRules } from "./rules/parse.js";

/** The longest that RFC 9309 allows. */
const FRESH_FOR_MS = 86_400_000;
/** How long old rules serve on when a refresh fails. */
const STALE_FOR_MS = 600_000;
/** RFC 9309 asks for at least 500 KiB and five redirects. */
const MOST_BYTES = 1024 * 1024;
const MOST_REDIRECTS = 10;
/** All of an origin's requests wait for this one. */
const LONGEST_TIMEOUT_MS = 10_000;
const NO_FILE = new Uint8Array();

interface Parts extends Uses<"settings" | "clock" | "scheduler" | "sites"> {
  outages: Outages;
  robotsFiles: RobotsFiles | undefined;
}

/** Each origin's robots.txt: fetched once, through the gate, and refreshed daily. */
export class Robots {
  readonly #known = new WeakMap<Origin, { rules: RobotsRules; freshUntilMs: number }>();
  readonly #loading = new Map<Origin, Promise<void>>();

  constructor(
    private readonly parts: Parts,
    private readonly fetch: Fetch,
  ) {}

  /** Skips a request that the rules disallow, loading them first if need be. */
  readonly step: FetchStep = (call, next) => {
    const isFresh = this.parts.clock.now() < (this.#known.get(call.origin)?.freshUntilMs ?? 0);
    return isFresh ? this.#ifAllowed(call, next) : this.#afterLoading(call, next);
  };

  #ifAllowed(call: Call, next: Fetch): Promise<Download> {
    const isAllowed = this.#known.get(call.origin)!.rules.allows(call.request.url);
    return isAllowed ? next(call) : Promise.reject(new SkipError("robots", call.request));
  }

  /** While the rules are unreachable, everything counts as disallowed. */
  async #afterLoading(call: Call, next: Fetch): Promise<Download> {
    const { request, origin, turn } = call;
    // One request of the queue waits for the rules, and keeps the others in the queue meanwhile.
    if (turn && origin.locks > 0) throw new Postponed(request);
    turn?.lockOrigin();
    try {
      await this.#load(call);
    } catch (error) {
      if (!(error instanceof DownloadError)) throw error;
      const { kind, message, cause, isRetryable } = error;
      if (isRetryable) throw new Postponed(request);
      throw new DownloadError(kind, message, { request: requestOf(request), cause });
    }
    // Its turn has gone on robots.txt.
    if (turn) throw new Postponed(request);
    return this.#ifAllowed(call, next);
  }

  #load(call: Call): Promise<void> {
    const { origin, turn } = call;
    let loading = this.#loading.get(origin);
    if (loading) turn?.end();
    else {
      loading = this.#refresh(call).finally(() => this.#loading.delete(origin));
      this.#loading.set(origin, loading);
    }
    return loading;
  }

  async #refresh(call: Call): Promise<void> {
    const { clock, outages, robotsFiles } = this.parts;
    const { origin } = call;
    const old = this.#known.get(origin);
    const startedAtMs = clock.now();
    try {
      let file = await robotsFiles?.get(origin.name);
      if (!file) {
        file = { body: await this.#download(call), freshUntilMs: clock.now() + FRESH_FOR_MS };
        robotsFiles?.put(origin.name, file);
      }
      if (!old) outages.succeeded(origin);
      this.#adopt(origin, file);
    } catch (error) {
      if (!(error instanceof DownloadError)) throw error;
      if (old) return void (old.freshUntilMs = clock.now() + STALE_FOR_MS);
      const { kind, message, request, isRetryable } = error;
      if (isRetryable)
        outages.failed(origin, request.url, { kind, message, isHostWide: true }, startedAtMs);
      throw error;
    }
  }

  #adopt(origin: Origin, { body, freshUntilMs }: RobotsFile): void {
    const { settings, scheduler } = this.parts;
    const { name, domain } = origin;
    const rules = parseRobots(body, settings.headers["user-agent"] ?? settings.userAgent);
    this.#known.set(origin, { rules, freshUntilMs });
    if (rules.delayMs > 0) (domain.robotsDelaysMs ??= new Map()).set(name, rules.delayMs);
    else domain.robotsDelaysMs?.delete(name);
    scheduler.change(domain, () => domain.throttles.setRobotsDelay(name, rules.delayMs));
  }

  /** By the route that the call's request would take. A missing file is empty, and allows everything. */
  async #download({
    origin,
    turn,
    request: { proxy, publicOnly, homeOrigin },
  }: Call): Promise<Uint8Array> {
    const { settings, sites } = this.parts;
    let request: RequestRecord = {
      url: `${origin.name}/robots.txt`,
      timeoutMs: Math.min(settings.timeoutMs, LONGEST_TIMEOUT_MS),
      maxResponseSize: MOST_BYTES,
      acceptTypes: [],
      proxy,
      publicOnly,
      homeOrigin,
    };
    for (;;) {
      const call: Call = {
        request,
        origin: sites.origin(originOf(request.url)),
        purpose: "robots",
        turn,
      };
      const download = await this.fetch(call).catch(unlessUnreadable);
      if (!download) return NO_FILE;
      const { response, refusal } = download;
      if (response.status >= 500 || refusal) {
        const message = `Its robots.txt is unreachable: the server answered ${response.status}.`;
        throw new DownloadError("status", message, {
          request: response.request,
          isRetryable: true,
        });
      }
      if (response.status < 300) return response.body;
      const redirect = redirectOf(request, download, MOST_REDIRECTS);
      if (redirect?.type !== "redirect") return NO_FILE;
      request = redirect.next;
    }
  }
}

/** A file that is there but will never be readable must not close the whole site for ever. */
function unlessUnreadable(error: any): undefined {
  const { cause } = error;
  const isLasting = cause instanceof TransportError && cause.recovery === "never";
  if (!isLasting || (cause.kind !== "protocol" && cause.kind !== "tooLarge")) throw error;
}
