import type { Response } from "@crawl/core";
import type { RequestRecord } from "@crawl/core/internal";

/** With more lists than this under way, a wall shows as a row of answers. */
const MOST_LISTS = 32;
/** A list's last page still has the site's layout around it, which is most of its size. */
const LEAST_SHARE = 0.25;
const LAYOUT_BYTES = 2000;

/** What a callback made of a page. */
export interface Reading {
  readonly hasYielded: boolean;
  readonly nextPage: RequestRecord | undefined;
}

/** One origin's URLs that are the only way on from a list's page. A wall that took one would take the rest. */
export class NextPages {
  /** Each with what is known of the page that led to it. */
  readonly #links = new Map<string, { bytes: number; wasNextPage: boolean }>();

  /** Whether two pages in a row have led to it. One page with one link is not yet a list. */
  isInList(url: string): boolean {
    return this.#links.get(url)?.wasNextPage === true;
  }

  /** Tells whether a list breaks off at this page: it gives nothing, or is the last and far smaller. */
  notePage(url: string, { body }: Response, { hasYielded, nextPage }: Reading): boolean {
    const before = this.#links.get(url)?.bytes;
    const wasNextPage = this.#links.delete(url);
    if (nextPage) this.#links.set(nextPage.url, { bytes: body.length, wasNextPage });
    if (this.#links.size > MOST_LISTS) this.#links.delete(this.#links.keys().next().value!);
    if (before === undefined || nextPage || body.length === 0) return false;
    return !hasYielded || (before > LAYOUT_BYTES && body.length < LEAST_SHARE * before);
  }
}
