// The names that the manual shows. This file stops compiling when one of them goes.

import {
  CrawlSpider,
  Request,
  RequestError,
  Response,
  select,
  SetupError,
  SitemapSpider,
  Spider,
} from "@crawl/core";
import type {
  CrawlStats,
  DomainOverrides,
  Duration,
  Middleware,
  Pipeline,
  ProjectSettings,
  RateLimit,
  Rule,
  Selector,
  SelectorList,
  SitemapEntry,
  Throttle,
  Yields,
} from "@crawl/core";
import { runCallback } from "@crawl/core/testing";

type Includes<Union, Values extends Union> = Values;
/** A function's argument, by its position. The manual does not name these types. */
type Argument<Fn extends ((...args: any) => unknown) | undefined, At extends number> = NonNullable<
  Parameters<NonNullable<Fn>>[At]
>;
/** What a setting takes, apart from `true` and `false`. */
type OptionsOf<Name extends keyof Spider> = Extract<Spider[Name], object>;
type Field = NonNullable<Argument<Response["submit"], 1>["fields"]>[string];
type Result = Awaited<ReturnType<Spider["start"]>>;

export const values = [
  select,
  CrawlSpider,
  Request,
  RequestError,
  Response,
  SetupError,
  SitemapSpider,
  Spider,
  runCallback,
];

export type Annotations = [
  Duration,
  Middleware,
  Pipeline,
  Response<object>,
  Spider<object>,
  Yields<object>,
];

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

export type Requests = [
  Pick<
    Request,
    | "url"
    | "method"
    | "headers"
    | "body"
    | "callback"
    | "errback"
    | "meta"
    | "label"
    | "priority"
    | "dontFilter"
    | "depth"
    | "redirects"
    | "replace"
  >,
  Pick<
    NonNullable<ConstructorParameters<typeof Request>[1]>,
    | "method"
    | "headers"
    | "accept"
    | "query"
    | "body"
    | "json"
    | "form"
    | "callback"
    | "errback"
    | "meta"
    | "priority"
    | "dontFilter"
    | "retry"
    | "timeout"
    | "maxResponseSize"
    | "acceptTypes"
    | "handleStatuses"
    | "encoding"
    | "proxy"
    | "cookieJar"
    | "lastmod"
  >,
  Pick<RequestError, "kind" | "request" | "response">,
  Includes<
    RequestError["kind"],
    | "dns"
    | "refused"
    | "connection"
    | "tls"
    | "proxy"
    | "timeout"
    | "protocol"
    | "tooLarge"
    | "privateAddress"
    | "status"
    | "blocked"
    | "redirectLoop"
    | "badRedirect"
    | "skipped"
    | "spider"
  >,
];

export type Responses = [
  Pick<
    Response,
    | "url"
    | "status"
    | "body"
    | "request"
    | "headers"
    | "meta"
    | "encoding"
    | "text"
    | "$"
    | "json"
    | "jsonLd"
    | "main"
    | "structuredData"
    | "scriptData"
    | "css"
    | "xpath"
    | "urljoin"
    | "links"
    | "follow"
    | "followAll"
    | "submit"
  >,
  Pick<
    NonNullable<ConstructorParameters<typeof Response>[1]>,
    "status" | "headers" | "body" | "request"
  >,
  Pick<
    Selector,
    "tagName" | "attrib" | "css" | "xpath" | "get" | "getAll" | "text" | "re" | "reFirst"
  >,
  Pick<SelectorList, "attrib" | "css" | "xpath" | "get" | "getAll" | "text" | "re" | "reFirst">,
  Pick<Selector | SelectorList, "markdown">,
  Pick<Argument<Selector["markdown" | "text"], 0>, "without">,
  Pick<Argument<typeof select, 1>, "type" | "url">,
  Pick<Argument<Response["xpath"], 1>, "variables" | "namespaces">,
  Pick<
    Argument<Response["links"], 0>,
    | "allow"
    | "deny"
    | "allowDomains"
    | "denyDomains"
    | "denyExtensions"
    | "restrictCss"
    | "restrictXpath"
    | "restrictText"
    | "skipNofollow"
    | "tags"
    | "attrs"
  >,
  Pick<ReturnType<Response["links"]>[number], "url" | "text" | "nofollow">,
  Pick<Argument<Response["submit"], 1>, "fields" | "click" | "action">,
  Pick<Extract<Field, { content: unknown }>, "filename" | "content" | "type">,
];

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
