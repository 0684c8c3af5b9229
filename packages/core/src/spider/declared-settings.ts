import type { StandardSchemaV1 } from "@standard-schema/spec";
import type { Duration } from "../checks/duration.js";
import type { RenderOptions } from "../request/render-options.js";
import type { Expectations } from "./expectations.js";
import type { Middleware, Pipeline } from "./extensions.js";
import type { Throttle } from "./throttle.js";

/** Never more than `requests` in any window of length `per`. With `burst`, a token bucket. */
export interface RateLimit {
  /** How many requests each window allows. */
  requests: number;
  /** The length of the window. */
  per: Duration;
  /** The size of the bucket: how many requests may go at once after a lull. */
  burst?: number;
}

/** What `autoThrottle` takes in place of `true`. */
export interface AutoThrottleOptions {
  /** The delay before anything is known about a site. */
  startDelay?: Duration;
  /** The most that AutoThrottle itself will wait between two sends. Default `"60s"`. */
  maxDelay?: Duration;
  /** Aim for this many requests in flight on average, by Scrapy's formula. */
  targetConcurrency?: number;
}

/** Replaces the per-domain settings for one domain. */
export interface DomainOverrides {
  /** Replaces the spider's `downloadDelay`. */
  downloadDelay?: Duration;
  /** Replaces `concurrentRequestsPerDomain`. */
  concurrentRequests?: number;
  /** Replaces `rateLimitPerDomain`. */
  rateLimit?: RateLimit | readonly RateLimit[];
  /** Replaces the spider's `autoThrottle`. */
  autoThrottle?: boolean | AutoThrottleOptions;
  /** Sent to this domain alone, on top of the spider's `headers`. */
  headers?: Record<string, string>;
  /** Replaces `maxPagesPerDomain`. */
  maxPages?: number;
}

/** The settings that `setLimits()` can change while a crawl runs. */
export interface Limits {
  /** The least time between two sends to one domain, start to start. Default `0`. */
  downloadDelay?: Duration;
  /** Adds up to this fraction of the delay to each gap; never subtracts. Default `0`. */
  delayJitter?: number;
  /** The most requests in flight in this process. Default `16`. */
  concurrentRequests?: number;
  /** The most requests in flight to one domain. Default `0`, which leaves only the cap above. */
  concurrentRequestsPerDomain?: number;
  /** Adapts delay and concurrency to each site, within the declared limits. Default `true`. */
  autoThrottle?: boolean | AutoThrottleOptions;
  /** Quotas for the whole crawl. */
  rateLimit?: RateLimit | readonly RateLimit[];
  /** Quotas for each domain. */
  rateLimitPerDomain?: RateLimit | readonly RateLimit[];
  /** Overrides by domain. A host named here becomes a domain of its own. */
  domains?: Record<string, DomainOverrides>;
  /** What a 429 does to its domain's rate. Default `{ factor: 0.5, duration: "10m" }`. */
  slowdown?: { factor?: number; duration?: Duration };
}

/** The fields that a spider may declare. */
export interface SpiderSettings<Item = any> extends Limits {
  /** Names the spider in the stats, and its job on Redis. Default: the class's name. */
  name?: string;
  /** Where the crawl begins, unless `startRequests()` is overridden. */
  startUrls?: readonly string[];
  /** Requests to other hosts are skipped. An entry covers its subdomains. Default: any host. */
  allowedDomains?: readonly string[];
  /** Obey the rules, `Crawl-delay` and `Request-rate` of robots.txt. Default `true`. */
  obeyRobots?: boolean;
  /** Sent with each request, and looked for in robots.txt. Default: the framework's own token. */
  userAgent?: string;
  /** Sent with every request, except that credentials stay with the origins that you named. */
  headers?: Record<string, string>;
  /** For the whole exchange, body included. Default `30`. */
  timeout?: Duration;
  /** In bytes, before and after decompression. Default 64 MiB. */
  maxResponseSize?: number;
  /** Media types to download, such as `"text/html"` or `"image/*"`. Default: any. */
  acceptTypes?: readonly string[];
  /** Tries for one request, the first included. Default `5`. */
  maxAttempts?: number;
  /** Statuses that are tried again. Default: 408, 429, 500, 502 to 504, 520 to 525, and 530. */
  retryStatuses?: readonly number[];
  /** How long to wait when only failing or paused domains are left. Default `"1h"`. */
  maxWait?: Duration;
  /** The longest chain of redirects to follow. Default `20`. */
  maxRedirects?: number;
  /** Statuses outside 2xx that reach the callback instead of `onError`. */
  handleStatuses?: readonly number[];
  /** End the run once callbacks have been given this many responses. */
  maxPages?: number;
  /** Skip a domain's requests once callbacks have been given this many of its responses. */
  maxPagesPerDomain?: number;
  /** End the run at this many items. */
  maxItems?: number;
  /** Skip requests more than this many links away from a start request. */
  maxDepth?: number;
  /** End the run after this long. */
  maxTime?: Duration;
  /** Fail the run at this many errors. */
  maxErrors?: number;
  /** What a good run looks like. Default: at most 5% of the requests are lost. */
  expect?: Expectations;
  /** Later passes of a saved job skip pages that have not changed. Default `false`. */
  incremental?: boolean | { maxAge?: Duration };
  /** The longest that later passes of a saved job skip a dead URL. Default `"30d"`. */
  rememberFailures?: Duration;
  /** Keep cookies and send them back. Default `true`. */
  cookies?: boolean;
  /** Use HTTP/2 where a server offers it. Default `true`. */
  http2?: boolean;
  /** A proxy's URL, or `false` for none. Default: from the environment. */
  proxy?: string | boolean;
  /** `ca` adds certificate authorities, each as PEM text or the path of a PEM file. */
  tls?: { ca?: string | readonly string[] };
  /** Let public pages lead to loopback, private and link-local addresses. Default `false`. */
  allowPrivateAddresses?: boolean;
  /** Render pages in a browser, unless a request's `render` says otherwise. Default `false`. */
  rendering?: boolean | RenderOptions;
  /** For CSV outputs. Default `{ bom: false, escapeFormulas: true }`. */
  csv?: { bom?: boolean; escapeFormulas?: boolean };
  /** Wraps each download; the first is outermost. */
  middleware?: readonly Middleware[];
  /** Each item passes through these in order. */
  pipelines?: readonly Pipeline<Item>[];
  /** Limits of your own, stacked on the built-in ones. */
  throttles?: readonly Throttle[];
  /** Any Standard Schema. An item that it rejects is dropped, counted and explained. */
  itemSchema?: StandardSchemaV1;
  /** The field, fields or function that identifies an item. A second item with the same key in a pass is dropped. */
  itemKey?: string | readonly string[] | ((item: any) => unknown);
}

/** The default export of a project's `crawl.config.ts`. Check it with `satisfies ProjectSettings`. */
export type ProjectSettings<Item = any> = Omit<SpiderSettings<Item>, "name">;
