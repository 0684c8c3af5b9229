import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { SetupError } from "../setup-error.js";
import { Spider } from "../spider/spider.js";
import { resolveSettings } from "./resolve-settings.js";
import { SETTING_NAMES } from "./table.js";

class Shop extends Spider {}
const resolve = (fields, overrides?) =>
  resolveSettings(
    Object.defineProperties(new Shop(), Object.getOwnPropertyDescriptors(fields)),
    overrides,
  );

test("a bare spider gets the defaults, and only its name goes on the instance", () => {
  const spider = new Shop();
  const { settings, warnings } = resolveSettings(spider);
  expect(settings).toMatchObject({
    name: "Shop",
    concurrentRequests: 16,
    perDomain: { downloadDelayMs: 0, concurrentRequests: 0, autoThrottle: { maxDelayMs: 60_000 } },
    slowdown: { factor: 0.5, durationMs: 600_000 },
    timeoutMs: 30_000,
    maxPages: Infinity,
    incremental: false,
  });
  expect(warnings).toEqual([]);
  expect([spider.name, spider.concurrentRequests]).toEqual(["Shop", undefined]);
});

test("getters and the fields of base classes are settings", () => {
  class Base extends Spider {
    concurrentRequests = 4;
    get timeout() {
      return "2m";
    }
  }
  const { settings } = resolveSettings(new (class extends Base {})());
  expect(settings).toMatchObject({ concurrentRequests: 4, timeoutMs: 120_000 });
});

test("overrides replace even a getter, and add up", () => {
  class Slow extends Spider {
    get downloadDelay() {
      return 5;
    }
  }
  const spider = new Slow();
  resolveSettings(spider, { downloadDelay: "250ms" });
  const { settings } = resolveSettings(spider, { concurrentRequests: 2, downloadDelay: undefined });
  expect(spider.downloadDelay).toBe("250ms");
  expect(settings).toMatchObject({ concurrentRequests: 2, perDomain: { downloadDelayMs: 250 } });
});

test("one bad override leaves the spider as it was", () => {
  const spider = new Shop();
  expect(() => resolveSettings(spider, { downloadDelay: 1, maxPages: -1 })).toThrow(SetupError);
  expect(spider.downloadDelay).toBeUndefined();
});

test("a domain's overrides replace the per-domain values, and its headers are kept apart", () => {
  const { settings } = resolve({
    downloadDelay: 1,
    rateLimitPerDomain: { requests: 10, per: "1m" },
    headers: { Accept: "text/html", "User-Agent": "shop-bot" },
    domains: { "Bücher.example": { downloadDelay: 0, headers: { "X-Key": "k" } } },
  });
  expect(settings.userAgent).toBe("shop-bot");
  expect(settings.domains.get("xn--bcher-kva.example")).toMatchObject({
    downloadDelayMs: 0,
    quotas: [{ requests: 10, perMs: 60_000 }],
    headers: { "x-key": "k" },
  });
});

test("with throttleKey, a key of domains may be any name", () => {
  const { settings } = resolve({ throttleKey() {}, domains: { "My CDN": { downloadDelay: 1 } } });
  expect([...settings.domains.keys()]).toEqual(["My CDN"]);
});

test.each([
  ["Example.COM.", "example.com"],
  ["example.com:8080", "example.com"],
  ["https://example.com/", "example.com"],
  ["*.example.com", "example.com"],
  [".example.com", "example.com"],
  ["::1", "[::1]"],
  ["[::1]:80", "[::1]"],
])("the allowed domain %s is %s", (entry, host) => {
  expect(resolve({ allowedDomains: [entry] }).settings.allowedDomains).toEqual([host]);
});

