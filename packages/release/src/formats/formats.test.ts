import fs from "node:fs";
import { findProgram } from "crawl-testkit";
import Database from "libsql";
import { describe, expect, test } from "vitest";
import { initdb, usePostgres } from "../../../engine/src/items/tables/databases.helper.js";
import { redisForTest } from "../../../redis/src/farm.helper.js";
import { restoreKeys } from "../../../redis/src/keys.helper.js";
import { FIXTURES, IN_FOLDER, META, openShop, PENDING, QUOTA, replacing } from "./shop.helper.js";
import { HOUR_MS, WRITTEN_AT_MS } from "./site.helper.js";

// Users hold data like these fixtures. If a change breaks a test here, mend the change.

const linesOf = (file) => fs.readFileSync(file, "utf8").trimEnd().split("\n");
const itemsOf = (file) => linesOf(file).map((line) => JSON.parse(line));
const skusOf = (items) => items.map(({ sku }) => String(sku)).sort();

async function shopWith(fixture) {
  const shop = await openShop();
  if (fixture) fs.cpSync(fixture, shop.folder, { recursive: true });
  return Object.assign(shop, { night: 2 });
}

async function inFolder() {
  const shop = await shopWith(FIXTURES.folder);
  let atMs = WRITTEN_AT_MS;
  const run = (options, more) =>
    shop.run({ ...IN_FOLDER, ...options }, { atMs: (atMs += HOUR_MS), ...more });
  return { shop, run };
}

async function onRedis() {
  const [shop, { url: redis }] = await Promise.all([shopWith(), redisForTest()]);
  await restoreKeys(redis, JSON.parse(fs.readFileSync(FIXTURES.redis, "utf8")));
  return { shop, run: (options, more) => shop.run({ redis, recrawl: true, ...options }, more) };
}

const JOBS = [["in a folder", inFolder]];
if (findProgram("redis-server")) JOBS.push(["on Redis", onRedis]);

describe.each(JOBS)("a job of format 2 %s", (_place, open) => {
  test("is finished, and crawled again", async () => {
    const { run } = await open();
    const { asked, visits, stats, reason } = await run();
    expect([reason, asked.filter((path) => path !== "/robots.txt").sort()]).toEqual([
      "finished",
      PENDING,
    ]);
    const pages = visits.filter(({ path }) => !path.endsWith("robots.txt"));
    expect(new Set(pages.map(({ headers }) => headers.cookie))).toEqual(new Set(["session=1"]));
    const terms = pages.filter(({ path }) => path.endsWith("/terms"));
    expect(
      terms.map(({ headers }) => [headers["accept-language"], headers["if-none-match"]]),
    ).toEqual([
      ["de", '"1"'],
      ["fr", '"1"'],
    ]);
    const files = fs.readdirSync("files").map((name) => fs.readFileSync(`files/${name}`, "utf8"));
    expect(files).toContain("/2.pdf 2");
    expect(stats).toMatchObject({
      itemsScraped: 6,
      failedRequestsCount: 1,
      skipped: { unchanged: 1 },
    });

    const next = await run();
    expect(next.stats.skipped).toMatchObject({ failedBefore: 1, unchanged: 7 });
    expect(next.asked).not.toContain("/gone");
  });

  test("knows the attempt that a request has had", async () => {
    const { shop, run } = await open();
    shop.isFlaky = true;
    const { asked, stats } = await run({}, { fields: { maxAttempts: 2 } });
    expect(asked.filter((path) => path === "/flaky")).toHaveLength(1);
    expect(stats.failedRequestsCount).toBe(2);
  });

  test("knows the quota that it has spent", async () => {
    const { run } = await open();
    const stopping = new AbortController();
    const logTo = { write: (line) => line.includes("for rateLimitPerDomain") && stopping.abort() };
    const fields = { rateLimitPerDomain: { ...QUOTA, requests: 5 } };
    const { reason, asked } = await run({ signal: stopping.signal }, { fields, logTo });
    expect([reason, asked]).toEqual(["stopped", []]);
  });
});

test("a folder of format 2 gives each item and each change once", async () => {
  const { state } = await (await inFolder()).run();
  expect(state).toEqual({ pages: 8 });

  const first = ["/cheaper", "/dropped", "/same", "de", "fr", "search"];
  const second = ["/cheaper", "/flaky", "/moved/new", "de", "fr", "search"];
  const both = [...first, ...second].sort();
  const items = itemsOf("items.jsonl");
  expect(skusOf(items)).toEqual(both);
  expect(items.findLast(({ sku }) => sku === "search").big).toBe(String(META.big));
  expect(
    linesOf("items.csv")
      .map((line) => line.split(",")[0])
      .slice(1)
      .sort(),
  ).toEqual(both);

  const database = new Database("items.sqlite");
  const rows = database.prepare("SELECT sku, price FROM items").all();
  database.close();
  expect(skusOf(rows)).toEqual([...new Set(both)]);
  expect(rows).toContainEqual({ sku: "/cheaper", price: "/cheaper 2" });

  const changes = itemsOf("changes.jsonl").map(({ change, key }) => `${change} ${key}`);
  expect(changes.sort()).toEqual([
    ...[...new Set(both)].map((sku) => `added ${sku}`),
    "changed /cheaper",
    "removed /dropped",
  ]);
});

describe.runIf(initdb)("on PostgreSQL", () => {
  const postgres = usePostgres();

  test("a pass of format 2 that was cut short replaces its table and its file", async () => {
    const shop = await shopWith(FIXTURES.postgres);
    const { query } = postgres.table();
    await query(fs.readFileSync("database.sql", "utf8"));
    const fields = { incremental: false };
    const atMs = WRITTEN_AT_MS + HOUR_MS;
    const { asked, missed } = await shop.run(replacing(postgres.server().url), { atMs, fields });
    expect([asked.includes("/same"), missed]).toEqual([false, []]);

    const skus = ["/cheaper", "/flaky", "/moved/new", "/same", "de", "fr", "search"];
    const rows = await query("SELECT * FROM items");
    expect([skusOf(rows), skusOf(itemsOf("items.jsonl"))]).toEqual([skus, skus]);
    expect(rows).toContainEqual(expect.objectContaining({ sku: "/cheaper", price: "/cheaper 2" }));
    expect(await query("SELECT to_regclass('items_new') AS name")).toEqual([{ name: null }]);
    expect(fs.existsSync("items.jsonl.previous")).toBe(false);
  });
});

test.each([
  ["this version", undefined],
  ["a later one", "crawl/9.9"],
])("a cache of format 2 is replayed by %s", async (_, userAgent) => {
  const shop = await openShop();
  fs.cpSync(FIXTURES.cache, "cache", { recursive: true });
  const { asked, items } = await shop.run(
    { cache: "cache" },
    { atMs: WRITTEN_AT_MS + HOUR_MS, fields: { userAgent } },
  );
  expect(asked).toEqual(["/gone", "/2.pdf"]);
  expect(skusOf(items)).toEqual([
    "/cheaper",
    "/flaky",
    "/moved/new",
    "/same",
    "de",
    "fr",
    "search",
  ]);
  expect(items).toContainEqual({ sku: "/moved/new", price: "/moved/new 2" });
});
