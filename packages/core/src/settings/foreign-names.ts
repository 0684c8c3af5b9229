import { foldName, nearestName } from "../checks/nearest-name.js";

/** For each of our settings and hooks, what Scrapy, Scrapling and Crawlee call it, and guesses. */
const FOREIGN_NAMES: Record<string, string[]> = {
  allowedDomains: ["domainWhitelist", "domainAllowlist"],
  downloadDelay: [
    "crawlDelay",
    "requestDelay",
    "fetchDelay",
    "politenessDelay",
    "sameDomainDelay",
    "delayBetweenRequests",
    "delayPerDomain",
    "downloadDelayPerDomain",
    "requestInterval",
    "delay",
  ],
  delayJitter: ["RANDOMIZE_DOWNLOAD_DELAY", "DOWNLOAD_DELAY_JITTER", "jitter"],
  concurrentRequests: [
    "concurrency",
    "maxConcurrent",
    "concurrencyLimit",
    "desiredConcurrency",
    "parallelism",
    "parallelRequests",
    "maxConnections",
  ],
  concurrentRequestsPerDomain: [
    "perDomainConcurrency",
    "connectionsPerDomain",
    "concurrencyPerDomain",
  ],
  autoThrottle: [
    "AUTOTHROTTLE_ENABLED",
    "AUTOTHROTTLE_START_DELAY",
    "AUTOTHROTTLE_MAX_DELAY",
    "AUTOTHROTTLE_TARGET_CONCURRENCY",
  ],
  rateLimit: [
    "requestsPerSecond",
    "requestsPerMinute",
    "requestsPerHour",
    "requestsPerDay",
    "maxTasksPerMinute",
    "requestRate",
  ],
  rateLimitPerDomain: ["domainRateLimit", "perDomainRateLimit"],
  domains: ["DOWNLOAD_SLOTS"],
  obeyRobots: ["ROBOTSTXT_OBEY", "obeyRobotsTxt", "respectRobots", "respectRobotsTxtFile"],
  headers: ["DEFAULT_REQUEST_HEADERS", "defaultHeaders"],
  timeout: ["DOWNLOAD_TIMEOUT", "requestTimeout"],
  maxResponseSize: ["DOWNLOAD_MAXSIZE"],
  maxAttempts: ["RETRY_TIMES", "maxRetries", "maxRequestRetries", "max_blocked_retries"],
  retryStatuses: ["RETRY_HTTP_CODES"],
  maxRedirects: ["REDIRECT_MAX_TIMES"],
  handleStatuses: ["handle_httpstatus_list", "HTTPERROR_ALLOWED_CODES"],
  cookies: ["COOKIES_ENABLED"],
  maxPages: ["CLOSESPIDER_PAGECOUNT", "maxRequestsPerCrawl", "maxRequests"],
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

const UNIT = /(?<!per)(in)?(ms|millis|milliseconds?|secs?|seconds?|mins|minutes?)$/;
const OTHER_WORD_FOR_DOMAIN = /(?<=per|allow|allowed)(hostname|host|site|origin|server|ip)/;
const QUALIFIER =
  /^(default|minimum|min|max)(?=concurren|connection|parallel|request|download)|^(default|minimum|min)(?=delay|crawl)/;
// Shorter names must match exactly, as they are one typo from words such as `games` and `relay`.
const SHORTEST_OF_OURS = 7;
const SHORTEST_FOREIGN = 10;

const OUR_NAMES = new Map(
  Object.entries(FOREIGN_NAMES).flatMap(([ours, names]) =>
    names.map((name) => [foldName(name), ours]),
  ),
);
const DISTINCTIVE_FOREIGN = [...OUR_NAMES.keys()].filter((name) => name.length >= SHORTEST_FOREIGN);

/** The one of `known` that a name stands for: misspelt, with a unit, or from another framework. */
export function ourNameFor(name: string, known: readonly string[]): string | undefined {
  const folded = foldName(name);
  const reworded = folded.replace(OTHER_WORD_FOR_DOMAIN, "domain");
  const unitless = reworded.replace(UNIT, "");
  const spellings = [...new Set([folded, reworded, unitless, unitless.replace(QUALIFIER, "")])];
  const distinctive = known.filter(({ length }) => length >= SHORTEST_OF_OURS);
  return [
    ...spellings.map(
      (each) => known.find((ours) => foldName(ours) === each) ?? OUR_NAMES.get(each),
    ),
    ...spellings.map((each) => nearestName(each, distinctive)),
    ...spellings.map((each) => OUR_NAMES.get(nearestName(each, DISTINCTIVE_FOREIGN) ?? "")),
  ].find((ours) => ours !== undefined && known.includes(ours));
}
