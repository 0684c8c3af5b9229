export type { ReadOptions, Selector, SelectorList } from "@crawl/html";
export type { Duration } from "./checks/duration.js";
export type { Link, LinkOptions } from "./links/extract.js";
export { type FailureKind, RequestError } from "./request/request-error.js";
export type { RenderOptions } from "./request/render-options.js";
export type { RequestOptions } from "./request/request-options.js";
export { Request, type Yields } from "./request/request.js";
export { Response, type SavedFile } from "./response/response.js";
export { select, type SelectOptions } from "./response/select.js";
export type { SubmitOptions } from "./forms/submit.js";
export { CrawlSpider, type Rule } from "./spiders/crawl-spider.js";
export { type SitemapRule, SitemapSpider } from "./spiders/sitemap-spider.js";
export { SetupError } from "./setup-error.js";
export type { SitemapEntry } from "./sitemaps/entry.js";
export type {
  DomainOverrides,
  Limits,
  ProjectSettings,
  RateLimit,
  SpiderSettings,
} from "./spider/declared-settings.js";
export type { SkipReason, SpiderEvents } from "./spider/events.js";
export type { Expectations, Miss } from "./spider/expectations.js";
export type { Middleware, Pipeline } from "./spider/extensions.js";
export type { CrawlResult, EndReason, ItemList, RunOptions } from "./spider/run.js";
export type { CookieJar } from "./spider/runtime.js";
export { Spider } from "./spider/spider.js";
export type { CrawlStats, DomainStats } from "./spider/stats.js";
export type { Answer, Load, Throttle } from "./spider/throttle.js";
