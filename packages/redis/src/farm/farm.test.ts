import { readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Request } from "@crawl/core";
import { findProgram, peakInFlight, tempFolder } from "crawl-testkit";
import { Redis } from "ioredis";
import { describe, expect, onTestFinished, test } from "vitest";
import {
  agentsOf,
  quickest,
  redisForTest,
  serveShops,
  together,
  urlsIn,
  work,
} from "../farm.helper.js";
import { readFarmStatus, removeFarmJob } from "../internal.js";
import { Connection } from "../server/connection.js";

/** Workers that tell themselves apart by user agent, and begin only once all have joined. */
function farm(count, fields, options) {
  const onStart = together(count);
  const worker = (_, n) => work({ onStart, userAgent: `worker/${n}`, ...fields }, options);
  return Promise.all(Array.from({ length: count }, worker));
}

/** Start requests that wait until all workers have joined, since one that had the job to itself would take every domain. */
const onceJoined = (count, redis, urls) => async () => {
  const workers = async () => (await readFarmStatus(redis, "walker")).workers;
  await expect.poll(workers, { timeout: 20_000 }).toHaveLength(count);
  return urls;
};

describe.skipIf(!findProgram("redis-server"))("a farm", () => {
  test("is one polite crawler, with one set of stats", async () => {
    const [{ url: redis }, shops] = await Promise.all([redisForTest(), serveShops(6, 15)]);
    const startRequests = onceJoined(3, redis, shops.startUrls);
    const limits = { downloadDelay: 0.06, concurrentRequestsPerDomain: 1 };
    const runs = await farm(3, { startRequests, ...limits }, { redis });

    expect(urlsIn(runs)).toEqual(shops.allUrls);
    for (const visits of shops.names.map(shops.of)) {
      expect(visits).toHaveLength(16); // robots.txt is fetched once.
      expect(peakInFlight(visits)).toBe(1);
      expect(quickest(2, visits)).toBeGreaterThanOrEqual(60);
    }
    for (const { reason, items, stats } of runs) {
      expect(items.length).toBeGreaterThan(0);
      expect(reason).toBe("finished");
      expect(stats).toMatchObject({ itemsScraped: 90, requestsCount: 90, pendingRequestsCount: 0 });
      expect(stats.domains["shop0.localhost"]).toMatchObject({ requests: 15, items: 15 });
      expect(stats.domains["shop0.localhost"].minGap).toBeGreaterThanOrEqual(0.06);
    }
  });

  test.each([
    ["window", { requests: 6, per: 0.5 }],
    ["bucket", { requests: 6, per: 0.5, burst: 1 }],
  ])("keeps to a crawl-wide %s", async (_, rateLimit) => {
    const [{ url: redis }, shops] = await Promise.all([redisForTest(), serveShops(6, 3)]);
    const fields = { startUrls: shops.startUrls, rateLimit, obeyRobots: false };
    expect(urlsIn(await farm(3, fields, { redis }))).toEqual(shops.allUrls);
    expect(quickest(7, shops.visits)).toBeGreaterThanOrEqual(500);
  });

  test.each([
    ["two tokens", (host) => host, 2],
    ["one token", () => "shared", 1],
  ])("knows how many users %s are, from logins on two workers", async (_, tokenAt, users) => {
    const [{ url: redis }, shops] = await Promise.all([redisForTest(), serveShops(2, 1)]);
    const bothLoggedIn = together(2);
    async function parse({ url }) {
      if (url.endsWith("/me")) return undefined;
      await bothLoggedIn();
      const authorization = `Bearer ${tokenAt(new URL(url).hostname)}`;
      return new Request(shops.url("/me"), { headers: { authorization } });
    }
    const startRequests = onceJoined(2, redis, shops.startUrls);
    await farm(2, { startRequests, obeyRobots: false, parse }, { redis });

    const visitsTo = (path) => shops.visits.filter((visit) => visit.path === path);
    expect(agentsOf(visitsTo("/0")).size).toBe(2);
    expect(visitsTo("/me")).toHaveLength(users);
  });

  test("gives one item for each itemKey, whichever worker finds it", async () => {
    const [redis, shops] = [await redisForTest(), await serveShops(6, 12)];
    const itemKey = ({ url }) => new URL(url).pathname;
    const fields = { startUrls: shops.startUrls, itemKey, onStart: together(3) };
    const pass = (recrawl) => work(fields, { redis: redis.url, recrawl });
    const runs = await Promise.all([pass(), pass(), pass()]);
    const paths = Array.from({ length: 12 }, (_, n) => `/${n}`).sort();
    expect(runs.flatMap(({ items }) => items.map(itemKey)).sort()).toEqual(paths);
    fields.onStart = undefined;
    expect((await pass(true)).items.map(itemKey).sort()).toEqual(paths);
  });

  test("reads the start requests once", async () => {
    const [{ url: redis }, shops] = await Promise.all([redisForTest(), serveShops(3, 1)]);
    function* startRequests() {
      for (let n = 0; n < 60; n++) yield new Request(shops.startUrls[n % 3], { dontFilter: true });
    }
    expect(urlsIn(await farm(3, { startRequests }, { redis }))).toHaveLength(60);
  });

  test("fetches from each other's domains politely, without deadlock", async () => {
    const [{ url: redis }, shops] = await Promise.all([redisForTest(), serveShops(2, 6)]);
    async function* parse(response) {
      const other = shops.names.find((host) => !response.url.includes(host));
      await this.fetch(new Request(shops.url("/99", other)));
      yield { url: response.url };
      yield* response.followAll("a");
    }
    const limits = { downloadDelay: 0.05, concurrentRequestsPerDomain: 1, concurrentRequests: 1 };
    const startRequests = onceJoined(2, redis, shops.startUrls);
    const runs = await farm(2, { startRequests, parse, ...limits }, { redis });
    expect(urlsIn(runs)).toEqual(shops.allUrls);
    for (const visits of shops.names.map(shops.of)) {
      expect(visits).toHaveLength(13);
      expect(agentsOf(visits).size).toBe(2);
      expect(peakInFlight(visits)).toBe(1);
      expect(quickest(2, visits)).toBeGreaterThanOrEqual(50);
    }
  });

  test("follows robots.txt redirects between two workers' domains", async () => {
    const shops = await serveShops(2, 3, ({ url, headers }, response) => {
      if (url === "/rules") return response.end("User-agent: *\nDisallow: /2");
      if (url !== "/robots.txt") return false;
      const other = shops.names.find((host) => !headers.host.startsWith(host));
      return response.writeHead(301, { location: shops.url("/rules", other) }).end();
    });
    const runs = await farm(
      2,
      { startUrls: shops.startUrls },
      { redis: (await redisForTest()).url },
    );
    expect(urlsIn(runs)).toEqual(shops.allUrls.filter((url) => !url.endsWith("/2")));
  });

  test("hands on cookies, robots.txt, Retry-After and a user's throttle", async () => {
    const leaving = new AbortController();
    let refusal;
    const shops = await serveShops(1, 4, ({ url }, response) => {
      if (url === "/0") response.setHeader("set-cookie", "visitor=7");
      if (url !== "/1" || refusal) return false;
      refusal = shops.visits.at(-1);
      return response.writeHead(429, { "retry-after": "1" }).end();
    });
    let counted;
    const counter = {
      name: "counter",
      initialState: () => ({ sends: 0 }),
      nextSendAt: () => 0,
      onSend: (state) => void (counted = ++state.sends),
      onAnswer: (_state, { status }) => status === 429 && setTimeout(() => leaving.abort(), 50),
    };
    const { url: redis } = await redisForTest();
    const fields = { startUrls: shops.startUrls, concurrentRequests: 1, throttles: [counter] };
    const first = await work(fields, { redis, signal: leaving.signal });
    const second = await work(fields, { redis });

    expect(urlsIn([first, second])).toEqual(shops.allUrls);
    const after = shops.visits.slice(shops.visits.indexOf(refusal) + 1);
    expect(after[0].startMs - refusal.startMs).toBeGreaterThanOrEqual(995);
    expect(after.map(({ headers }) => headers.cookie)).toEqual(Array(3).fill("visitor=7"));
    expect(counted).toBe(6);
  });

  test("stalls only once no worker is getting on", async () => {
    const shops = await serveShops(2, 12, ({ headers, url }, response) => {
      if (!headers.host.startsWith("shop0") || url === "/robots.txt") return false;
      return response.writeHead(429, { "retry-after": "7200" }).end();
    });
    const endedAtMs = [];
    const onClose = () => void endedAtMs.push(performance.now());
    const fields = { startUrls: shops.startUrls, downloadDelay: 0.1, onClose };
    const runs = await farm(2, fields, { redis: (await redisForTest()).url });
    expect(runs.map(({ reason }) => reason)).toEqual(["stalled", "stalled"]);
    expect(urlsIn(runs)).toHaveLength(12);
    expect(shops.of("shop0.localhost")).toHaveLength(2);
    expect(endedAtMs[0]).toBeGreaterThan(shops.visits.at(-1).startMs);
  });

  test("gives up a site that has been stalling its runs for 12 hours", async () => {
    let answers = 2; // robots.txt and the first page.
    const shops = await serveShops(
      1,
      3,
      (_request, response) => --answers < 0 && response.writeHead(502).end(),
    );
    const { url: redis } = await redisForTest();
    const reasonOf = async (maxWait) =>
      (await work({ startUrls: shops.startUrls, maxWait, maxAttempts: 2 }, { redis })).reason;
    expect(await reasonOf(1)).toBe("stalled");

    const client = new Redis(redis);
    onTestFinished(() => client.disconnect());
    const key = "crawl:v1:job:{walker}:notes:stalled";
    const [[name, note]] = Object.entries(await client.hgetall(key));
    await client.hset(
      key,
      name,
      JSON.stringify({ ...JSON.parse(note), atMs: JSON.parse(note).atMs - 12 * 3_600_000 }),
    );
    expect(await reasonOf(4)).toBe("finished");
  });

  test("stalls at maxWait, though its probes leave no time for a heartbeat", async () => {
    const [{ url: redis }, shop] = await Promise.all([redisForTest(), serveShops(1, 2)]);
    const parse = (response) => shop.close().then(() => response.followAll("a"));
    const options = { redis, signal: AbortSignal.timeout(20_000) };
    const { reason } = await work({ startUrls: shop.startUrls, parse, maxWait: 1 }, options);
    expect(reason).toBe("stalled");
  });

  test("does not wait for an origin that answered only in an earlier pass", async () => {
    const [{ url: redis }, shop, mirror] = await Promise.all([
      redisForTest(),
      serveShops(1, 1),
      serveShops(1, 1),
    ]);
    const fields = { startUrls: [...shop.startUrls, ...mirror.startUrls], maxWait: 1 };
    expect((await work(fields, { redis })).items).toHaveLength(2);
    await mirror.close();
    const { reason, stats } = await work(fields, { redis, recrawl: true });
    expect([reason, stats.failedRequestsCount]).toEqual(["finished", 1]);
  });

  test("caps a domain's pages over all its holders, whatever else ends their runs", async () => {
    const [{ url: redis }, { startUrls }] = await Promise.all([redisForTest(), serveShops(1, 20)]);
    const first = await work({ startUrls, maxPagesPerDomain: 5, maxPages: 3 }, { redis });
    const second = await work({ startUrls, maxPagesPerDomain: 5 }, { redis });
    expect([first.reason, first.items.length]).toEqual(["maxPages", 3]);
    expect([second.reason, second.items.length]).toEqual(["finished", 2]);
  });

  test.each([
    ["maxPages", 7],
    ["maxItems", 7],
    ["maxPages", 400],
  ])("stops at exactly %s = %i, and the next run gets as many again", async (cap, limit) => {
    const [{ url: redis }, shops] = await Promise.all([redisForTest(), serveShops(12, 80)]);
    const fields = { startUrls: shops.startUrls, [cap]: limit };
    const first = await farm(3, fields, { redis });
    expect(first.map(({ reason }) => reason)).toEqual([cap, cap, cap]);
    expect(urlsIn(first)).toHaveLength(limit);
    const both = urlsIn([...first, ...(await farm(2, fields, { redis }))]);
    expect([both.length, new Set(both).size]).toEqual([2 * limit, 2 * limit]);
  });

  test("tells a worker whose limits differ", async () => {
    const [{ url: redis }, { startUrls }] = await Promise.all([redisForTest(), serveShops(1, 2)]);
    await work({ startUrls, maxPages: 1 }, { redis });
    const { log } = await work({ startUrls, downloadDelay: 0.01 }, { redis });
    expect(log).toContain(
      "differ from the job's: downloadDelay (0.01 here, 0 in the job), maxPages (none here, 1 in the job).",
    );
  });

  test("retries its failures, and makes an incremental second pass", async () => {
    let isBroken = true;
    const shops = await serveShops(2, 3, ({ url, headers }, response) => {
      if (url === "/2" && isBroken) return response.writeHead(404).end();
      response.setHeader("etag", '"1"');
      return headers["if-none-match"] && response.writeHead(304).end();
    });
    const { url: redis } = await redisForTest();
    const fields = { startUrls: shops.startUrls, incremental: true };
    expect((await work(fields, { redis })).stats.failedRequestsCount).toBe(2);
    expect(await work(fields, { redis })).toMatchObject({ alreadyFinished: true, items: [] });

    isBroken = false;
    const retries = await farm(2, fields, { redis, retryFailed: true });
    expect(urlsIn(retries)).toEqual(shops.allUrls.filter((url) => url.endsWith("/2")));
    expect(retries[0].stats).toMatchObject({ failedRequestsCount: 0, itemsScraped: 6 });

    const [{ stats }] = await farm(2, fields, { redis, recrawl: true });
    expect(stats).toMatchObject({ requestsCount: 6, itemsScraped: 0, skipped: { unchanged: 6 } });
  });

  test("replaces an old file, but never one that holds this pass's items", async () => {
    const [{ url: redis }, { startUrls }] = await Promise.all([redisForTest(), serveShops(1, 4)]);
    const overwrite = join(tempFolder(onTestFinished), "items.jsonl");
    writeFileSync(overwrite, '{"old":true}\n');
    utimesSync(overwrite, 1e9, 1e9);
    await work({ startUrls, maxPages: 2 }, { redis, overwrite });
    await work({ startUrls }, { redis, overwrite });
    expect(readFileSync(overwrite, "utf8")).toMatch(/^(\{"url".*\n){4}$/);
  });

  test("can be described and removed, and leaves other jobs alone", async () => {
    const [{ url: redis }, { startUrls }] = await Promise.all([redisForTest(), serveShops(1, 4)]);
    const connection = new Connection(redis);
    onTestFinished(() => connection.close());
    const keys = () => connection.use((client) => client.keys("*")).then((all) => all.sort());
    await work({ startUrls }, { redis, job: "shop" });
    const kept = await keys();
    expect(kept.filter((key) => !key.startsWith("crawl:v1:job:{shop}:"))).toEqual([]);

    await work({ startUrls, maxPages: 1 }, { redis, job: "*" });
    expect(await readFarmStatus(redis, "*")).toMatchObject({
      phase: "unfinished",
      workers: [],
      items: 1,
      pending: 2,
      backlogs: [{ name: "shop0.localhost", pending: 2 }],
    });
    await expect(removeFarmJob(redis, "*")).rejects.toThrow("unfinished");
    await removeFarmJob(redis, "*", { force: true });
    expect(await keys()).toEqual(kept);
    await removeFarmJob(redis, "shop");
    expect(await keys()).toEqual([]);
    await expect(readFarmStatus(redis, "shop")).rejects.toThrow('There is no job "shop"');
  });
});
