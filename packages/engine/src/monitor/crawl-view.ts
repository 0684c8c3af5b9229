import type { Uses } from "../store/run-parts.js";

/** What there is to watch in a crawl. Those who are given it only read. */
export type CrawlView = Uses<
  | "spider"
  | "settings"
  | "log"
  | "secrets"
  | "clock"
  | "ending"
  | "job"
  | "scheduler"
  | "sites"
  | "stats"
  | "activities"
>;
