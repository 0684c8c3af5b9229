import type { FailureKind } from "../request/request-error.js";
import type { SkipReason } from "./events.js";

/** What really happened on one domain. Times are seconds. */
export interface DomainStats {
  /** Sent on the wire. */
  requests: number;
  /** Items that came from its pages. */
  items: number;
  /** The shortest time between two sends; `null` until there have been two. */
  minGap: number | null;
  /** The most requests that were in flight at one time. */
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
  /** The setting in force, in seconds. */
  downloadDelay: number;
  /** The setting in force. */
  concurrentRequests: number;
  /** The setting in force. */
  concurrentRequestsPerDomain: number;
  /** Whether AutoThrottle is on. */
  autoThrottle: boolean;

  /** Sent on the wire: redirect hops and retries count, robots.txt does not. */
  requestsCount: number;
  /** Responses given to callbacks. */
  pagesCount: number;
  /** Requests that failed for good. */
  failedRequestsCount: number;
  /** Requests whose data is missing from the result. `expect.maxLost` judges them. */
  lostRequestsCount: number;
  /** Errors thrown by callbacks, hooks and pipelines. */
  spiderErrorsCount: number;
  /** Failed attempts that were to be tried again. */
  retriesCount: number;
  /** Refusals: answers that told the crawler to slow down or go away. */
  blockedRequestsCount: number;
  /** Requests still queued. */
  pendingRequestsCount: number;
  /** Responses by status, such as `{ "200": 12 }`. */
  responseStatusCount: Record<string, number>;
  /** The size of the bodies as they came over the wire. */
  responseBytes: number;
  /** Responses that were replayed from the `cache` folder. */
  cacheHits: number;
  /** Requests that were left out on purpose, by reason. */
  skipped: Partial<Record<SkipReason, number>>;
  /** Errors by kind. */
  failures: Partial<Record<FailureKind, number>>;

  /** Items that reached the outputs. */
  itemsScraped: number;
  /** Items that `onItem`, `itemSchema` or a pipeline turned away. */
  itemsDropped: number;
  /** For each field, the share of the items in which it has a value. */
  fields: Record<string, number>;
  /** The time spent running. */
  elapsedSeconds: number;
  /** `requestsCount` over `elapsedSeconds`. */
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
    lostRequestsCount: 0,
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
    fields: {},
    elapsedSeconds: 0,
    requestsPerSecond: 0,
    custom: {},
    domains: {},
  };
}
