import type { SkipReason } from "@crawl/core";
import type { RequestRecord } from "@crawl/core/internal";
import type { Boundaries } from "../fetch/boundaries.js";
import { originOf } from "../lib/domain-key.js";
import type { Entry } from "../store/job.js";
import type { Uses } from "../store/run-parts.js";
import type { Session } from "../store/store.js";
import { traceHome } from "../transport/credentials.js";
import { Duplicates, isFiltered } from "./duplicates.js";
import type { Visit } from "./visit.js";

interface Parts extends Uses<
  "spider" | "settings" | "log" | "job" | "pass" | "sites" | "outcomes"
> {
  session: Session;
  boundaries: Boundaries;
}

interface Occasion {
  /** An earlier run has seen the request already, so a skip is not counted. */
  isRepeat?: boolean;
  /** That of the page which led to it. */
  visit?: Visit;
}

/** Decides which requests enter the queue, and under which key and origin. */
export class Enqueuer {
  readonly #duplicates: Duplicates;

  constructor(private readonly parts: Parts) {
    this.#duplicates = new Duplicates(parts);
  }

  /** Throws if a request that the spider made could not be kept or run. */
  check(request: RequestRecord): void {
    if (request.callback === undefined && !request.saveTo && !this.parts.spider.parse)
      throw new TypeError(
        "The request has no callback, and the spider has no parse(). Add one of them.",
      );
    this.parts.session.check(request);
  }

  /** What `follow` must wait for, if anything. */
  prepare(visit: Visit, request: RequestRecord): Promise<void> | undefined {
    return request.headers && this.#duplicates.users.agreeOnLogin(request, visit);
  }

  /** For a request that a page led to. Tells whether it got as far as the store, which may yet find it a duplicate. */
  follow(visit: Visit, request: RequestRecord): boolean {
    const entry = this.entryFor(request, { visit });
    if (!entry) return false;
    traceHome(request, visit.lease.request);
    visit.transaction.addRequest(entry);
    return true;
  }

  /** Nothing if it is skipped. */
  entryFor(request: RequestRecord, { isRepeat = false, visit }: Occasion = {}): Entry | undefined {
    const { sites, settings, boundaries, outcomes } = this.parts;
    const skip = (reason: SkipReason): undefined => {
      if (!isRepeat) outcomes.skipped(request, reason);
    };
    const origin = originOf(request.url);
    if (boundaries.isOffsite(origin)) return skip("offsite");
    const unique = isFiltered(request);
    if (unique && !request.redirects && this.#duplicates.wasQueuedLately(request))
      return skip("duplicate");
    if ((request.depth ?? 0) > settings.maxDepth) return skip("maxDepth");

    const key = this.#duplicates.keyFor(request, unique, visit);
    const { name: queue, domain } = sites.origin(origin);
    const formerKey = this.#duplicates.formerKeyOf(request);
    return { key, formerKey, queue, domain: domain.key, unique, request, isRepeat };
  }
}
