import type { RequestRecord, Settings } from "@crawl/core/internal";
import { hostOf, originOf } from "../lib/domain-key.js";
import type { Scheduler } from "../scheduler/scheduler.js";
import type { FetchStep } from "./call.js";
import { SkipError } from "./errors.js";

const MOST_REMEMBERED = 2000;

/** Skips a request for another site. One is queued only if an earlier run allowed more domains. */
export function allowedDomains(boundaries: Boundaries, scheduler: Scheduler): FetchStep {
  return (call, next) => {
    if (!boundaries.isOffsite(call.origin.name)) return next(call);
    if (call.turn) scheduler.setDraining(call.origin, true);
    return Promise.reject(new SkipError("offsite", call.request));
  };
}

/** Where a crawl may go: `allowedDomains`, and who may lead it to a private address. */
export class Boundaries {
  readonly #allowed: ReadonlySet<string>;
  /** The answers for the origins that were asked about lately, since every link is. */
  readonly #offsite = new Map<string, boolean>();
  /** Origins that the user chose, or that turned out to be on a private network. */
  readonly #private = new Set<string>();
  readonly #chosen: ReadonlySet<string>;
  #hasReadPublicPage = false;

  constructor({ allowedDomains, startUrls }: Settings) {
    this.#allowed = new Set(allowedDomains);
    this.#chosen = new Set(startUrls.map((url) => new URL(url).origin));
  }

  isOffsite(origin: string): boolean {
    if (this.#allowed.size === 0) return false;
    let isOffsite = this.#offsite.get(origin);
    if (isOffsite === undefined) {
      if (this.#offsite.size === MOST_REMEMBERED) this.#offsite.clear();
      this.#offsite.set(origin, (isOffsite = !this.#isAllowed(hostOf(origin))));
    }
    return isOffsite;
  }

  noteResponse(origin: string, isPublic: boolean): void {
    if (isPublic) this.#hasReadPublicPage = true;
    else this.#private.add(origin);
  }

  isPublicPage(url: string): boolean {
    return !this.#private.has(originOf(url));
  }

  /**
   * A bare URL given to `this.fetch` may have been read off any page. So once a public one has been
   * read, it can reach only the private origins that the user had already led the crawl to.
   */
  mayBeSteered({ url, referer }: RequestRecord): boolean {
    if (referer !== undefined) return this.isPublicPage(referer);
    return this.#hasReadPublicPage && this.isPublicPage(url) && !this.#chosen.has(originOf(url));
  }

  #isAllowed(host: string): boolean {
    while (!this.#allowed.has(host)) {
      const dotAt = host.indexOf(".");
      if (dotAt < 0) return false;
      host = host.slice(dotAt + 1);
    }
    return true;
  }
}
