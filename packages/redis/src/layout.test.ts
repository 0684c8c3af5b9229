import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Request } from "@crawl/core";
import { findProgram, startSite } from "crawl-testkit";
import { describe, expect, onTestFinished, test } from "vitest";
import { redisForTest, work } from "./farm.helper.js";
import { readFarmStatus } from "./internal.js";
import { callerOf, restoreKeys } from "./keys.helper.js";

// Users' servers hold these keys. If a change breaks a test here, it needs a new format in
// lua/job/format.lua, and a fixture of its own. A released fixture is never written again.
const FIXTURE = join(import.meta.dirname, "fixtures/layout-v1.json");
const JOB_KEY = "crawl:v1:job:{walker}:job";
const KINDS =
  "busiest busy domain flying free held holders inbox job line loads notes nudge origins queue " +
  "rations record seen sent taken tallies terms unsent used worker workers";

const META = { at: new Date(1), big: 2n ** 70n };
const DAY = { requests: 100, per: "1d" };

async function shop() {
  const { url } = await redisForTest();
  const call = callerOf(url);
  const site = await startSite(({ url: target, headers }, response) => {
    if (target.endsWith("/robots.txt")) return response.end("User-agent: *\nDisallow: /no");
    const status = target.endsWith("/gone") ? 404 : headers["if-none-match"] ? 304 : 200;
    response.writeHead(status, { etag: '"1"', "set-cookie": "session=1" });
    response.end('<a href="/">.</a><a href="/a">.</a><a href="/no">.</a>');
  });
  onTestFinished(() => site.close());
  const fields = {
    startUrls: ["http://shop.test/gone", "http://shop.test/"],
    proxy: site.url(""), // So that the saved URLs hold no port.
    concurrentRequests: 1,
    incremental: true,
    maxPages: 1000,
    rateLimit: [DAY, { ...DAY, burst: 100 }],
    rateLimitPerDomain: DAY,
    *parse(response) {
      yield { url: response.url };
      yield* response.followAll("a");
      const search = { method: "POST", body: "q=é", callback: "results", meta: META, priority: -1 };
      yield new Request("http://shop.test/search", search);
      // More than a worker takes ahead of need, so that some stay queued.
      for (let n = 0; n < 20; n++) yield new Request(`http://shop.test/no/${n}`, { priority: -2 });
    },
    results: ({ meta }) => meta,
  };
  const run = (options, more = {}, extras = {}) =>
    work({ ...fields, ...more }, options, { leaseMs: 2000, ...extras });
  return { url, call, site, run };
}

/** A server on which the fixture was written a minute ago. */
async function restored() {
  const parts = await shop();
  await restoreKeys(parts.url, JSON.parse(readFileSync(FIXTURE, "utf8")));
  return parts;
}

test("the scripts use the keys of format 2", () => {
  const folder = join(import.meta.dirname, "../lua");
  const kinds = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".lua"))
    .flatMap((file) => readFileSync(join(folder, file), "utf8").match(/(?<=key\(")\w+/g) ?? []);
  expect([...new Set(kinds)].sort().join(" ")).toBe(KINDS);
});

describe.skipIf(!findProgram("redis-server"))("format 1", () => {
  test("holds a dead worker's job, which is finished and crawled again", async () => {
    const { url: redis, site, run } = await restored();
    expect(await readFarmStatus(redis, "walker")).toMatchObject({
      phase: "interrupted",
      pending: 23,
      latestFailures: [{ url: "http://shop.test/gone", status: 404 }],
    });

    const { items, stats } = await run({ redis });
    expect(site.visits.map(({ method, path, headers }) => [method, path, headers.cookie])).toEqual([
      ["GET", "http://shop.test/a", "session=1"],
      ["POST", "http://shop.test/search", "session=1"],
    ]);
    expect(stats.skipped.robots).toBe(21);
    expect(items).toEqual([{ url: "http://shop.test/a" }, META]);
    expect(stats).toMatchObject({ itemsScraped: 3, failedRequestsCount: 1 });
    expect(stats.domains["shop.test"].requests).toBe(5);

    const { skipped } = (await run({ redis, recrawl: true })).stats;
    expect([skipped.unchanged, skipped.failedBefore]).toEqual([2, undefined]);
  });

  test("is raised by a worker, so that the first release's scripts fail on it", async () => {
    const { url: redis, call, run } = await restored();
    await readFarmStatus(redis, "walker");
    expect(await call("HGETALL", JOB_KEY)).not.toEqual([]);
    await run({ redis, signal: AbortSignal.abort() });
    await expect(call("HGETALL", JOB_KEY)).rejects.toThrow("WRONGTYPE");
  });

  test.each([
    ["redis", "rateLimit"],
    ["redis", "rateLimitPerDomain"],
    ["sharedLimits", "rateLimit"],
    ["sharedLimits", "rateLimitPerDomain"],
  ])("under %s, holds sends that count against %s", async (option, limit) => {
    const { url, site, run } = await restored();
    const stopping = new AbortController();
    let said = "";
    const logTo = { write: (line) => (said += line).includes("waiting 23h 5") && stopping.abort() };
    const options = { [option]: url, signal: stopping.signal };
    await run(options, { [limit]: { ...DAY, requests: 3 } }, { logTo });
    expect(said).toContain(`for ${limit}`);
    expect(site.visits).toEqual([]);
  });
});

test.skipIf(!findProgram("redis-server"))("a job of a newer format is left alone", async () => {
  const { url: redis, call, run } = await shop();
  await call("SET", JOB_KEY, 99);
  await expect(run({ redis })).rejects.toThrow("newer version of crawl (format 99)");
  await expect(readFarmStatus(redis, "walker")).rejects.toThrow("newer version");
  expect((await call("KEYS", "*")).map(String)).toEqual([JOB_KEY]);
});
