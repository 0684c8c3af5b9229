import { Hub } from "@crawl/engine/internal";
import { findProgram } from "crawl-testkit";
import { describe, expect, test } from "vitest";
import { quickest, redisForTest, serveShops, together, work } from "../farm.helper.js";

describe.skipIf(!findProgram("redis-server"))("the spiders of one command", () => {
  test("keep to --shared-limits with a crawl outside it", async () => {
    const { url: sharedLimits } = await redisForTest();
    const { startUrls, visits } = await serveShops(1, 4);
    const fields = { startUrls, obeyRobots: false, downloadDelay: 0.05, onStart: together(3) };
    const hub = new Hub();
    await Promise.all([
      work({ ...fields, name: "one" }, { sharedLimits }, { hub: hub.join() }),
      work({ ...fields, name: "two" }, { sharedLimits }, { hub: hub.join() }),
      work({ ...fields, name: "outside" }, { sharedLimits }),
    ]);
    expect(visits).toHaveLength(12);
    expect(quickest(2, visits)).toBeGreaterThanOrEqual(50);
  });

  test("share a delay and robots.txt though each has a job of its own on Redis", async () => {
    const { url: redis } = await redisForTest();
    const { startUrls, visits } = await serveShops(1, 5);
    const fields = { startUrls, downloadDelay: 0.05, onStart: together(2) };
    const hub = new Hub();
    const spider = (name) => work({ ...fields, name }, { redis }, { hub: hub.join() });
    await Promise.all(["one", "two"].map(spider));
    expect(visits).toHaveLength(11);
    expect(quickest(2, visits)).toBeGreaterThanOrEqual(50);
  });
});
