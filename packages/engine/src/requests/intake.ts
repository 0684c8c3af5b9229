import type { SkipReason } from "@crawl/core";
import {
  namedHandler,
  type RequestRecord,
  savedHandler,
  type Settings,
} from "@crawl/core/internal";
import type { Context } from "../context/context.js";
import { countSkip } from "../context/outcomes.js";
import type { Boundaries } from "../fetch/boundaries.js";
import type { Cache } from "../fetch/cache/cache-folder.js";
import { canonicalUrl, keyOf } from "../store/fingerprint.js";
import type { Entry } from "../store/job.js";
import { encodeRecord } from "../store/record-codec.js";
import { originOf } from "../lib/domain-key.js";
import { RecentUrls } from "./recent-urls.js";

/** Requests that the cache can answer queue here, where no domain's limits hold them up. */
export const CACHE_QUEUE = "http://cache.invalid";

/** Decides which requests enter the frontier, and under which key and queue. */
export class Intake {
  readonly #context: Context;
  readonly #boundaries: Boundaries;
  readonly #cache: Cache | undefined;
  #recent = new RecentUrls();
  #lapses = 0;

  constructor(context: Context, boundaries: Boundaries, cache: Cache | undefined) {
    this.#context = context;
    this.#boundaries = boundaries;
    this.#cache = cache;
  }

  /** Gives a request's handlers their names. Throws if the job could not keep or run it. */
  check(record: RequestRecord): void {
    const { callback, errback, meta } = record;
    const named = this.#context.job.saved ? savedHandler : namedHandler;
    if (callback !== undefined) record.callback = named(this.#context.spider, callback);
    else if (!this.#context.spider.parse) {
      throw new TypeError(
        "The request has no callback, and the spider has no parse(). Add one of them.",
      );
    }
    if (errback !== undefined) record.errback = named(this.#context.spider, errback);
    const mayNotSave =
      meta !== undefined ||
      typeof record.callback === "function" ||
      typeof record.errback === "function";
    if (mayNotSave && this.#context.job.saved) encodeRecord(record);
  }

  /** The request's entry, which must be committed. Nothing if it is skipped, which is counted. */
  admit(record: RequestRecord, { isRepeat = false } = {}): Entry | undefined {
    const { spider, sites, settings, job } = this.#context;
    // What was added before a lapse may not have been kept.
    if (job.lapses && job.lapses > this.#lapses)
      [this.#recent, this.#lapses] = [new RecentUrls(), job.lapses];
    const unique = !record.dontFilter && !isExemptHop(record);
    const isKeyedByUrl = !record.method && !record.body && !spider.fingerprint;
    const skip = (reason: SkipReason): undefined => {
      if (!isRepeat) countSkip(this.#context, record, reason);
    };
    if (unique && isKeyedByUrl && this.#recent.has(record.url)) return skip("duplicate");

    const origin = originOf(record.url);
    const reason = whyOutOfScope(record, origin, this.#boundaries, settings);
    if (reason) return skip(reason);

    const key = keyOf(record, spider);
    if (unique && isKeyedByUrl) this.#recent.add(record.url);
    const { name: queue, domain } = sites.origin(this.#cache?.has(record) ? CACHE_QUEUE : origin);
    return { key, queue, domain: domain.key, unique, request: record, isRepeat };
  }
}

/** Asked when a request is queued, and again at its turn, since a later run may be narrower. */
export function whyOutOfScope(
  { depth = 0 }: RequestRecord,
  origin: string,
  boundaries: Pick<Boundaries, "isOffsite">,
  { maxDepth }: Settings,
): SkipReason | undefined {
  if (boundaries.isOffsite(origin)) return "offsite";
  return depth > maxDepth ? "maxDepth" : undefined;
}

/** A redirect back into its own chain, as at a cookie wall, is not a duplicate. */
function isExemptHop({ url, redirects, unfilteredChain }: RequestRecord): boolean {
  if (!redirects) return false;
  return unfilteredChain === true || redirects.map(canonicalUrl).includes(canonicalUrl(url));
}
