import { describe, expect, test } from "vitest";
import { DAY_MS, HOUR_MS, hub, savedCrawl } from "./saved-crawl.helper.js";

describe("after a run under a clock that was a year ahead", () => {
  async function crawlAhead(handle) {
    const crawl = await savedCrawl(handle);
    crawl.clock.aheadMs = 365 * DAY_MS;
    return crawl;
  }

  test.each([
    { downloadDelay: 0.05 },
    { rateLimit: { requests: 1, per: 0.05 } },
    { rateLimitPerDomain: { requests: 1, per: 0.05, burst: 1 } },
  ])("%j holds the next run no longer than its wait", async (fields) => {
    const { run, clock } = await crawlAhead(hub("/a"));
    await run({ ...fields, maxPages: 1 });
    clock.aheadMs = 0;
    expect(await run(fields)).toMatchObject({ reason: "finished", asked: ["/a"] });
  });

  test("a pause is kept once, and its request is then tried again", async () => {
    let asked = 0;
    const { run, clock } = await crawlAhead((_request, response) =>
      response.writeHead(++asked === 1 ? 429 : 200, { "retry-after": "7200" }).end(),
    );
    expect(await run()).toMatchObject({ reason: "stalled", asked: ["/"] });
    clock.aheadMs = 0;
    expect(await run()).toMatchObject({ reason: "stalled", asked: [] });
    clock.aheadMs = 3 * HOUR_MS;
    expect(await run()).toMatchObject({ reason: "finished", asked: ["/"] });
  });

  test("a site that stays down is given up in twelve hours", async () => {
    let pagesLeft = 1;
    const { run, clock } = await crawlAhead((_request, response) =>
      response.writeHead(pagesLeft-- > 0 ? 200 : 502).end('<a href="/a"></a>'),
    );
    const reasonAfter = async (maxWait) => (await run({ maxAttempts: 2, maxWait })).reason;
    expect(await reasonAfter(0.2)).toBe("stalled");
    clock.aheadMs = 0;
    expect(await reasonAfter(0.2)).toBe("stalled");
    clock.aheadMs = 13 * HOUR_MS;
    expect(await reasonAfter(20)).not.toBe("stalled");
  }, 30_000);
});
