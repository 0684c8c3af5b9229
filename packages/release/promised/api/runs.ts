import type { CrawlStats, Spider } from "@crawl/core";
import type { runCallback } from "@crawl/core/testing";
import type { Argument, Includes } from "./probes.js";

type Result = Awaited<ReturnType<Spider["start"]>>;

export type Runs = [
  Pick<
    Argument<Spider["start"], 0>,
    | "output"
    | "overwrite"
    | "settings"
    | "args"
    | "urls"
    | "stats"
    | "state"
    | "recrawl"
    | "retryFailed"
    | "redis"
    | "job"
    | "sharedLimits"
    | "cache"
    | "changes"
    | "failures"
    | "report"
    | "metrics"
    | "logLevel"
    | "logFile"
    | "signal"
  >,
  Pick<Result, "stats" | "items" | "reason" | "missed" | "failure" | "error">,
  Pick<Result["items"], "save">,
  Pick<Result["missed"][number], "name" | "field" | "expected" | "actual" | "message">,
  Includes<
    Result["reason"],
    | "finished"
    | "maxPages"
    | "maxItems"
    | "maxTime"
    | "maxErrors"
    | "stopped"
    | "stalled"
    | "failed"
  >,
  Pick<
    CrawlStats,
    | "downloadDelay"
    | "concurrentRequests"
    | "concurrentRequestsPerDomain"
    | "autoThrottle"
    | "requestsCount"
    | "pagesCount"
    | "failedRequestsCount"
    | "lostRequestsCount"
    | "spiderErrorsCount"
    | "retriesCount"
    | "blockedRequestsCount"
    | "pendingRequestsCount"
    | "responseStatusCount"
    | "responseBytes"
    | "cacheHits"
    | "skipped"
    | "failures"
    | "itemsScraped"
    | "itemsDropped"
    | "fields"
    | "elapsedSeconds"
    | "requestsPerSecond"
    | "custom"
    | "domains"
  >,
  Pick<
    CrawlStats["domains"][string],
    | "requests"
    | "items"
    | "minGap"
    | "peakConcurrency"
    | "refusals"
    | "delay"
    | "delaySetBy"
    | "limitedBy"
    | "pending"
  >,
  Includes<
    keyof CrawlStats["skipped"],
    | "duplicate"
    | "offsite"
    | "robots"
    | "maxDepth"
    | "maxPagesPerDomain"
    | "acceptTypes"
    | "unchanged"
    | "trap"
    | "failedBefore"
  >,
];

export type Tests = [
  Pick<
    Argument<typeof runCallback, 1>,
    "url" | "body" | "status" | "headers" | "callback" | "meta" | "request" | "fetches"
  >,
  Pick<Awaited<ReturnType<typeof runCallback>>, "items" | "requests" | "logs" | "stopped">,
];
