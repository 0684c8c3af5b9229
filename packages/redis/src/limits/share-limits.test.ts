import { findProgram, peakInFlight } from "crawl-testkit";
import { describe, expect, test } from "vitest";
import { agentsOf, quickest, redisForTest, serveShops, together, work } from "../farm.helper.js";

function twoSpiders(fields, options) {
  const onStart = together(2);
  const spider = (name) =>
    work({ name, onStart, userAgent: name, obeyRobots: false, ...fields }, options);
  return Promise.all(["one", "two"].map(spider));
}

describe.skipIf(!findProgram("redis-server"))("shared limits", () => {
  test.each([
    ["downloadDelay", { downloadDelay: 0.1 }, (visits) => quickest(2, visits) >= 100],
    ["a cap", { concurrentRequestsPerDomain: 1 }, (visits) => peakInFlight(visits) === 1],
    [
      "a window",
      { rateLimitPerDomain: { requests: 4, per: 0.4 } },
      (visits) => quickest(5, visits) >= 400,
    ],
    [
      "a bucket",
      { rateLimitPerDomain: { requests: 10, per: 1, burst: 2 } },
      (visits) => quickest(3, visits) >= 100 && quickest(12, visits) >= 1000,
    ],
  ])("%s holds for two spiders together", async (_, limits, holds) => {
    const { url: sharedLimits } = await redisForTest();
    const shared = await serveShops(1, 6);
    await twoSpiders({ startUrls: shared.startUrls, ...limits }, { sharedLimits });
    expect(shared.visits).toHaveLength(12);
    expect(holds(shared.visits)).toBe(true);
    // They take turns.
    expect(agentsOf(shared.visits.slice(0, 6)).size).toBe(2);
  });

  test("a site's Crawl-delay holds for two spiders together", async () => {
    const { url: sharedLimits } = await redisForTest();
    const { startUrls, visits } = await serveShops(1, 5, ({ url }, response) => {
      return url === "/robots.txt" && response.end("User-agent: *\nCrawl-delay: 0.1");
    });
    await twoSpiders({ startUrls, obeyRobots: true }, { sharedLimits });
    const pages = visits.filter(({ path }) => path !== "/robots.txt");
    expect(pages).toHaveLength(10);
    expect(quickest(2, pages)).toBeGreaterThanOrEqual(100);
  });

  test("one spider's Retry-After holds the other, on that domain alone", async () => {
    const shops = await serveShops(2, 3, ({ headers }, response) => {
      if (headers["user-agent"] !== "refused") return false;
      return response.writeHead(429, { "retry-after": "7200" }).end();
    });
    const options = { sharedLimits: (await redisForTest()).url };
    const { startUrls } = shops;
    await work({ startUrls: [startUrls[0]], userAgent: "refused", obeyRobots: false }, options);
    const { reason, error, items } = await work({ startUrls }, options);
    expect(shops.of("shop0.localhost")).toHaveLength(1);
    expect(items).toHaveLength(3);
    expect(reason).toBe("stalled");
    expect(error.message).toContain("Retry-After holds shop0.localhost");
  });
});
