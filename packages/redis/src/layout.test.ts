import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Request } from "@crawl/core";
import { findProgram, startSite } from "crawl-testkit";
import { describe, expect, onTestFinished, test } from "vitest";
import { redisForTest, work } from "./farm.helper.js";
import { readFarmStatus } from "./internal.js";
import { callerOf, dumpKeys, restoreKeys } from "./keys.helper.js";

// Users' servers hold these keys. If a change breaks a test here, it needs a new version in
// server/keys.ts, a migration, and a fixture of its own. A released fixture is never written again.
const FIXTURE = join(import.meta.dirname, "fixtures/layout-v1.json");
const KINDS =
  "busiest busy domain flying free held holders inbox job line loads notes nudge origins queue " +
  "rations seen sent taken tallies terms unsent used worker workers";
/** A job may lack these, as the fixture does. */
const OPTIONAL_FIELDS = ["owner", "openedAtMs", "passWithVariants"];

const META = { at: new Date(1), big: 2n ** 70n };
const DAY = { requests: 100, per: "1d" };

async function shop() {
  const { url } = await redisForTest();
  const call = callerOf(url);
  const hooks = { beforeA: async () => {} };
  const site = await startSite(async ({ url: target, headers }, response) => {
    if (target.endsWith("/robots.txt")) return response.end("User-agent: *\nDisallow: /no");
    if (target.endsWith("/a")) await hooks.beforeA();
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
  return { url, call, site, hooks, run };
}

/** The keys of a job whose worker has a request on the wire, and those of `--shared-limits`. */
async function written() {
  const { url, call, hooks, run } = await shop();
  await run({ sharedLimits: url }, { incremental: false });
  let keys;
  hooks.beforeA = async () => {
    const tally = () => call("HGET", "crawl:v1:job:{walker}:tallies", "requests/shop.test");
    const pending = async () => (await readFarmStatus(url, "walker")).pending;
    await expect.poll(() => tally().then(String), { timeout: 20_000 }).toBe("3");
    await expect.poll(pending, { timeout: 20_000 }).toBe(23);
    ({ keys } = await dumpKeys(url));
  };
  await run({ redis: url });
  const worker = keys["crawl:v1:job:{walker}:workers"][1];
  const name = new RegExp(worker.replaceAll("/", "\\\\*/"), "g"); // Lua escapes its slashes.
  return { atMs: Date.now(), keys: JSON.parse(JSON.stringify(keys).replace(name, "WORKER")) };
}

/** A server on which the fixture was written a minute ago. */
async function restored() {
  const parts = await shop();
  await restoreKeys(parts.url, JSON.parse(readFileSync(FIXTURE, "utf8")));
  return parts;
}

/** Each key's name and type, and the names of a hash's fields, unless they are requests. */
function shapeOf({ keys }) {
  return Object.entries<string[]>(keys).map(([key, [type, ...values]]) => {
    const fields =
      type === "hash" && !key.includes(":taken:") ? values.filter((_, at) => at % 2 === 0) : [];
    return [key, type, ...fields.filter((field) => !OPTIONAL_FIELDS.includes(field)).sort()].join(
      " ",
    );
  });
}

test("the scripts use the keys of version 1", () => {
  const folder = join(import.meta.dirname, "../lua");
  const kinds = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".lua"))
    .flatMap((file) => readFileSync(join(folder, file), "utf8").match(/(?<=key\(")\w+/g) ?? []);
  expect([...new Set(kinds)].sort().join(" ")).toBe(KINDS);
});

describe.skipIf(!findProgram("redis-server"))("version 1 of the keys", () => {
  test("is what a worker writes", async () => {
    const now = await written();
    if (process.env.WRITE_FIXTURE) writeFileSync(FIXTURE, JSON.stringify(now, null, 2));
    // A job is whole without these notes.
    const needed = shapeOf(now).filter((key) => !/:notes:(answered|vital|good|list) /.test(key));
    expect(needed).toEqual(shapeOf(JSON.parse(readFileSync(FIXTURE, "utf8"))));
  });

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
