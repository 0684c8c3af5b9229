import type { FailureKind } from "../messages/request-error.js";
import type { SkipReason } from "./events.js";

/** What really happened on one domain. Times are seconds. */
export interface DomainStats {
  requests: number;
  items: number;
  /** The shortest time between two sends; `null` until there have been two. */
  minGap: number | null;
  peakConcurrency: number;
  /** Answers that told the crawler to slow down or go away. */
  refusals: number;
  /** The time between sends that is now in force. */
  delay: number;
  /** The limit that sets `delay`, if any does. */
  delaySetBy: string | null;
  /** The limit that held the domain back longest, if any did. */
  limitedBy: string | null;
  /** Requests still queued. */
  pending: number;
}

/** Plain JSON data, summed over the runs of a resumed job. */
export interface CrawlStats {
  /** In seconds. */
  downloadDelay: number;
  concurrentRequests: number;
  concurrentRequestsPerDomain: number;
  autoThrottle: boolean;

  /** Sent on the wire: redirect hops and retries count, robots.txt does not. */
  requestsCount: number;
  /** Responses given to callbacks. */
  pagesCount: number;
  /** Requests that failed for good. */
  failedRequestsCount: number;
  /** Errors thrown by callbacks, hooks and pipelines. */
  spiderErrorsCount: number;
  retriesCount: number;
  blockedRequestsCount: number;
  /** Requests still queued. */
  pendingRequestsCount: number;
  responseStatusCount: Record<string, number>;
  responseBytes: number;
  cacheHits: number;
  skipped: Partial<Record<SkipReason, number>>;
  failures: Partial<Record<FailureKind, number>>;

  itemsScraped: number;
  itemsDropped: number;
  elapsedSeconds: number;
  requestsPerSecond: number;
  /** For the spider's own figures. */
  custom: Record<string, any>;
  /** The 1,000 busiest domains. */
  domains: Record<string, DomainStats>;
}

export function emptyStats(): CrawlStats {
  return {
    downloadDelay: 0,
    concurrentRequests: 0,
    concurrentRequestsPerDomain: 0,
    autoThrottle: false,
    requestsCount: 0,
    pagesCount: 0,
    failedRequestsCount: 0,
    spiderErrorsCount: 0,
    retriesCount: 0,
    blockedRequestsCount: 0,
    pendingRequestsCount: 0,
    responseStatusCount: {},
    responseBytes: 0,
    cacheHits: 0,
    skipped: {},
    failures: {},
    itemsScraped: 0,
    itemsDropped: 0,
    elapsedSeconds: 0,
    requestsPerSecond: 0,
    custom: {},
    domains: {},
  };
}
