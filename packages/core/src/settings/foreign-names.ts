import { foldName } from "../checks/nearest-name.js";

/** For each of our settings and hooks, what Scrapy, Scrapling and Crawlee call it, and guesses. */
const FOREIGN_NAMES: Record<string, string[]> = {
  downloadDelay: ["downloadDelayMs", "crawlDelay", "requestDelay", "sameDomainDelaySecs", "delay"],
  delayJitter: ["RANDOMIZE_DOWNLOAD_DELAY", "DOWNLOAD_DELAY_JITTER", "jitter"],
  concurrentRequests: ["concurrency", "maxConcurrency", "maxConcurrentRequests"],
  concurrentRequestsPerDomain: [
    "CONCURRENT_REQUESTS_PER_IP",
    "concurrentRequestsPerHost",
    "concurrencyPerDomain",
  ],
  autoThrottle: [
    "AUTOTHROTTLE_ENABLED",
    "AUTOTHROTTLE_START_DELAY",
    "AUTOTHROTTLE_MAX_DELAY",
    "AUTOTHROTTLE_TARGET_CONCURRENCY",
  ],
  rateLimit: ["maxRequestsPerMinute", "requestsPerMinute", "requestsPerSecond"],
  domains: ["DOWNLOAD_SLOTS"],
  obeyRobots: ["ROBOTSTXT_OBEY", "obeyRobotsTxt", "respectRobots", "respectRobotsTxtFile"],
  headers: ["DEFAULT_REQUEST_HEADERS", "defaultHeaders"],
  timeout: ["DOWNLOAD_TIMEOUT", "requestTimeout", "timeoutMs"],
  maxResponseSize: ["DOWNLOAD_MAXSIZE"],
  maxAttempts: ["RETRY_TIMES", "maxRetries", "maxRequestRetries", "max_blocked_retries"],
  retryStatuses: ["RETRY_HTTP_CODES"],
  maxRedirects: ["REDIRECT_MAX_TIMES"],
  handleStatuses: ["handle_httpstatus_list", "HTTPERROR_ALLOWED_CODES"],
  cookies: ["COOKIES_ENABLED"],
  maxPages: ["CLOSESPIDER_PAGECOUNT", "maxRequestsPerCrawl"],
  maxItems: ["CLOSESPIDER_ITEMCOUNT"],
  maxDepth: ["DEPTH_LIMIT", "maxCrawlDepth"],
  maxTime: ["CLOSESPIDER_TIMEOUT"],
  maxErrors: ["CLOSESPIDER_ERRORCOUNT"],
  middleware: ["DOWNLOADER_MIDDLEWARES"],
  pipelines: ["ITEM_PIPELINES"],
  onItem: ["on_scraped_item", "process_item"],
  onStart: ["spider_opened", "open_spider"],
  onClose: ["spider_closed", "close_spider", "closed"],
};

const OUR_NAMES = new Map(
  Object.entries(FOREIGN_NAMES).flatMap(([ours, names]) =>
    names.map((name) => [foldName(name), ours]),
  ),
);

export function ourNameFor(foreignName: string): string | undefined {
  return OUR_NAMES.get(foldName(foreignName));
}
