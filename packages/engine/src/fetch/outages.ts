import { RequestError } from "@crawl/core";
import { requestOf, type RequestRecord } from "@crawl/core/internal";
import type { Origin } from "../scheduler/domain.js";
import { NOTES } from "../store/notes.js";
import type { Uses } from "../store/run-parts.js";
import type { Call, Download, Fetch, FetchStep } from "./call.js";
import { DownloadError, Postponed } from "./errors.js";
import { Health, type Trouble } from "./health.js";

/** So a host that is back is found within a minute. */
const LONGEST_PROBE_GAP_MS = 60_000;
/** A host that has never answered is probably a dead link, and gets what one request's retries would. */
const UNKNOWN_HOST_PROBES = 4;
const UNKNOWN_HOST_WAIT_MS = 10_000;
const GIVEN_UP_FOR_MS = 60_000;
/** After an outage first stalls a run: too long for a restart loop to use up, and less than a day. */
const STALLED_HOST_WAIT_MS = 12 * 3_600_000;

type Parts = Uses<"settings" | "log" | "clock" | "ending" | "scheduler" | "job" | "commits">;

/** Parks an origin that is down and probes it, so that its requests keep their attempts. */
export class Outages {
  /** How many pages have been answered, on any origin. It tells a slow crawl from a stalled one. */
  successes = 0;

  readonly #health = new WeakMap<Origin, Health>();
  /** Without this, a host that is gone for good would keep a saved pass unfinished for ever. */
  readonly #stalledAtMs = new Map<string, number>();

  static async open(parts: Parts): Promise<Outages> {
    const outages = new Outages(parts);
    for await (const [origin, { atMs }] of NOTES.stalled.readAll(parts.job))
      outages.#stalledAtMs.set(origin, atMs);
    return outages;
  }

  private constructor(private readonly parts: Parts) {}

