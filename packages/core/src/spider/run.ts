import type { SpiderSettings } from "./declared-settings.js";
import type { Miss } from "./expectations.js";
import type { CrawlStats } from "./stats.js";

/** The options of `start()` and `stream()`. They mirror the flags of `crawl run`. */
export interface RunOptions {
  /** Files or tables to add items to: `items.csv`, `shop.sqlite#books`, `postgres://host/shop`. */
  output?: string | readonly string[];
  /** Files or tables to replace with the items. */
  overwrite?: string | readonly string[];
  /** Overrides the spider's own fields. */
  settings?: SpiderSettings;
  /** Added to `this.args`. Only arguments given to the constructor reach field initialisers. */
  args?: Readonly<Record<string, string>>;
  /** A file of start URLs, or `"-"` for standard input. It replaces the spider's own. */
  urls?: string;
  /** A file for the stats, as JSON. */
  stats?: string;
  /** A folder in which the job is saved, so that it can resume. */
  state?: string;
  /** If the saved job is finished, begin a new pass. */
  recrawl?: boolean;
  /** Run only the saved job's failed requests. */
  retryFailed?: boolean;
  /** The URL of a Redis server through which workers share the whole job. */
  redis?: string;
  /** The name of the job on Redis. Default: the spider's name. */
  job?: string;
  /** The URL of a Redis server through which crawls share their limits alone. */
  sharedLimits?: string;
  /** A folder from which responses are replayed. */
  cache?: string;
  /** A file to append what was added, changed and removed since the last pass. It needs `itemKey` and `state`. */
  changes?: string;
  /** A file for the failed requests, as JSON Lines. */
  failures?: string;
  /** A file for a report on the crawl, as HTML. */
  report?: string;
  /** A loopback port on which to serve Prometheus metrics. */
  metrics?: number;
  /** A pino level. Default `"info"`. */
  logLevel?: string;
  /** Log to this file instead of standard error. */
  logFile?: string;
  /** Aborting it stops the crawl. */
  signal?: AbortSignal;
}

/** Why a run ended. */
export type EndReason =
  | "finished"
  | "maxPages"
  | "maxItems"
  | "maxTime"
  | "maxErrors"
  | "stopped"
  | "stalled"
  | "failed";

/** The items of a run, as an array that can also be written to a file. */
export interface ItemList<Item> extends Array<Item> {
  /** Replaces the file with these items. The extension gives the format. */
  save(file: string): Promise<void>;
}

/** What `start()` gives. */
export interface CrawlResult<Item = any> {
  /** The final stats. */
  stats: CrawlStats;
  /** Empty when the items went to an output instead. */
  items: ItemList<Item>;
  /** Why the run ended. */
  reason: EndReason;
  /** The expectations that the run did not meet. Any of them is exit code 3. */
  missed: Miss[];
  /** Why the run got no result, if it got none although no error ended it. That is exit code 1. */
  failure?: string;
  /** The cause, when `reason` is `"failed"` or `"stalled"`. */
  error?: Error;
}
