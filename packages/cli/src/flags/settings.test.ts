import { Spider } from "@crawl/core";
import { expect, test } from "vitest";
import { collectPair } from "./pairs.js";
import { settingsFrom } from "./settings.js";

class Shop extends Spider {
  override headers = { accept: "text/html" };
  override rateLimit = [{ requests: 1, per: 1 }];
  override domains = { "a.co.uk": { concurrentRequests: 1 } };
}

function settings(...flags: string[]) {
  return settingsFrom(
    flags.flatMap((flag) => collectPair(flag)),
    new Shop(),
  );
}

test.each([
  ["downloadDelay=0.5", { downloadDelay: 0.5 }],
  ["downloadDelay=500ms", { downloadDelay: "500ms" }],
  ["downloadDelay=", { downloadDelay: "" }],
  ["obeyRobots=False", { obeyRobots: false }],
  ["maxPages=Infinity", { maxPages: Infinity }],
  ["maxPages=null", { maxPages: null }],
  ["allowedDomains=null", { allowedDomains: null }],
  ["expect.filled.Price incl. tax=0", { expect: { filled: { "Price incl. tax": 0 } } }],
  ["name=2024", { name: "2024" }],
  ["userAgent=[bot] a=b", { userAgent: "[bot] a=b" }],
  ["retryStatuses=500, 503", { retryStatuses: [500, 503] }],
  ["retryStatuses=", { retryStatuses: [] }],
  ["handleStatuses=[404]", { handleStatuses: [404] }],
  ["startUrls=http://a/?b=1,2,https://c/", { startUrls: ["http://a/?b=1,2", "https://c/"] }],
  ["autoThrottle.maxDelay=5", { autoThrottle: { maxDelay: 5 } }],
  ["headers.X-Id=007", { headers: { accept: "text/html", "X-Id": "007" } }],
  [
    "domains.a.co.uk.maxPages=2",
    { domains: { "a.co.uk": { concurrentRequests: 1, maxPages: 2 } } },
  ],
  [
    'domains["a.co.uk"].concurrentRequests=3',
    { domains: { "a.co.uk": { concurrentRequests: 3 } } },
  ],
  ['domains.a.co.uk={"maxPages":2}', { domains: { "a.co.uk": { maxPages: 2 } } }],
])("-s %s", (flag, expected) => {
  expect(settings(flag)).toEqual(expected);
});

test("several flags build one setting", () => {
  expect(settings("rateLimitPerDomain.requests=5", "rateLimitPerDomain.per=1m")).toEqual({
    rateLimitPerDomain: { requests: 5, per: "1m" },
  });
});

test.each([
  ["downloadDelay", /name=value/],
  ["slowdown={factor:1}", /not JSON/],
  ["rateLimit.requests=2", /is a list/],
])("-s %s is refused", (flag, message) => {
  expect(() => settings(flag)).toThrow(message);
});