  /** Postpones requests while their host is down, but for one probe at a time. */
  holdBack(fetchProbe: Fetch): FetchStep {
    return (call, next) => {
      const { request, origin, turn } = call;
      const health = this.healthOf(origin);
      if (this.#isGivenUp(health)) return next(call);
      if (turn && origin.isDraining) {
        this.parts.scheduler.setDraining(origin, false);
        return Promise.reject(new Postponed(request));
      }
      if (origin.parked) return Promise.reject(new Postponed(request));
      if (health.isDown) return this.#probe(call, next, fetchProbe);
      call.isHeldBack = () => health.isDown;
      return next(call);
    };
  }

  /** Fails a request unsent while its host is given up. */
  readonly failIfGivenUp: FetchStep = (call, next) => {
    const health = this.healthOf(call.origin);
    if (!this.#isGivenUp(health)) return next(call);
    const { kind, message } = health.latest!;
    return Promise.reject(new DownloadError(kind, message, { request: requestOf(call.request) }));
  };

  /** Learns from each answer whether its origin is up. robots.txt has rules of its own for that. */
  readonly observe: FetchStep = async (call, next) => {
    const { request, origin, purpose } = call;
    if (purpose === "robots") return next(call);
    const startedAtMs = this.parts.clock.now();
    try {
      const download = await next(call);
      const trouble = this.#troubleWith(request, download);
      if (trouble) this.failed(origin, request.url, trouble, startedAtMs);
      else this.#served(origin, request, download.response.status);
      return download;
    } catch (error) {
      const isSitesFault =
        error instanceof DownloadError && error.isRetryable && !error.isSafeToResend;
      if (isSitesFault && !this.parts.ending.signal.aborted) {
        const { kind, message } = error;
        const isHostWide = kind === "dns" || kind === "refused";
        this.failed(origin, request.url, { kind, message, isHostWide }, startedAtMs);
      }
      throw error;
    }
  };

  healthOf(origin: Origin): Health {
    let health = this.#health.get(origin);
    if (!health) this.#health.set(origin, (health = new Health()));
    return health;
  }

  /** Its host has answered before and is failing now, so it is worth waiting for. */
  isAwaited(origin: Origin): boolean {
    const { clock, ending } = this.parts;
    if (!this.healthOf(origin).isDown || ending.isOver) return false;
    const untilMs = (this.#stalledAtMs.get(origin.name) ?? Infinity) + STALLED_HOST_WAIT_MS;
    return origin.domain.answered.has(origin.name) && clock.now() < untilMs;
  }

  /** The run ends without the hosts that are down. */
  noteStall(): void {
    const atMs = this.parts.clock.now();
    for (const { name } of this.parts.scheduler.parked) {
      // A time still to come was noted by a wrong clock, and is replaced.
      if ((this.#stalledAtMs.get(name) ?? Infinity) <= atMs) continue;
      this.#stalledAtMs.set(name, atMs);
      void this.parts.commits.commit({ notes: NOTES.stalled.write(new Map(), { atMs }, name) });
    }
  }

  succeeded(origin: Origin, { isGoodPage = false } = {}): void {
    const health = this.healthOf(origin);
    if (health.isDown) {
      this.parts.log.info({ origin: origin.name }, `${origin.name} is answering again.`);
      this.parts.scheduler.park(origin, undefined);
    }
    health.succeeded({ isGoodPage });
  }

  failed(origin: Origin, url: string, trouble: Trouble, startedAtMs: number): void {
    const { clock, scheduler, settings, log } = this.parts;
    const health = this.healthOf(origin);
    const wasDown = health.isDown;
    const nowMs = clock.now();
    if (nowMs < health.givenUpUntilMs) return;
    const longestGapMs = Math.min(LONGEST_PROBE_GAP_MS, Math.max(1000, settings.maxWaitMs / 10));
    health.failed(url, trouble, { startedAtMs, nowMs, longestGapMs });
    if (!health.isDown) return;

    if (!this.isAwaited(origin) && this.#isHopeless(health, nowMs)) {
      health.givenUpUntilMs = nowMs + GIVEN_UP_FOR_MS;
      scheduler.park(origin, undefined);
      scheduler.setDraining(origin, true);
      return;
    }
    const hold = { untilMs: health.probeAtMs, limit: "outage", isPause: true };
    for (const observer of scheduler.observers) observer.onHold?.(origin.domain, hold);
    scheduler.park(origin, hold);
    if (wasDown) return;
    log.warn(
      { origin: origin.name },
      `Holding the requests for ${origin.name}, and probing it. ${trouble.message}`,
    );
  }

  /** The origin stays parked while the probe is out, but no longer than its time-out. */
  async #probe(call: Call, next: Fetch, fetchProbe: Fetch): Promise<Download> {
    const { scheduler, clock, settings } = this.parts;
    const { request, origin, turn } = call;
    const health = this.healthOf(origin);
    const hold = { untilMs: clock.now() + settings.timeoutMs, limit: "outage", isPause: true };
    scheduler.park(origin, hold);
    try {
      if (!health.isGoodPageDue) return await next(call);
      await fetchProbe({ request: health.goodPage!, origin, purpose: "probe", turn }).catch(
        (error) => {
          if (!(error instanceof RequestError)) throw error;
          if (!(error instanceof DownloadError && error.isRetryable)) health.goodPage = undefined;
        },
      );
      throw new Postponed(request);
    } finally {
      if (origin.parked === hold) scheduler.park(origin, undefined);
    }
  }

  #served(origin: Origin, request: RequestRecord, status: number): void {
    const health = this.healthOf(origin);
    this.successes++;
    if (this.#stalledAtMs.delete(origin.name))
      void this.parts.commits.commit({
        notes: NOTES.stalled.write(new Map(), undefined, origin.name),
      });
    this.succeeded(origin, { isGoodPage: request === health.goodPage });
    if (health.goodPage || status !== 200 || (request.method ?? "GET") !== "GET") return;
    const { url, headers, proxy, cookieJar, publicOnly, homeOrigin } = request;
    health.goodPage = { url, headers, proxy, cookieJar, publicOnly, homeOrigin };
  }

  #troubleWith(
    request: RequestRecord,
    { response: { status }, refusal }: Download,
  ): Trouble | undefined {
    const { handleStatuses, retryStatuses } = this.parts.settings;
    const isExpected = (request.handleStatuses ?? handleStatuses).includes(status);
    if (refusal !== "blocked" && (isExpected || !retryStatuses.includes(status))) return undefined;
    const message = `It answers with ${refusal === "blocked" ? "a block page" : `status ${status}`}.`;
    return { kind: "status", message, isHostWide: false };
  }

  #isGivenUp(health: Health): boolean {
    if (health.givenUpUntilMs === 0) return false;
    if (this.parts.clock.now() < health.givenUpUntilMs) return true;
    health.succeeded(); // Its time is up, and it gets a fresh start.
    return false;
  }

  #isHopeless({ failedProbes, downSinceMs }: Health, nowMs: number): boolean {
    const { maxAttempts, maxWaitMs } = this.parts.settings;
    return (
      failedProbes >= Math.min(UNKNOWN_HOST_PROBES, maxAttempts - 1) ||
      nowMs - downSinceMs! >= Math.min(UNKNOWN_HOST_WAIT_MS, maxWaitMs / 2)
    );
  }
}
