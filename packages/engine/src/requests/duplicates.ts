import type { SkipReason, Spider } from "@crawl/core";
import type { RequestRecord } from "@crawl/core/internal";
import { canonicalUrl, keyOf } from "../store/fingerprint.js";
import type { Job } from "../store/job.js";
import { withoutSessionId } from "./traps.js";

// Which requests count as duplicates. The store has the last word: it knows every key of the pass.

/** Two generations of this many hold a site's menus, in a few megabytes. */
const PER_GENERATION = 20_000;
const LONGEST_URL = 512;

/** Whether a request is dropped if its key has been seen. */
export function isFiltered({ dontFilter, unfilteredChain }: RequestRecord): boolean {
  return !dontFilter && !unfilteredChain;
}

/** As a redirect does at a cookie wall. */
export function returnsToChain({ url, redirects = [] }: RequestRecord): boolean {
  const keyed = (href: string): string => canonicalUrl(withoutSessionId(href));
  return redirects.map(keyed).includes(keyed(url));
}

/** Why a request whose key has been seen is skipped. */
export function reasonForSeen({ url }: RequestRecord): SkipReason {
  return withoutSessionId(url) === url ? "duplicate" : "trap";
}

/** Gives requests their keys. Most links on a page were queued lately, and need no hashing or look-up. */
export class Duplicates {
  #young = new Set<string>();
  #old = new Set<string>();
  #epoch = 0;

  constructor(
    private readonly spider: Spider,
    private readonly job: Pick<Job, "epoch">,
  ) {}

  wasQueuedLately(request: RequestRecord): boolean {
    // What was queued in an earlier epoch may not have been kept.
    if (this.job.epoch !== this.#epoch)
      [this.#young, this.#old, this.#epoch] = [new Set(), new Set(), this.job.epoch];
    if (!this.#isKeyedByUrl(request)) return false;
    if (this.#young.has(request.url)) return true;
    if (!this.#old.has(request.url)) return false;
    this.#remember(request.url);
    return true;
  }

  /** For a request that is being queued. */
  keyFor(request: RequestRecord, isFiltered: boolean): string {
    const url = this.spider.fingerprint ? request.url : withoutSessionId(request.url);
    const key = keyOf(url === request.url ? request : { ...request, url }, this.spider);
    if (isFiltered && this.#isKeyedByUrl(request)) this.#remember(request.url);
    return key;
  }

  #isKeyedByUrl({ method, body }: RequestRecord): boolean {
    return !method && !body && !this.spider.fingerprint;
  }

  #remember(url: string): void {
    if (url.length > LONGEST_URL) return;
    if (this.#young.size >= PER_GENERATION) [this.#old, this.#young] = [this.#young, new Set()];
    this.#young.add(url);
  }
}
