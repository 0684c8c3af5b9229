import { hash } from "node:crypto";
import type { SkipReason } from "@crawl/core";
import { redactUrl, type RequestRecord, routeOf } from "@crawl/core/internal";
import { LRUCache } from "lru-cache";
import { atMost } from "../lib/at-most.js";
import { canonicalUrl, keyOf, withPlainEscapes } from "../store/fingerprint.js";
import type { Lease } from "../store/job.js";
import type { Uses } from "../store/run-parts.js";
import { withoutSessionId } from "./traps.js";
import { Users } from "./users.js";
import { ownHeadersOf, ownJarOf } from "./variants.js";
import type { Visit } from "./visit.js";

// Which requests count as duplicates. The store has the last word: it knows every key of the pass.

/** Two generations of this many hold a site's menus, in a few megabytes. */
const PER_GENERATION = 20_000;
const LONGEST_URL = 512;
/** More values than this, in the headers that pages give to one URL, are taken for a counter's. */
const MOST_VARIANTS = 100;

type Parts = Uses<"spider" | "settings" | "pass">;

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

/** The key of a request that a page led to. */
export function linkKeyOf(request: RequestRecord, parts: Parts): string {
  return keyWith(request, variantOf(request, parts), parts);
}

/** The key of the URL that was linked, since a redirect's target may be new in each pass. */
export function linkedKeyOf({ key, request }: Lease, parts: Parts): string {
  const url = request.redirects?.[0];
  return url ? linkKeyOf({ ...request, url }, parts) : key;
}

/** What its headers add to its key. A token counts as the user whom it stands for. */
function variantOf(request: RequestRecord, { settings }: Parts): string {
  if (!request.headers) return "";
  const { telling, tokens, hasCredential } = ownHeadersOf(request, settings);
  const { user = "" } = request;
  return hasCredential || (tokens && user) ? `${telling}\nuser ${user}` : telling;
}

function keyWith(
  request: RequestRecord,
  headers: string,
  { spider, settings, pass }: Parts,
): string {
  const atUrl = (url: string): RequestRecord =>
    url === request.url || spider.fingerprint ? request : { ...request, url };
  const url = withoutSessionId(request.url);
  if (!pass.hasVariants) return keyOf(atUrl(url), spider);
  const jar = ownJarOf(request, settings);
  const route = (request.render ?? settings.rendering) ? routeOf(url) : "";
  // A file is no duplicate of a page, nor of another that redirects to the same place.
  const file = request.saveTo ? `\nsaveTo ${request.saveTo} ${request.file?.id}` : "";
  const variant = route + file + ((jar || headers) && `\n${jar}\n${headers}`);
  return keyOf(atUrl(withPlainEscapes(url)), spider, variant);
}

/** Gives requests their keys. Most links on a page were queued lately, and need no hashing or look-up. */
export class Duplicates {
  #young = new Set<string>();
  #old = new Set<string>();
  #epoch = 0;

  /** By a request's key without its headers: the values that those have had. */
  readonly #variants = new LRUCache<string, Set<string>>(atMost(PER_GENERATION));
  readonly users: Users;
  #hasWarned = false;

  constructor(private readonly parts: Parts & Uses<"job" | "log">) {
    this.users = new Users(parts, (request) => linkKeyOf(request, parts));
  }

  wasQueuedLately(request: RequestRecord): boolean {
    const { epoch } = this.parts.job;
    // What was queued in an earlier epoch may not have been kept.
    if (epoch !== this.#epoch)
      [this.#young, this.#old, this.#epoch] = [new Set(), new Set(), epoch];
    const name = this.#nameOf(request);
    if (name === undefined) return false;
    if (this.#young.has(name)) return true;
    if (!this.#old.has(name)) return false;
    this.#remember(name);
    return true;
  }

  /** For a request that is being queued. `visit` is that of the page which gave it, if one did. */
  keyFor(request: RequestRecord, isFiltered: boolean, visit?: Visit): string {
    if (visit) this.users.nameLink(request, visit);
    else if (!request.redirects) this.users.nameStart(request);
    const isExcess =
      visit && isFiltered && request.headers && this.#isOneTooMany(request, visit.lease.request);
    const key = isExcess ? keyWith(request, "", this.parts) : linkKeyOf(request, this.parts);
    const name = isFiltered ? this.#nameOf(request) : undefined;
    if (name !== undefined) this.#remember(name);
    return key;
  }

  /** The first release left `|` and `^` in a path as they were written, and session ids in the key. */
  formerKeyOf(request: RequestRecord): string | undefined {
    const { pass, spider } = this.parts;
    if (pass.hasVariants) return undefined;
    const url = request.url.replace(/^[^?#]*/, (path) =>
      path.replace(/%7C|%5E/g, decodeURIComponent),
    );
    return withoutSessionId(url) === request.url ? undefined : keyOf({ ...request, url }, spider);
  }

  /** Whether it would be one more set of headers for its URL, in a row that may never end. */
  #isOneTooMany(request: RequestRecord, source: RequestRecord): boolean {
    const { settings } = this.parts;
    const { telling, hasCursor } = ownHeadersOf(request, settings);
    if (!telling || hasCursor) return false;
    const [group, digest] = [
      keyWith(request, "", this.parts),
      hash("sha256", telling, "base64url"),
    ];
    const known = this.#variants.get(group) ?? new Set<string>();
    if (known.size < MOST_VARIANTS) this.#variants.set(group, known.add(digest));
    // Only a value that changes from a page to its links can lead to ever more pages.
    const before = ownHeadersOf(source, settings).telling;
    if (known.has(digest) || !before || before === telling) return false;
    if (!this.#hasWarned) {
      this.parts.log.warn(
        { url: redactUrl(request.url) },
        `One URL was requested with over ${MOST_VARIANTS} sets of headers, and further ones count as duplicates. ` +
          "To fetch them all, pass dontFilter. If a header does not change the page, set it in a middleware.",
      );
    }
    this.#hasWarned = true;
    return true;
  }

  /** A text that stands for its key, if it has one that is quicker to make. */
  #nameOf(request: RequestRecord): string | undefined {
    const { spider, settings } = this.parts;
    const { url, method, body, headers } = request;
    return method || body || headers || request.render || request.saveTo || spider.fingerprint
      ? undefined
      : ownJarOf(request, settings) + url;
  }

  #remember(url: string): void {
    if (url.length > LONGEST_URL) return;
    if (this.#young.size >= PER_GENERATION) [this.#old, this.#young] = [this.#young, new Set()];
    this.#young.add(url);
  }
}
