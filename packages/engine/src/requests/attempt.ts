import { RequestError } from "@crawl/core";
import { type RequestRecord, requestOf } from "@crawl/core/internal";
import type { Context } from "../context/context.js";
import type { Downloader } from "../fetch/downloader.js";
import { DownloadError } from "../fetch/errors.js";
import type { Gate } from "../scheduler/gate.js";
import type { MiddlewareChain } from "../fetch/middleware.js";
import type { Outages } from "../fetch/outages.js";
import { judgeDownload, judgeError, LONGEST_BACKOFF_MS, type Verdict } from "../fetch/verdict.js";
import type { Robots } from "../fetch/robots/robots.js";
import type { FailureMemory } from "../saved/failure-memory.js";
import type { KnownPage, PageMemory } from "../saved/page-memory.js";
import type { Origin } from "../scheduler/domain.js";
import { CACHE_QUEUE } from "./intake.js";
import type { PageCaps } from "./page-caps.js";
import type { Visit } from "./visit.js";

/** A verdict, or one of the two ends that only a queued request can have. */
export type Outcome =
  | Verdict
  | { type: "unchanged"; page: KnownPage }
  /** Its turn went on something that had to come first. It costs the request nothing. */
  | { type: "later"; untilMs?: number };

export interface AttemptParts {
  gate: Gate;
  downloader: Downloader;
  middleware: MiddlewareChain;
  robots: Robots;
  outages: Outages;
  caps: PageCaps;
  failureMemory: FailureMemory | undefined;
  pageMemory: PageMemory | undefined;
}

const LATER: Outcome = { type: "later" };
/** Brief, for a site that has just ended a pause is at its most willing. */
const GIVE_WAY_MS = 50;

/** The first half of a visit: all the reasons not to send a request, and then the send. */
export class Attempts {
  readonly #context: Context;
  readonly #parts: AttemptParts;

  constructor(context: Context, parts: AttemptParts) {
    this.#context = context;
    this.#parts = parts;
  }

  /** While one request finds out whether the others can be sent, they must wait. */
  needsScout(origin: Origin): boolean {
    const { gate, robots, outages } = this.#parts;
    if (origin.isUngated) return false;
    return (
      !gate.knows(origin.domain) || robots.needsLoading(origin) || outages.healthOf(origin).isDown
    );
  }

  async make(visit: Visit): Promise<Outcome> {
    const { gate, caps, failureMemory, pageMemory } = this.#parts;
    const { lease, origin, turn, notes } = visit;
    const nowMs = this.#context.clock.now();
    // No backoff is this long, so it was saved under a clock that was ahead.
    if ((lease.request.notBeforeMs ?? 0) > nowMs + 2 * LONGEST_BACKOFF_MS)
      lease.request = { ...lease.request, notBeforeMs: nowMs };
    if ((lease.request.notBeforeMs ?? 0) > nowMs) return LATER;
    if (this.#givesWay(visit)) return { type: "later", untilMs: nowMs + GIVE_WAY_MS };
    if (!gate.knows(origin.domain)) return gate.recall(origin.domain).then(() => LATER);
    if (failureMemory && (await failureMemory.rulesOut(lease, notes)))
      return { type: "skipped", reason: "failedBefore" };
    const page = pageMemory && (await pageMemory.recall(lease));
    if (page?.isUnchangedFor(lease.request)) return { type: "unchanged", page };

    const cap = caps.of(origin.domain);
    if (!cap) return this.#send(visit, page);
    const { scheduler } = this.#context;
    if (cap.isSpent) {
      scheduler.setUngated(turn.origin, true);
      return { type: "skipped", reason: "maxPagesPerDomain" };
    }
    if (!cap.hasRoom) {
      void cap.settled().then(scheduler.lock(turn.origin));
      return LATER;
    }
    let outcome: Outcome | undefined;
    void cap.reserve();
    try {
      return (outcome = await this.#send(visit, page));
    } finally {
      cap.settle(outcome?.type === "page");
      if (cap.isSpent) scheduler.setUngated(turn.origin, true);
    }
  }

  /**
   * A retry lets another URL go first, if none has been sent since its time came or none is getting
   * through. That alone can tell a broken page from a broken host while it still has attempts.
   */
  #givesWay({ lease: { request }, origin, turn }: Visit): boolean {
    if (request.notBeforeMs === undefined || turn.origin.size === 0) return false;
    const { latest, isDown } = this.#parts.outages.healthOf(origin);
    if (isDown) return false;
    return latest !== undefined || (origin.domain.lastSentAtMs ?? Infinity) < request.notBeforeMs;
  }

  async #send(visit: Visit, page: KnownPage | undefined): Promise<Outcome> {
    const { middleware, robots, outages } = this.#parts;
    const { lease, origin, turn, activity } = visit;
    const { request } = lease;
    if (turn.origin.name !== CACHE_QUEUE) {
      const obstacle = this.#obstacle(visit);
      if (obstacle) return obstacle;
    }
    try {
      if (robots.needsLoading(origin)) await robots.load(origin, request, turn);
      if (!robots.allows(origin, request.url)) return { type: "skipped", reason: "robots" };
      const download = await middleware.send(page?.conditional(request) ?? request, turn, activity);
      if (page?.isConfirmedBy(download.response)) return { type: "unchanged", page };
      return judgeDownload(
        this.#asJudged(request, outages.isAwaited(origin)),
        download,
        this.#context.settings,
      );
    } catch (error) {
      return judgeError(
        this.#asJudged(request, outages.isAwaited(origin)),
        error,
        this.#context.settings,
      );
    }
  }

  /** Whatever about the origin keeps this request from being sent on this turn. */
  #obstacle({ lease: { request }, origin, turn }: Visit): Promise<Outcome> | Outcome | undefined {
    const { robots, outages, downloader } = this.#parts;
    const trouble = outages.givenUp(origin);
    if (trouble) {
      return {
        type: "failed",
        error: new RequestError(trouble.kind, trouble.message, { request: requestOf(request) }),
      };
    }
    if (origin.isUngated) {
      this.#context.scheduler.setUngated(origin, false);
      return LATER;
    }
    if (robots.needsLoading(origin)) {
      return robots.load(origin, request, turn).then(
        () => LATER,
        (error) =>
          error instanceof DownloadError && error.mayPass
            ? LATER
            : judgeError(request, error, this.#context.settings),
      );
    }
    const health = outages.healthOf(origin);
    if (!health.isWitnessDue) return undefined;
    return downloader.send(health.witness!, { turn, purpose: "probe" }).then(
      () => LATER,
      (error) => {
        if (!(error instanceof RequestError)) throw error;
        if (!(error instanceof DownloadError && error.mayPass)) health.witness = undefined;
        return LATER;
      },
    );
  }

  /** While its host is down, no attempt is a request's last. */
  #asJudged(request: RequestRecord, isHostDown: boolean): RequestRecord {
    return isHostDown ? { ...request, failedAttempts: 0 } : request;
  }
}
