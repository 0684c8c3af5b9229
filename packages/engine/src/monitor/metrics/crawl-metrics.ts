import { STATUS_CODES } from "node:http";
import { Counter, Gauge, Histogram, Registry } from "prom-client";
import type { CrawlView } from "../crawl-view.js";
import type { Domain } from "../../scheduler/domain.js";
import type { ObservedAnswer, Observer } from "../../scheduler/observer.js";
import { missedShares } from "../../verdict/judge.js";
import { Monitor, type Snapshot, STEADY_WITHIN_MS } from "../monitor.js";
import { wasRefused } from "../../throttles/refusal.js";

/** A label, once given, is kept: series that came and went would grow without end in Prometheus. */
const MOST_LABELLED_DOMAINS = 50;
const OTHER = "other";
const LATENCY_BUCKETS = [0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30];

type ByLabel = Iterable<readonly [label: string, value: number]>;

/** A crawl's figures in Prometheus's terms. Most are read when they are scraped. */
export class CrawlMetrics implements Observer {
  readonly #monitor: Monitor;
  readonly #registry = new Registry();
  readonly #readers: ((snapshot: Snapshot) => void)[] = [];
  readonly #labelled: Set<string>;
  readonly #sent = new Map<string, number>();
  readonly #refused = new Map<string, number>();
  readonly #latency = new Histogram({
    name: "crawl_response_seconds",
    help: "Time from a request's write to its response's headers.",
    buckets: LATENCY_BUCKETS,
    registers: [this.#registry],
  });

  constructor(private readonly context: CrawlView) {
    this.#monitor = new Monitor(context);
    this.#labelled = new Set([...context.settings.domains.keys()].slice(0, MOST_LABELLED_DOMAINS));
    this.#defineTotals();
    this.#defineState();
    this.#defineDomains();
    context.scheduler.observers.push(this);
  }

  onSend(domain: Domain): void {
    add(this.#sent, this.#labelOf(domain), 1);
  }

  onAnswer(domain: Domain, answer: ObservedAnswer): void {
    if (answer.status !== undefined) this.#latency.observe(answer.latencyMs / 1000);
    add(this.#refused, this.#labelOf(domain), Number(wasRefused(answer)));
  }

  /** Brings every metric up to date. */
  refresh(): Registry {
    const snapshot = this.#monitor.snapshot();
    for (const read of this.#readers) read(snapshot);
    return this.#registry;
  }

  #defineTotals(): void {
    const { totals } = this.context.stats;
    this.#one("requests_total", "Requests sent, robots.txt aside.", () => totals.requestsCount);
    this.#one("retries_total", "Requests queued to be tried again.", () => totals.retriesCount);
    this.#one("pages_total", "Responses given to callbacks.", () => totals.pagesCount);
    this.#one(
      "lost_requests_total",
      "Requests whose data is missing.",
      () => totals.lostRequestsCount,
    );
    this.#one("items_total", "Items that reached the outputs.", () => totals.itemsScraped);
    this.#one("items_dropped_total", "Items that were dropped.", () => totals.itemsDropped);
    this.#one("response_bytes_total", "Bytes downloaded.", () => totals.responseBytes);
    this.#one("cache_hits_total", "Responses replayed from the cache.", () => totals.cacheHits);
    this.#many("responses_total", "status", "Responses.", () =>
      byKnownStatus(totals.responseStatusCount),
    );
    this.#many("failures_total", "kind", "Requests that failed for good.", () =>
      Object.entries(totals.failures),
    );
    this.#many("skipped_total", "reason", "Requests left out on purpose.", () =>
      Object.entries(totals.skipped),
    );
  }

  #defineState(): void {
    const { stats, settings } = this.context;
    const missed = (): number =>
      missedShares({ stats: stats.totals, evidence: stats.evidence }, settings.expect).length;
    this.#one("missed_expectations", "Those of maxLost and filled that are missed so far.", missed);
    this.#one("pending_requests", "Requests not yet finished.", (now) => now.pending);
    this.#one("in_flight_requests", "Requests on the wire.", (now) => now.inFlight);
    this.#one("stalled_requests", "Requests stuck in one stage.", (now) => now.stalls.length);
    this.#one("active_domains", "Domains with requests left.", (now) => now.activeDomains);
    this.#many("held_domains", "limit", "Domains, by what holds them back.", (now) => now.held);
    this.#one("time_left_seconds", "An estimate, or NaN.", (now) => (now.leftMs ?? NaN) / 1000);
    this.#one("memory_bytes", "The process's resident memory.", () => process.memoryUsage.rss());
  }

  #defineDomains(): void {
    const { sites, clock } = this.context;
    const labelled = (read: (domain: Domain) => number): ByLabel =>
      [...this.#labelled].map((key) => {
        const domain = sites.domains.get(key);
        return [key, domain ? read(domain) : 0];
      });
    this.#many("domain_requests_total", "domain", "Requests sent.", () => this.#sent);
    this.#many("domain_refusals_total", "domain", "Answers that refuse.", () => this.#refused);
    this.#many("domain_backlog_requests", "domain", "Requests queued.", () =>
      labelled(({ backlog }) => backlog),
    );
    this.#many("domain_delay_seconds", "domain", "The time between sends in force.", () =>
      labelled(({ throttles }) => throttles.pace(clock.now(), STEADY_WITHIN_MS).delayMs / 1000),
    );
  }

  #one(name: string, help: string, read: (now: Snapshot) => number): void {
    this.#many(name, undefined, help, (now) => [["", read(now)]]);
  }

  #many(
    name: string,
    label: string | undefined,
    help: string,
    read: (now: Snapshot) => ByLabel,
  ): void {
    const labelNames = label ? [label] : [];
    const options = { name: `crawl_${name}`, help, labelNames, registers: [this.#registry] };
    const metric = name.endsWith("_total") ? new Counter(options) : new Gauge(options);
    this.#readers.push((now) => {
      metric.reset();
      for (const [value, count] of read(now)) metric.inc(label ? { [label]: value } : {}, count);
    });
  }

  #labelOf({ key }: Domain): string {
    if (this.#labelled.size < MOST_LABELLED_DOMAINS) this.#labelled.add(key);
    return this.#labelled.has(key) ? key : OTHER;
  }
}

/** A site can answer with any three digits. */
function byKnownStatus(counts: Record<string, number>): ByLabel {
  const known = new Map<string, number>();
  for (const [status, count] of Object.entries(counts))
    add(known, status in STATUS_CODES ? status : OTHER, count);
  return known;
}

function add(counts: Map<string, number>, label: string, count: number): void {
  counts.set(label, (counts.get(label) ?? 0) + count);
}
