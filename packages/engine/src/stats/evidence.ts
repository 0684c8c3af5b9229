import type { CrawlStats } from "@crawl/core";

export interface Totals {
  stats: CrawlStats;
  evidence: Evidence;
  /** Absent for a farm, which is judged by its totals alone. */
  run?: RunCounts;
}

/** What one run counted, which the totals of a resumed job would hide. */
export interface RunCounts {
  errors: number;
  /** Parsed or unchanged, and those among them on which the spider's code threw. */
  pages: number;
  brokenPages: number;
  items: number;
}

/** What the verdict on a pass needs beside its stats. Like them, it is summed over runs. */
export interface Evidence {
  /** Start requests that were given, whatever became of them. */
  starts: number;
  /** Start values and lines of a list that made no request. They are lost, and no retry helps. */
  badStarts: number;
  /** Requests that got no page because a middleware or hook threw. */
  brokenRequests: number;
  /** Pages that count as parsed, but that were shut, or whose callback threw or lost an item. */
  lostPages: number;
  /** Those among them that were only a challenge, a closed sign, or the login that a start page led to. */
  closedPages: number;
  /** Links that used to give something, and led to a login or to what may be a closed sign. None counts as lost. */
  turnedAway: number;
  /** Calls of `this.fetch` that got their response. */
  fetches: number;
  /** The files of `saveTo`, whatever the spider made of their failures. */
  files: { saved: number; failed: number };
  /** List pages that answered 404 or 410, and had not in the pass before. */
  vanishedLists: number;
  /** List pages of an earlier pass that were lost in this one. */
  lostLists: number;
  /** The items delivered. */
  fill: Fill;
  /** The items that unchanged pages last gave, and in how many each expected field was empty. */
  unchanged: { items: number; empty: Record<string, number> };
  /** Unchanged pages of which it is not known how many items they gave. */
  uncountedPages: number;
}

/** A number of items, and for each field in how many of them it has a value. */
export interface Fill {
  items: number;
  filled: Record<string, number>;
}

export function emptyEvidence(): Evidence {
  return {
    starts: 0,
    badStarts: 0,
    brokenRequests: 0,
    lostPages: 0,
    closedPages: 0,
    turnedAway: 0,
    fetches: 0,
    files: { saved: 0, failed: 0 },
    vanishedLists: 0,
    lostLists: 0,
    fill: { items: 0, filled: {} },
    unchanged: { items: 0, empty: {} },
    uncountedPages: 0,
  };
}

/** A name from a site may also be that of something that every object inherits. */
export function countOf(counts: Readonly<Record<string, number>>, name: string): number {
  return Object.hasOwn(counts, name) ? counts[name]! : 0;
}
