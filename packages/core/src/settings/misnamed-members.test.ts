import { expect, test } from "vitest";
import { SetupError } from "../setup-error.js";
import { Spider } from "../spider/spider.js";
import { resolveSettings } from "./resolve-settings.js";

const resolve = (fields: object) => resolveSettings(Object.assign(new Spider(), fields));

const MISNAMED = Object.entries({
  downloadDelay:
    "downloadDealy downloadDelaySeconds download_delay_ms downloadDelayInMs crawlDelay crawlDealy " +
    "CRAWL_DELAY delay delayMs minDelay sameDomainDelaySecs requestDelayMillis",
  concurrentRequests: "concurrency maxConcurrency maxConcurrentRequests concurentRequests",
  concurrentRequestsPerDomain:
    "CONCURRENT_REQUESTS_PER_IP concurrentRequestsPerHost maxConcurrencyPerHost",
  rateLimit: "rateLimits maxRequestsPerMinute requests_per_second",
  rateLimitPerDomain: "rateLimitPerHost rate_limit_per_site rateLimitsPerDomain",
  allowedDomains: "allowedDomain allowedHosts allow_domains",
  autoThrottle: "AUTOTHROTTLE_START_DELAY",
  maxDepth: "DEPTH_LIMIT",
  maxPages: "maxRequestsPerCrawl",
  maxTime: "maxTimeSeconds",
}).flatMap(([meant, names]) => names.split(" ").map((name) => [name, meant] as const));

test.each(MISNAMED)("%s is an error that names %s, wherever it is put", (name, meant) => {
  const naming = new RegExp(`(mean|field) ${meant}\\b`);
  expect(() => resolve({ [name]: 2 })).toThrow(SetupError);
  expect(() => resolve({ [name]: 2 })).toThrow(naming);
  for (const holder of ["settings", "custom_settings", "crawlerOptions"]) {
    expect(() => resolve({ [holder]: { [name]: 2 } })).toThrow(naming);
  }
  for (const statics of [{ [name]: 2 }, { config: { [name]: 2 } }]) {
    const Static = Object.assign(class extends Spider {}, statics);
    expect(() => resolveSettings(new Static())).toThrow(naming);
  }
});

test("a getter can be misnamed, and so can one key of an object that is used", () => {
  class Shop extends Spider {
    settings = { downloadDelay: 2, shelf: "tea" };
    get rateLimitPerHost() {
      return { requests: 1, per: 1 };
    }
    parse() {
      const { shelf } = this.settings;
      return { shelf, again: this.settings.shelf };
    }
  }
  expect(() => resolveSettings(new Shop())).toThrow(
    /2 faults:\n.*settings\.downloadDelay.*\n.*rateLimitPerDomain/,
  );
});

test("members of the user's own raise no alarm", () => {
  const names =
    "render download downloads files key browser relay delays hosts sites items maxAge maxPrice " +
    "minPages maxDelay retryDelay requests rate limit depth seconds domain closed _crawlDelay";
  const fields = Object.fromEntries(names.split(" ").map((name) => [name, 1]));
  const own = { settings: { name: "a", currency: "EUR" }, delay() {}, throttle() {} };
  expect(resolve({ ...fields, ...own }).warnings).toEqual([]);
});

test("a member that the spider reads is its own, whatever its name", () => {
  class Base extends Spider {
    parse() {
      const { concurrency } = this;
      return [this.maxPage, concurrency, this.config.delay, { ...this.options }];
    }
  }
  class Shop extends Base {
    static DELAY_MS = 5;
    maxPage = 3;
    concurrency = 2;
    config = { delay: Shop.DELAY_MS };
    options = { maxDepth: 1 };
  }
  expect(resolveSettings(new Shop()).warnings).toEqual([]);
});

test("a method with the name of a setting is told apart from a bad value", () => {
  expect(() => resolve({ slowdown() {} })).toThrow(/method of your own, rename it/);
});
