import type { RequestRecord } from "@crawl/core/internal";
import type { Context } from "../context/context.js";
import type { Origin } from "../scheduler/domain.js";
import { Health, type Trouble } from "./health.js";

const LONGEST_PROBE_GAP_MS = 60_000;
/** A host that has never answered is given up after this many probes, or this long. */
const STRANGER_PROBES = 4;
const STRANGER_PATIENCE_MS = 10_000;
const GIVEN_UP_FOR_MS = 60_000;

/** What a saved job remembers of the origins whose outage has stalled a run. */
export interface OutageMemory {
  /** Whether it has been waited for long enough. */
  isLost(origin: string): boolean;
  stalledOn(origin: string): void;
  forget(origin: string): void;
}

/** Parks the queue of an origin that is down, so that its requests keep their attempts. */
export class Outages {
  /** How many pages have been answered, on any origin. It tells a slow crawl from a stalled one. */
  successes = 0;

  readonly #context: Context;
  readonly #memory: OutageMemory | undefined;
  readonly #health = new WeakMap<Origin, Health>();

  constructor(context: Context, memory: OutageMemory | undefined) {
    this.#context = context;
    this.#memory = memory;
  }

  healthOf(origin: Origin): Health {
    let health = this.#health.get(origin);
    if (!health) this.#health.set(origin, (health = new Health()));
    return health;
  }

  /** Its host has answered before and is failing now, so it is worth waiting for. */
  isAwaited(origin: Origin): boolean {
    const { name, domain } = origin;
    return this.healthOf(origin).isDown && domain.answered.has(name) && !this.#memory?.isLost(name);
  }

  /** The run ends without the hosts that are down. */
  noteStall(): void {
    for (const { name } of this.#context.scheduler.parked) this.#memory?.stalledOn(name);
  }

  /** Why the origin's requests fail without being sent, if they do. */
  givenUp(origin: Origin): Trouble | undefined {
    const health = this.healthOf(origin);
    if (this.#context.clock.now() < health.givenUpUntilMs) return health.latest;
    if (health.givenUpUntilMs) health.succeeded(); // Its time is up, and it gets a fresh start.
    return undefined;
  }

  succeeded(origin: Origin, request: RequestRecord | undefined, status?: number): void {
    const health = this.healthOf(origin);
    if (request) {
      this.successes++;
      this.#memory?.forget(origin.name);
    }
    if (health.isDown) {
      this.#context.log.info({ origin: origin.name }, `${origin.name} is answering again.`);
      this.#context.scheduler.park(origin, undefined);
    }
    health.succeeded({ byWitness: request !== undefined && request === health.witness });
    if (request && status === 200 && (request.method ?? "GET") === "GET") {
      const { url, headers, proxy, cookieJar, publicOnly, homeOrigin } = request;
      health.witness ??= { url, headers, proxy, cookieJar, publicOnly, homeOrigin };
    }
  }

  failed(origin: Origin, url: string, trouble: Trouble, startedAtMs: number): void {
    const { clock, scheduler, settings, log } = this.#context;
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
      scheduler.setUngated(origin, true);
      return;
    }
    scheduler.park(origin, { untilMs: health.probeAtMs, limit: "outage", isPause: true });
    if (wasDown) return;
    log.warn(
      { origin: origin.name },
      `Holding the requests for ${origin.name}, and probing it. ${trouble.message}`,
    );
  }

  #isHopeless({ failedProbes, downSinceMs }: Health, nowMs: number): boolean {
    const { maxAttempts, maxWaitMs } = this.#context.settings;
    const patienceMs = Math.min(STRANGER_PATIENCE_MS, maxWaitMs / 2);
    return (
      failedProbes >= Math.min(STRANGER_PROBES, maxAttempts - 1) ||
      nowMs - downSinceMs! >= patienceMs
    );
  }
}
