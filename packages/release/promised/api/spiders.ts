import type {
  CrawlSpider,
  DomainOverrides,
  Pipeline,
  ProjectSettings,
  RateLimit,
  Response,
  Rule,
  SitemapEntry,
  SitemapSpider,
  Spider,
  Throttle,
} from "@crawl/core";
import type { Argument, Includes, OptionsOf } from "./probes.js";

export type Spiders = [
  Pick<
    Spider,
    | "args"
    | "state"
    | "log"
    | "stats"
    | "start"
    | "stream"
    | "fetch"
    | "stop"
    | "setLimits"
    | "cookieJar"
    | "on"
    | "parse"
    | "startRequests"
    | "onStart"
    | "onItem"
    | "onError"
    | "onClose"
    | "isBlocked"
    | "throttleKey"
    | "fingerprint"
  >,
  Includes<
    Argument<Spider["on"], 0>,
    "request" | "response" | "item" | "itemDropped" | "skipped" | "failed"
  >,
  Pick<ReturnType<Spider["cookieJar"]>, "get" | "set" | "clear">,
  Pick<CrawlSpider, "rules" | "parseStartUrl" | "followRules">,
  Pick<
    Rule,
    | "follow"
    | "processRequest"
    | "callback"
    | "errback"
    | "meta"
    | "priority"
    | "headers"
    | keyof Argument<Response["links"], 0>
  >,
  Pick<
    SitemapSpider,
    | "sitemapUrls"
    | "sitemapRules"
    | "sitemapFollow"
    | "sitemapAlternateLinks"
    | "sitemapFilter"
    | "parseRobotsTxt"
    | "parseSitemap"
  >,
  Pick<NonNullable<SitemapSpider["sitemapRules"]>[number], "allow" | "deny" | "callback">,
  Pick<SitemapEntry, "kind" | "url" | "lastmod" | "changefreq" | "priority" | "alternates">,
];

export type Settings = [
  Pick<
    Spider,
    | "name"
    | "startUrls"
    | "allowedDomains"
    | "obeyRobots"
    | "userAgent"
    | "headers"
    | "timeout"
    | "maxResponseSize"
    | "acceptTypes"
    | "maxAttempts"
    | "retryStatuses"
    | "maxWait"
    | "maxRedirects"
    | "handleStatuses"
    | "maxPages"
    | "maxPagesPerDomain"
    | "maxItems"
    | "maxDepth"
    | "maxTime"
    | "maxErrors"
    | "expect"
    | "incremental"
    | "rememberFailures"
    | "cookies"
    | "http2"
    | "proxy"
    | "tls"
    | "allowPrivateAddresses"
    | "csv"
    | "middleware"
    | "pipelines"
    | "throttles"
    | "itemSchema"
    | "itemKey"
    | "rendering"
    | "downloadDelay"
    | "delayJitter"
    | "concurrentRequests"
    | "concurrentRequestsPerDomain"
    | "autoThrottle"
    | "rateLimit"
    | "rateLimitPerDomain"
    | "domains"
    | "slowdown"
  >,
  Pick<
    Argument<Spider["setLimits"], 0>,
    | "downloadDelay"
    | "delayJitter"
    | "concurrentRequests"
    | "concurrentRequestsPerDomain"
    | "autoThrottle"
    | "rateLimit"
    | "rateLimitPerDomain"
    | "domains"
    | "slowdown"
  >,
  Pick<ProjectSettings, "userAgent" | "downloadDelay" | "domains" | "pipelines">,
  Pick<RateLimit, "requests" | "per" | "burst">,
  Pick<
    DomainOverrides,
    "downloadDelay" | "concurrentRequests" | "rateLimit" | "autoThrottle" | "headers" | "maxPages"
  >,
  Pick<OptionsOf<"autoThrottle">, "startDelay" | "maxDelay" | "targetConcurrency">,
  Pick<OptionsOf<"expect">, "maxLost" | "minItems" | "maxShrink" | "filled">,
  Pick<OptionsOf<"rendering">, "waitFor" | "unless" | "scroll" | "act" | "screenshot">,
  Pick<OptionsOf<"slowdown">, "factor" | "duration">,
  Pick<OptionsOf<"incremental">, "maxAge">,
  Pick<OptionsOf<"tls">, "ca">,
  Pick<OptionsOf<"csv">, "bom" | "escapeFormulas">,
  Pick<Exclude<Pipeline, Function>, "open" | "process" | "close">,
  Pick<Throttle, "name" | "scope" | "initialState" | "nextSendAt" | "onSend" | "onAnswer">,
  Pick<
    Argument<Throttle["onAnswer"], 1>,
    "status" | "failure" | "headers" | "latencyMs" | "blocked"
  >,
];
