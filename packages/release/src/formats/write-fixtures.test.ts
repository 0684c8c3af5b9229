import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { hostname } from "node:os";
import { setTimeout } from "node:timers/promises";
import { ClassicLevel } from "classic-level";
import { describe, expect, test } from "vitest";
import { usePostgres } from "../../../engine/src/items/tables/databases.helper.js";
import { openDiskJob } from "../../../engine/src/store/disk/disk-job.js";
import { NOTES } from "../../../engine/src/store/notes.js";
import { redisForTest } from "../../../redis/src/farm.helper.js";
import { callerOf, dumpKeys } from "../../../redis/src/keys.helper.js";
import { CLUB_FIXTURES, openClub } from "./club.helper.js";
import { FIXTURES, IN_FOLDER, openShop, PENDING, replacing } from "./shop.helper.js";
import { WRITTEN_AT_MS } from "./site.helper.js";

// `npm run write-fixtures`. Once a format is released its fixture is never written again: raise the
// format, and give FIXTURES new paths.

/** A whole pass, then a second that is stopped while a retry and a hop are pending. */
async function crawlTwoNights(shop, options, { atMs, beforeStop } = {}) {
  const first = await shop.run(options, { atMs: atMs && atMs - 86_400_000 });
  expect(first.reason).toBe("finished");

  const unanswered: string[] = [];
  let hasFailed = false;
  const beforeAnswer = async (path) => {
    if (path === "/flaky" && !hasFailed) return void (hasFailed = true);
    if (PENDING.includes(path)) await new Promise(() => unanswered.push(path));
  };
  Object.assign(shop, { night: 2, isFlaky: true, beforeAnswer });
  const stopping = new AbortController();
  // Spaced, since the 404 is believed only once a later request has succeeded.
  const fields = { concurrentRequests: 16, downloadDelay: 0.2 };
  const second = shop.run({ ...options, signal: stopping.signal }, { atMs, fields });
  await expect.poll(() => unanswered.toSorted(), { timeout: 20_000 }).toEqual(PENDING);
  await setTimeout(1000); // For the rest to be saved.
  await beforeStop?.();
  stopping.abort();
  expect((await second).stats.pendingRequestsCount).toBe(PENDING.length);
}

/** One site goes behind a wall. The other breaks off a file, and then asks for a long pause. */
async function stallClub(options, extras) {
  const club = Object.assign(await openClub(), { pagesBeforeWall: 3, cutsFile: true });
  // Spaced, so that each request is queued before the next is chosen.
  const fields = { maxWait: 5, downloadDelay: 0.2 };
  const { reason } = await club.run(options, { ...extras, fields });
  expect(reason).toBe("stalled");
  return club;
}

/** As many as make a request fail. The count is set directly, since this process must live. */
const CRASHES = 4;

async function compact() {
  const level = new ClassicLevel("job/crawl-store");
  await level.open();
  await level.compactRange("", "~");
  await level.close();
}

async function keepKeys(redis, fixture) {
  const text = JSON.stringify(await dumpKeys(redis), undefined, 2);
  // A worker's name begins with its machine's.
  fs.writeFileSync(fixture, `${text.replaceAll(hostname(), "host")}\n`);
}

function keep(folder, fixture) {
  for (const file of fs.readdirSync(folder, { recursive: true }).map(String)) {
    if (!file.endsWith("pass.json")) continue;
    fs.writeFileSync(file, fs.readFileSync(file, "utf8").replaceAll(folder, "/shop"));
  }
  fs.rmSync(fixture, { recursive: true, force: true });
  const filter = (file) => !/(LOG|LOG\.old|LOCK)$/.test(file);
  fs.cpSync(folder, fixture, { recursive: true, filter });
}

describe.runIf(process.env.WRITE_FIXTURES)("writes the fixture of", () => {
  test("a state folder", async () => {
    const shop = await openShop();
    await crawlTwoNights(shop, IN_FOLDER, { atMs: WRITTEN_AT_MS });
    await compact();
    keep(shop.folder, FIXTURES.folder);
  });

  test("a cache", async () => {
    const shop = await openShop();
    shop.night = 2;
    await shop.run({ cache: "cache" }, { atMs: WRITTEN_AT_MS });
    keep("cache", FIXTURES.cache);
  });

  test("a job on Redis, whose worker has died", async () => {
    const [shop, { url: redis }] = await Promise.all([openShop(), redisForTest()]);
    const beforeStop = () => keepKeys(redis, FIXTURES.redis);
    await crawlTwoNights(shop, { redis, recrawl: true }, { beforeStop });
  });

  test("a stalled job in a folder", async () => {
    const club = await stallClub({ state: "job" }, { atMs: WRITTEN_AT_MS });
    const job = await openDiskJob("job");
    for (let lease; (lease = await job.lease("http://club.test"));)
      if (lease.request.url.endsWith("/poison")) job.crashCounts.mark(lease, CRASHES);
    await job.close();
    await compact();
    keep(club.folder, CLUB_FIXTURES.folder);
  });

  test("a stalled job on Redis", async () => {
    const { url: redis } = await redisForTest();
    await stallClub({ redis });
    const [call, prefix] = [callerOf(redis), "crawl:v1:job:{club}:"];
    const queued = await call("ZRANGE", `${prefix}queue:http://club.test`, 0, -1);
    const poison = queued.map(String).find((member) => member.includes("/poison"));
    const id = `${Number.parseInt(poison.slice(0, 12), 16)} ${poison.slice(12, 36)}`;
    await call(
      "HSET",
      `${prefix}notes:crashes`,
      ...[...NOTES.crashes.write(new Map(), CRASHES, id)].flat(),
    );
    await call("HSET", `${prefix}domain:club.test`, "orphaned", "1");
    await keepKeys(redis, CLUB_FIXTURES.redis);
  });

  const postgres = usePostgres();

  test("a job that is replacing a table of PostgreSQL", async () => {
    const [shop, { url }] = [await openShop(), postgres.server()];
    const fields = { incremental: false };
    await shop.run(replacing(url), { atMs: WRITTEN_AT_MS - 86_400_000, fields });
    shop.night = 2;
    const capped = { atMs: WRITTEN_AT_MS, fields: { ...fields, maxItems: 3 } };
    expect((await shop.run(replacing(url), capped)).reason).toBe("maxItems");
    const dump = execFileSync("pg_dump", ["--inserts", "--no-owner", url], { encoding: "utf8" });
    // The rest is comments, and settings that only this version of PostgreSQL may know.
    const lines = dump.split("\n").filter((line) => !/^(--|SET |SELECT |\\|$)/.test(line));
    fs.writeFileSync("database.sql", `${lines.join("\n")}\n`);
    await compact();
    keep(shop.folder, FIXTURES.postgres);
  });
});
