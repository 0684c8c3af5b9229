import type { RequestRecord, Settings } from "@crawl/core/internal";
import { hostOf, originOf } from "../lib/domain-key.js";
import type { Scheduler } from "../scheduler/scheduler.js";
import type { FetchStep } from "./call.js";
import { SkipError } from "./errors.js";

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
    for (let host = hostOf(origin); !this.#allowed.has(host);) {
      const dotAt = host.indexOf(".");
      if (dotAt < 0) return true;
      host = host.slice(dotAt + 1);
    }
    return false;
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
}
