import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Request } from "@crawl/core";
import { findProgram, startSite } from "crawl-testkit";
import { describe, expect, onTestFinished, test } from "vitest";
import { redisForTest, work } from "./farm.suite.js";
import { readFarmStatus } from "./internal.js";
import { Link } from "./server/link.js";

// Users' servers hold these keys. If a change breaks a test here, it needs a new version in
// server/keys.ts, a migration, and a fixture of its own. A released fixture is never written again.
const FIXTURE = join(import.meta.dirname, "fixtures/layout-v1.json");
const KINDS =
  "busiest busy domain flying free held holders inbox job line loads notes nudge origins queue " +
  "rations seen sent taken tallies terms unsent used worker workers";

const META = { at: new Date(1), big: 2n ** 70n };
const DAY = { requests: 100, per: "1d" };

async function shop() {
  const { url } = await redisForTest();
  const link = new Link(url);
  onTestFinished(() => link.close());
  const call = (...words) => link.use((client) => client.callBuffer(...words));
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

const READ = {
  string: ["GET"],
  set: ["SMEMBERS"],
  hash: ["HGETALL"],
  zset: ["ZRANGE", 0, -1, "WITHSCORES"],
};
const WRITE = { string: "SET", set: "SADD", hash: "HSET", zset: "ZADD" };

/** The keys of a job whose worker has a request on the wire, and those of `--shared-limits`. */
async function written() {
  const { url, call, hooks, run } = await shop();
  await run({ sharedLimits: url }, { incremental: false });
  const keys = {};
  hooks.beforeA = async () => {
    const tally = () => call("HGET", "crawl:v1:job:{walker}:tallies", "requests/shop.test");
    const pending = async () => (await readFarmStatus(url, "walker")).pending;
    await expect.poll(() => tally().then(String), { timeout: 20_000 }).toBe("3");
    await expect.poll(pending, { timeout: 20_000 }).toBe(23);
    for (const key of (await call("KEYS", "*")).map(String).sort()) {
      const type = String(await call("TYPE", key));
      const [command, ...rest] = READ[type];
      const values = [await call(command, key, ...rest)].flat();
      keys[key] = [type, ...values.map((bytes) => bytes.toString("latin1"))];
    }
  };
  await run({ redis: url });
  const worker = keys["crawl:v1:job:{walker}:workers"][1];
  const name = new RegExp(worker.replaceAll("/", "\\\\*/"), "g"); // Lua escapes its slashes.
  return { atMs: Date.now(), keys: JSON.parse(JSON.stringify(keys).replace(name, "WORKER")) };
}

/** A server on which the fixture was written a minute ago. */
async function restored() {
  const parts = await shop();
  const { atMs, keys } = JSON.parse(readFileSync(FIXTURE, "utf8"));
  const shiftMs = Date.now() - 60_000 - atMs;
  const bytesOf = (text) =>
    Buffer.from(
      text.replace(/\b1\d{12}\b/g, (ms) => Number(ms) + shiftMs),
      "latin1",
    );
  for (const [key, [type, ...values]] of Object.entries<string[]>(keys)) {
    // A sorted set is read as member and score, and written as score and member.
    if (type === "zset") values.reverse();
    await parts.call(WRITE[type], key, ...values.map(bytesOf));
    await parts.call("EXPIRE", key, 3600);
  }
  return parts;
}

/** Each key's name and type, and the names of a hash's fields, unless they are requests. */
function shapeOf({ keys }) {
  return Object.entries<string[]>(keys).map(([key, [type, ...values]]) => {
    const fields =
      type === "hash" && !key.includes(":taken:") ? values.filter((_, at) => at % 2 === 0) : [];
    return [key, type, ...fields.sort()].join(" ");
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
    expect(shapeOf(now)).toEqual(shapeOf(JSON.parse(readFileSync(FIXTURE, "utf8"))));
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
    expect(skipped).toMatchObject({ failedBefore: 1, unchanged: 2 });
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
    const logTo = { write: (line) => (said += line).includes("waiting 24 h") && stopping.abort() };
    const options = { [option]: url, signal: stopping.signal };
    await run(options, { [limit]: { ...DAY, requests: 3 } }, { logTo });
    expect(said).toContain(`for ${limit}`);
    expect(site.visits).toEqual([]);
  });
});
