import type { RequestRecord } from "@crawl/core/internal";
import { LRUCache } from "lru-cache";
import { hopTo } from "../../fetch/redirect.js";
import { canonicalUrl } from "../../store/fingerprint.js";
import { isFiltered, returnsToChain } from "../duplicates.js";
import { withoutSessionId } from "../traps.js";
import { plain, spellingsOf } from "./routes.js";

const MOST_HOPS = 50_000;
/** A notice has few links. */
const MOST_EXITS = 100;

/** A page that chains of redirects have ended at. */
interface Notice {
  /** Their last hops, by the URL that each began with, until they are asked for again. */
  readonly hops: Map<string, RequestRecord>;
  /** Where its links were redirected to. */
  readonly exits: Set<string>;
  /** A lone chain may be the spider's way to a login form, which it wants only once. */
  chains: number;
  isPassed: boolean;
}

/**
 * A consent or login page that has a form or a link looks like any page that many URLs redirect to,
 * so its callback gets it once. When the spider has got past it, those URLs are asked for again.
 */
export class Notices {
  /** Hops back to those URLs, for the queue to take. */
  readonly due: RequestRecord[] = [];
  readonly #notices = new LRUCache<string, Notice>({ maxSize: MOST_HOPS });

  /** For a queued request that gave a page, or was its duplicate. */
  noteEnd(request: RequestRecord): void {
    this.noteExit(request);
    if (request.redirects) this.#noteArrival(request);
  }

  /** The same for `this.fetch`. One from a notice has passed it if it posted, or was led back. */
  noteExit(request: RequestRecord): void {
    const { url, referer, redirects, method = "GET", unfilteredChain } = request;
    const hasPosted = method !== "GET" || unfilteredChain;
    if (!referer || !(hasPosted || redirects) || this.#notices.size === 0) return;
    const name = nameOf(referer, request);
    const notice = this.#notices.get(name);
    if (!notice) return;
    const exits = spellingsOf(plain(url));
    if (notice.exits.size < MOST_EXITS) for (const exit of exits) notice.exits.add(exit);
    notice.isPassed ||= hasPosted || exits.some((exit) => notice.hops.has(exit));
    this.#update(name, notice);
  }

  #noteArrival(hop: RequestRecord): void {
    if (!isFiltered(hop) || returnsToChain(hop)) return;
    const [name, start] = [nameOf(hop.url, hop), plain(hop.redirects![0]!)];
    const known = this.#notices.get(name);
    const notice = known ?? { hops: new Map(), exits: new Set(), chains: 0, isPassed: false };
    notice.chains++;
    notice.isPassed ||= notice.exits.has(start);
    if (notice.hops.size < MOST_HOPS - 1) notice.hops.set(start, hop);
    this.#update(name, notice);
  }

  #update(name: string, notice: Notice): void {
    if (notice.isPassed && notice.chains > 1) {
      for (const hop of notice.hops.values()) this.due.push(backToStart(hop));
      notice.hops.clear();
    }
    // The cache counts an entry's size anew only if it is a new value.
    this.#notices.set(name, { ...notice }, { size: notice.hops.size + 1 });
  }
}

function nameOf(url: string, { cookieJar = "default" }: RequestRecord): string {
  return `${cookieJar} ${canonicalUrl(withoutSessionId(plain(url)))}`;
}

function backToStart({
  itemsDelivered: _count,
  itemsLost: _lost,
  ...hop
}: RequestRecord): RequestRecord {
  const redirects = hop.redirects!;
  return { ...hopTo(new URL(redirects[0]!), hop), chainStart: redirects.length + 1 };
}
