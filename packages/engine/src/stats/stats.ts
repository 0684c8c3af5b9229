import type { CrawlStats, DomainStats } from "@crawl/core";
import { emptyStats, type Settings } from "@crawl/core/internal";
import type { Sites } from "../scheduler/sites.js";
import type { Clock } from "../lib/clock.js";
import type { Tallies, Tally } from "../scheduler/tallies.js";
import { emptyEvidence, type Evidence, type RunCounts } from "./evidence.js";
import { FieldFill, sharesOf } from "./field-fill.js";

interface Parts {
  clock: Clock;
  sites: Sites;
  tallies: Tallies;
  job: { readonly pending: number };
  settings: Settings;
}

/** Takes back what a retry of the failures will count again, so that the stats tell how many still fail. */
export function uncountFailures(stats: Omit<SavedStats, "evidence">, evidence: Evidence): void {
  stats.pagesCount -= evidence.lostPages;
  stats.failedRequestsCount = stats.spiderErrorsCount = 0;
  stats.lostRequestsCount = evidence.badStarts;
  stats.failures = {};
  evidence.lostPages = evidence.closedPages = evidence.lostLists = evidence.brokenRequests = 0;
}

/** A job that the first release saved has no evidence. */
export type SavedStats = Omit<CrawlStats, "domains" | "fields"> & { evidence?: Evidence };

export function increment<Name extends string>(
  counts: Partial<Record<Name, number>>,
  name: Name,
): void {
  counts[name] = (counts[name] ?? 0) + 1;
}

/** Keeps a crawl's `CrawlStats`. The parts of the crawl count in `totals` directly. */
export class Stats {
  readonly totals = emptyStats();
  readonly evidence = emptyEvidence();
  /** Of the first pages that were not rendered: how many were looked at, and how many are empty shells. */
  readonly shells = { sampled: 0, found: 0 };
  readonly thisRun: RunCounts = { errors: 0, pages: 0, brokenPages: 0, items: 0 };
  fieldFill: FieldFill;

  #startedAtMs: number;

  constructor(private readonly parts: Parts) {
    this.#startedAtMs = parts.clock.now();
    this.fieldFill = this.#newFieldFill();
    // On demand, because a spider may reach for `this.stats.custom` on every page.
    Object.defineProperties(this.totals, {
      domains: { get: () => this.#domains(), enumerable: true },
      fields: { get: () => sharesOf(this.evidence.fill), enumerable: true },
    });
  }

  countItem(item: object): void {
    this.totals.itemsScraped++;
    this.thisRun.items++;
    this.fieldFill.add(item);
  }

  /** `totals`, with its derived figures brought up to date. */
  current(): CrawlStats {
    const { totals } = this;
    const { clock, job, settings } = this.parts;
    const { perDomain, concurrentRequests } = settings;
    totals.downloadDelay = perDomain.downloadDelayMs / 1000;
    totals.concurrentRequests = concurrentRequests;
    totals.concurrentRequestsPerDomain = perDomain.concurrentRequests;
    totals.autoThrottle = perDomain.autoThrottle !== false;
    totals.pendingRequestsCount = job.pending;
    return Object.assign(totals, paceStats(totals.requestsCount, clock.now() - this.#startedAtMs));
  }

  /** A copy that is plain JSON data. */
  snapshot(): CrawlStats {
    return JSON.parse(JSON.stringify(this.current(), bigIntAsText));
  }

  /** With the evidence, and without what is derived from that and from the domains' tallies. */
  save(): string {
    const current = this.current();
    const names = Object.keys(current).filter((name) => name !== "domains" && name !== "fields");
    const kept = Object.fromEntries(names.map((name) => [name, Reflect.get(current, name)]));
    return JSON.stringify({ ...kept, evidence: this.evidence }, bigIntAsText);
  }

  restore({ evidence, ...totals }: SavedStats): void {
    Object.assign(this.totals, totals);
    Object.assign(this.evidence, evidence);
    this.fieldFill = this.#newFieldFill();
    this.#startedAtMs -= this.totals.elapsedSeconds * 1000;
  }

  #newFieldFill(): FieldFill {
    return new FieldFill(this.evidence.fill, Object.keys(this.parts.settings.expect.filled));
  }

  #domains(): Record<string, DomainStats> {
    const { tallies, sites, clock } = this.parts;
    const rows = tallies.busiest().flatMap(([key, tally]) => {
      const domain = sites.domains.get(key);
      if (domain && (domain.lastSentAtMs !== undefined || tally.requests === 0)) {
        const pace = domain.throttles.pace(clock.now());
        Object.assign(tally, { delayMs: pace.delayMs, delaySetBy: pace.limit ?? null });
      }
      const pending = domain?.backlog ?? 0;
      const isUsed = tally.peakConcurrency > 0 || tally.pages > 0 || pending > 0;
      return isUsed ? [[key, domainStats(tally, pending)] as const] : [];
    });
    return Object.fromEntries(rows);
  }
}

export function paceStats(requests: number, elapsedMs: number): Partial<CrawlStats> {
  const elapsedSeconds = seconds(elapsedMs);
  return {
    elapsedSeconds,
    requestsPerSecond: elapsedSeconds && rounded(requests / elapsedSeconds),
  };
}

export function domainStats(tally: Tally, pending: number): DomainStats {
  const [longest] = Object.entries(tally.heldMs).sort(([, a], [, b]) => b - a);
  return {
    requests: tally.requests,
    items: tally.items,
    minGap: tally.minGapMs === null ? null : seconds(tally.minGapMs),
    peakConcurrency: tally.peakConcurrency,
    refusals: tally.refusals,
    delay: seconds(tally.delayMs),
    delaySetBy: tally.delaySetBy,
    limitedBy: longest?.[0] ?? null,
    pending,
  };
}

const rounded = (value: number): number => Math.round(value * 1000) / 1000;
const seconds = (ms: number): number => rounded(ms / 1000);
const bigIntAsText = (_name: string, value: unknown): unknown =>
  typeof value === "bigint" ? String(value) : value;
