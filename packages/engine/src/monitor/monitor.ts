import type { Activity, Stage } from "../stats/activities.js";
import type { CrawlView } from "./crawl-view.js";
import { originOf } from "../lib/domain-key.js";
import type { Domain } from "../scheduler/domain.js";
import { RateMeter } from "./rate-meter.js";
import { type Restraint, restraintsOf } from "./restraints.js";
import { TimeLeft } from "./time-left.js";

export interface DomainSnapshot {
  readonly name: string;
  readonly backlog: number;
  readonly inFlight: number;
  /** Absent until the domain has been in two snapshots. */
  readonly requestsPerSecond: number | undefined;
  /** The time between sends that its limits ask for. */
  readonly delayMs: number;
  readonly heldBy: Restraint | undefined;
}

/** A request that has been in one stage for long. */
export interface Stall {
  /** Empty for `onStart`. */
  readonly url: string;
  readonly stage: Stage;
  readonly forMs: number;
}

/** A file that has been downloading for a while. */
export interface FileSnapshot {
  readonly url: string;
  readonly bytes: number;
  readonly totalBytes: number | undefined;
  readonly bytesPerSecond: number;
}

/** One moment's answer to "why is it going at this speed?" */
export interface Snapshot {
  readonly elapsedMs: number;
  readonly pages: number;
  readonly items: number;
  readonly errors: number;
  readonly pending: number;
  readonly inFlight: number;
  /** Over the last ten seconds, or longer if the crawl is slow. */
  readonly requestsPerSecond: number;
  /** For the requests found so far. */
  readonly leftMs: number | undefined;
  /** How many domains have requests queued or in flight. */
  readonly activeDomains: number;
  /** Those with the most requests left, the most first. */
  readonly busiest: readonly DomainSnapshot[];
  /** How many domains each restraint holds. */
  readonly held: ReadonlyMap<string, number>;
  /** The oldest first. */
  readonly stalls: readonly Stall[];
  /** The oldest first. */
  readonly files: readonly FileSnapshot[];
}

/** Far longer than a healthy download or callback takes. */
const STALL_AFTER_MS = 10_000;
/** A quicker download would only flicker past. */
const FILE_SHOWN_AFTER_MS = 1000;
/** As many rows as fit under the log in a terminal. */
const BUSIEST = 10;
/** A quota with a longer window than this shows as bursts and pauses, not as a steady pace. */
export const STEADY_WITHIN_MS = 1000;

/** Takes snapshots of a crawl. It costs nothing between them, and one pass over the domains each. */
export class Monitor {
  readonly #start: { atMs: number; pages: number };
  readonly #meter = new RateMeter();
  #domainMeters = new Map<Domain, RateMeter>();

  constructor(private readonly context: CrawlView) {
    this.#start = { atMs: context.clock.now(), pages: context.stats.totals.pagesCount };
    this.#rate();
  }

  snapshot(): Snapshot {
    const { sites, scheduler, clock } = this.context;
    const stats = this.context.stats.current();
    const restraintOf = restraintsOf(this.context);
    const timeLeft = new TimeLeft(this.context, stats.pagesCount - this.#start.pages);
    const held = new Map<string, number>();
    const busiest: Domain[] = [];
    let activeDomains = 0;

    for (const domain of sites.domains.values()) {
      if (domain.backlog === 0 && !domain.isBusy) continue;
      activeDomains++;
      const restraint = restraintOf(domain);
      if (restraint) held.set(restraint.name, (held.get(restraint.name) ?? 0) + 1);
      timeLeft.add(domain, restraint?.leftMs);
      keepIfBusy(busiest, domain);
    }

    const requestsPerSecond = this.#rate();
    this.#domainMeters = new Map(
      busiest.map((domain) => [domain, this.#domainMeters.get(domain) ?? new RateMeter()]),
    );
    return {
      elapsedMs: 1000 * stats.elapsedSeconds,
      pages: stats.pagesCount,
      items: stats.itemsScraped,
      errors: stats.failedRequestsCount + stats.spiderErrorsCount,
      pending: stats.pendingRequestsCount,
      inFlight: scheduler.crawl.inFlight,
      requestsPerSecond,
      leftMs: timeLeft.totalMs(requestsPerSecond, clock.now() - this.#start.atMs),
      activeDomains,
      busiest: busiest.map((domain) => this.#describe(domain, restraintOf(domain))),
      held,
      stalls: this.#stalls(),
      files: this.#files(),
    };
  }

  #rate(): number {
    const { stats, clock } = this.context;
    return this.#meter.read(stats.totals.requestsCount + stats.totals.cacheHits, clock.now()) ?? 0;
  }

  #describe(domain: Domain, heldBy: Restraint | undefined): DomainSnapshot {
    const nowMs = this.context.clock.now();
    return {
      name: domain.key,
      backlog: domain.backlog,
      inFlight: domain.inFlight,
      requestsPerSecond: this.#domainMeters.get(domain)!.read(domain.tally.requests, nowMs),
      delayMs: domain.throttles.pace(nowMs, STEADY_WITHIN_MS).delayMs,
      heldBy,
    };
  }

  #files(): FileSnapshot[] {
    const { activities, clock, secrets } = this.context;
    const nowMs = clock.now();
    return [...activities.files]
      .filter(({ sinceMs }) => nowMs - sinceMs >= FILE_SHOWN_AFTER_MS)
      .map(({ url, sinceMs, startBytes, newBytes, totalBytes }) => ({
        url: secrets.maskUrl(url),
        bytes: startBytes + newBytes,
        totalBytes,
        bytesPerSecond: (1000 * newBytes) / (nowMs - sinceMs),
      }));
  }

  #stalls(): Stall[] {
    const { activities, clock, secrets } = this.context;
    const nowMs = clock.now();
    const files = new Set([...activities.files].map(({ url }) => url));
    // The spider's code may be awaiting one of the files.
    const mayAwaitFile = ({ url, stage }: Activity): boolean =>
      stage === "download" ? files.has(url) : stage !== "output" && files.size > 0;
    return [...activities.current]
      .filter((activity) => !activity.isHeld && !mayAwaitFile(activity))
      .filter(({ url, sinceMs }) => nowMs - sinceMs >= STALL_AFTER_MS && !this.#awaitsPermit(url))
      .map(({ url, stage, sinceMs }) => ({
        url: secrets.maskUrl(url),
        stage,
        forMs: nowMs - sinceMs,
      }))
      .sort((a, b) => b.forMs - a.forMs);
  }

  /** Such a request waits for a limit, which its domain's restraint names. */
  #awaitsPermit(url: string): boolean {
    const { sites, scheduler } = this.context;
    if (url === "") return scheduler.waiting > 0;
    return sites.origins.get(originOf(url))?.domain.lane.head !== undefined;
  }
}

/** Sorting 100,000 domains for ten of them would take longer than all the rest. */
function keepIfBusy(busiest: Domain[], domain: Domain): void {
  const load = ({ backlog, inFlight }: Domain): number => backlog + inFlight;
  const place = busiest.findLastIndex((other) => load(other) >= load(domain)) + 1;
  if (place === BUSIEST) return;
  busiest.splice(place, 0, domain);
  if (busiest.length > BUSIEST) busiest.pop();
}