describe("errors name the cause and the fix", () => {
  test.each([
    [{ downloadDelay: -1 }, /downloadDelay must be a number of seconds.*not -1/],
    [{ concurrentRequests: 0 }, /concurrentRequests must be a whole number, 1 or more/],
    [{ maxPages: "10" }, /maxPages must be a whole number.*not "10"/],
    [{ timeout: 0 }, /longer than zero/],
    [{ startUrls: "https://a.example/" }, /startUrls must be a list/],
    [{ startUrls: ["https://a.example/", "a.example"] }, /startUrls\[1\].*https:\/\//],
    [{ startUrls: ["file:///page.html"] }, /startUrls\[0\]/],
    [{ allowedDomains: ["example.com/shop"] }, /allowedDomains\[0\] must be one host name/],
    [{ allowedDomains: ["shop.*.com"] }, /one host name/],
    [{ allowedDomains: ["a.com,b.com"] }, /one host name/],
    [{ rateLimit: { requests: 5 } }, /rateLimit lacks "per"/],
    [{ rateLimit: [{ requests: 0.5, per: 1 }] }, /rateLimit\[0\].requests/],
    [{ autoThrottle: { max_delay: 5 } }, /Did you mean maxDelay/],
    [{ autoThrottle: { startDelay: 9, maxDelay: 5 } }, /startDelay \(9 s\) is above/],
    [{ slowdown: { factor: 2 } }, /at most 1/],
    [{ domains: ["a.example"] }, /allowedDomains/],
    [{ domains: { "a.example:1": {}, "a.example:2": {} } }, /names a.example twice/],
    [{ domains: { "a.example": { delay: 1 } } }, /no key "delay". Its keys are: downloadDelay/],
    [{ headers: { "Bad Name": "x" } }, /Each name in headers/],
    [{ headers: { "Content-Length": "3" } }, /cannot set Content-Length/],
    [{ headers: { Authorization: undefined } }, /headers\["Authorization"\] must be a string/],
    [{ pipelines: [class Save {}] }, /for a class, an instance/],
    [{ throttles: [{ name: "mine" }] }, /nextSendAt/],
    [{ download_delay: 1 }, /Rename it to downloadDelay/],
    [{ startURLs: [] }, /Rename it to startUrls/],
    [{ start_requests() {} }, /Rename it to startRequests/],
    [{ custom_settings: {} }, /Declare each setting as a field/],
    [{ stats: {} }, /overwrites Spider's own stats/],
    [{ state: "CA" }, /state .* must be an object/],
    [{ args: ["a"] }, /args/],
    [{ parse: "parseItem" }, /parse is a hook/],
  ])("%o", (fields, message) => expect(() => resolve(fields)).toThrow(message));

  test("a method of a base class that overwrites one of ours", () => {
    class Base extends Spider {
      async *start() {}
    }
    expect(() => resolveSettings(new (class extends Base {})())).toThrow(/startRequests/);
  });

  test("static settings, but not constants that feed real ones", () => {
    class Static extends Spider {
      static name = "static";
      static start_urls = [];
      static MAX_PAGES = 5;
      maxPages = Static.MAX_PAGES;
    }
    expect(() => resolveSettings(new Static())).toThrow(
      /2 faults:\n.*static name.*\n.*static start_urls.*rename it to startUrls\.$/,
    );
  });

  test("a getter's own SetupError keeps its words", () => {
    const fields = {
      get startUrls() {
        throw new SetupError("Give -a shop=NAME.");
      },
    };
    expect(() => resolve(fields)).toThrow(/^Give -a shop=NAME\.$/);
  });

  test("an unknown override", () => {
    expect(() => resolve({}, { downloadDealy: 1 })).toThrow(/Did you mean downloadDelay/);
    expect(() => resolve({}, { ROBOTSTXT_OBEY: false })).toThrow(/Did you mean obeyRobots/);
  });

  test.each([
    { proxy: "me:secret@proxy.example" },
    { proxy: "http://me:secret/secret@proxy.example" },
    { startUrls: ["a.example/?api_key=secret"] },
    { startUrls: ["ftp://me:secret@a.example/"] },
    { headers: { Authorization: "secret\n2" } },
    { headers: "Authorization: secret" },
  ])("without quoting credentials: %o", (fields) => {
    expect(() => resolve(fields)).toThrow(/^(?!.*secret)/s);
  });
});

test.each([
  [{ userAgnet: "a" }, /Did you mean userAgent/],
  [{ timeoutMs: 1 }, /Did you mean timeout/],
  [{ AUTOTHROTTLE_ENABLED: true }, /Did you mean autoThrottle/],
  [{ settings: { userAgent: "a" } }, /settings.userAgent .* field userAgent/],
  [{ maxRetries: 1 }, /Did you mean maxAttempts/],
  [{ robots_txt_obey: true }, /Did you mean obeyRobots/],
  [{ startRequest() {} }, /Did you mean startRequests/],
  [{ downloadDelay: 500 }, /in seconds.*"500ms"/],
  [{ timeout: 30_000 }, /in seconds/],
  [{ domains: { "a.example": { downloadDelay: 100 } } }, /a.example.*in seconds/],
])("%o gets a warning", (fields, message) => {
  expect(resolve(fields).warnings).toEqual([expect.stringMatching(message)]);
});

test("ordinary names stay free", () => {
  const names = ["domain", "header", "parser", "parseItem", "maxPrice", "minItems", "_timeout"];
  const fields = { ...Object.fromEntries(names.map((name) => [name, 1])), state: { page: 1 } };
  expect(resolve({ ...fields, downloadDelay: "500s" }).warnings).toEqual([]);
});

test("any value of any setting is accepted, or refused in words of ours", () => {
  fc.assert(
    fc.property(fc.constantFrom(...SETTING_NAMES), fc.anything(), (name, value) => {
      try {
        resolve({ [name]: value });
      } catch (error) {
        expect(error).toBeInstanceOf(SetupError);
        expect(error.message).not.toMatch(/^Reading/);
      }
    }),
    { seed: 1, numRuns: 1500 },
  );
});
