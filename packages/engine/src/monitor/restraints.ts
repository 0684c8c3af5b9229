import type { CrawlView } from "./crawl-view.js";
import type { Domain } from "../scheduler/domain.js";
import type { Hold } from "../throttles/throttle-stack.js";

/** Why a domain is not sending at this moment. */
export interface Restraint {
  /** A limit's name, or `"outage"`, `"response"` (the site is answering) or `"backpressure"`. */
  readonly name: string;
  /** Absent when it ends with an event, rather than at a time. */
  readonly leftMs?: number;
}

/** Gives a function that tells what holds a domain now. It is good until the crawl moves on. */
export function restraintsOf({
  scheduler,
  clock,
}: CrawlView): (domain: Domain) => Restraint | undefined {
  const nowMs = clock.now();
  const outages = new Map<Domain, Hold | undefined>();
  for (const origin of scheduler.parked) outages.set(origin.domain, origin.parked);

  return (domain) => {
    const hasWork = domain.waitingSinceMs !== undefined;
    const hold = domain.hold ?? (hasWork ? scheduler.crawlHold : outages.get(domain));
    if (hold?.untilMs === Infinity) return { name: hold.limit };
    if (hold) return { name: hold.limit, leftMs: Math.max(0, hold.untilMs - nowMs) };
    // Every throttle agrees, so the crawl has no room: its callbacks or outputs are behind.
    if (hasWork) return { name: "backpressure" };
    return domain.inFlight > 0 ? { name: "response" } : undefined;
  };
}
