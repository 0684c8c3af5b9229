import type { CrawlView } from "../crawl-view.js";
import type { Domain } from "../../scheduler/domain.js";
import type { ObservedAnswer, Observer } from "../../scheduler/observer.js";
import type { Hold } from "../../throttles/throttle-stack.js";
import { STEADY_WITHIN_MS } from "../monitor.js";
import { wasRefused } from "../../throttles/refusal.js";
import { Timeline } from "./timeline.js";

export interface DomainTraffic {
  readonly timeline: Timeline;
  /** Each limit that set the pace, and the least and the most delay that it asked for. */
  readonly paces: Map<string, { leastMs: number; mostMs: number }>;
  /** Earlier traffic is missing: it was another run's, or the domain was not among the busiest. */
  readonly isPartial: boolean;
  /** Its requests, sent and queued. */
  weight: number;
}

/** Five times as many as are plotted, since the busiest change as a crawl goes on. */
const KEPT = 500;
/** A wait this many times the average gap is a pause rather than the pace. */
const PAUSE_IN_GAPS = 2;

/** Keeps a timeline for each domain, or for the busiest ones if there are many. */
export class Traffic implements Observer {
  readonly byDomain = new Map<string, DomainTraffic>();

  constructor(private readonly context: CrawlView) {
    context.scheduler.observers.push(this);
  }

  onSend(domain: Domain, nowMs: number): void {
    const traffic = this.#of(domain, nowMs);
    const own = domain.throttles.pace(nowMs, STEADY_WITHIN_MS);
    const { throttles: shared } = this.context.scheduler.crawl;
    const crawlWide = shared.pace(nowMs, STEADY_WITHIN_MS);
    const { delayMs, limit } = crawlWide.delayMs > own.delayMs ? crawlWide : own;
    const quotaMs = Math.max(domain.throttles.pace(nowMs).delayMs, shared.pace(nowMs).delayMs);
    traffic.timeline.send(nowMs, delayMs, quotaMs);
    traffic.weight = domain.tally.requests + domain.backlog;
    if (limit === undefined) return;
    const { leastMs = delayMs, mostMs = delayMs } = traffic.paces.get(limit) ?? {};
    traffic.paces.set(limit, {
      leastMs: Math.min(leastMs, delayMs),
      mostMs: Math.max(mostMs, delayMs),
    });
  }

  onAnswer(domain: Domain, answer: ObservedAnswer): void {
    const { nowMs, status, latencyMs } = answer;
    const { timeline } = this.#of(domain, nowMs);
    if (status !== undefined) timeline.answer(nowMs, latencyMs);
    if (wasRefused(answer)) timeline.mark(nowMs, "refusals");
    else if (status === undefined || status >= 500) timeline.mark(nowMs, "errors");
  }

  onHold(domain: Domain, { untilMs, limit, isPause }: Hold): void {
    const timeline = this.byDomain.get(domain.key)?.timeline;
    if (!timeline || untilMs === Infinity) return;
    const waitMs = untilMs - timeline.lastEventMs;
    if (isPause) return timeline.pause(untilMs, limit);
    // While answers are due, a long wait may only be the latest time that one is waited for.
    if (domain.inFlight > 0 || waitMs < 2 * STEADY_WITHIN_MS) return;
    const { delayMs } = domain.throttles.pace(this.context.clock.now());
    if (waitMs > PAUSE_IN_GAPS * delayMs) timeline.pause(untilMs, limit);
  }

  #of({ key, tally, backlog }: Domain, nowMs: number): DomainTraffic {
    let traffic = this.byDomain.get(key);
    if (traffic) return traffic;
    if (this.byDomain.size >= 2 * KEPT) {
      const ranked = [...this.byDomain].sort(([, a], [, b]) => b.weight - a.weight);
      for (const [quiet] of ranked.slice(KEPT)) this.byDomain.delete(quiet);
    }
    traffic = {
      timeline: new Timeline(nowMs),
      paces: new Map(),
      isPartial: tally.requests > 0,
      weight: tally.requests + backlog,
    };
    this.byDomain.set(key, traffic);
    return traffic;
  }
}
