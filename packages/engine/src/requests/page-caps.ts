import { type Settings, settingsFor } from "@crawl/core/internal";
import { LATER } from "../fetch/outcome.js";
import { Cap } from "../lib/cap.js";
import type { Domain } from "../scheduler/domain.js";
import type { Scheduler } from "../scheduler/scheduler.js";
import type { VisitOutcome, VisitStep } from "./visit.js";

/** `maxPages`, and each domain's own cap. No page is downloaded that would be one too many. */
export class PageCaps {
  readonly #byDomain = new Map<string, Cap>();

  constructor(
    readonly crawl: Cap,
    private readonly settings: Settings,
    private readonly scheduler: Scheduler,
  ) {}

  readonly forCrawl: VisitStep = (visit, next) => {
    if (this.crawl.limit === Infinity) return next(visit);
    return this.crawl.hasRoom ? within(this.crawl, () => next(visit)) : Promise.resolve(LATER);
  };

  readonly forDomain: VisitStep = (visit, next) => {
    const { origin } = visit;
    const cap = this.#capOf(origin.domain);
    if (!cap) return next(visit);
    const drainIfSpent = (): void => {
      if (cap.isSpent) this.scheduler.setDraining(origin, true);
    };
    if (cap.hasRoom) return within(cap, () => next(visit)).finally(drainIfSpent);
    drainIfSpent();
    if (cap.isSpent) return Promise.resolve({ type: "skipped", reason: "maxPagesPerDomain" });
    // A request under way may fail, and leave room for this one.
    void cap.settled().then(this.scheduler.lock(origin));
    return Promise.resolve(LATER);
  };

  #capOf({ key, tally }: Domain): Cap | undefined {
    const { maxPages } = settingsFor(this.settings, key);
    if (maxPages === Infinity) return undefined;
    let cap = this.#byDomain.get(key);
    if (!cap) this.#byDomain.set(key, (cap = new Cap(maxPages, tally.pages)));
    cap.limit = maxPages;
    // In a shared job the tally also grows while other workers have the domain.
    cap.used = Math.max(cap.used, tally.pages);
    return cap;
  }
}

async function within(cap: Cap, fetch: () => Promise<VisitOutcome>): Promise<VisitOutcome> {
  let outcome: VisitOutcome = LATER;
  const reserving = cap.reserve();
  try {
    if (!reserving || (await reserving)) outcome = await fetch();
    return outcome;
  } finally {
    cap.settle(outcome.type === "page");
  }
}
