import fs from "node:fs";
import { hostname } from "node:os";
import { setTimeout } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { redisForTest } from "../../../redis/src/farm.helper.js";
import { dumpKeys } from "../../../redis/src/keys.helper.js";
import { FIXTURES, IN_FOLDER, openShop, PENDING, WRITTEN_AT_MS } from "./shop.helper.js";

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

function keep(folder, fixture) {
  fs.rmSync(fixture, { recursive: true, force: true });
  const filter = (file) => !/(LOG|LOG\.old|LOCK)$/.test(file);
  fs.cpSync(folder, fixture, { recursive: true, filter });
}

describe.runIf(process.env.WRITE_FIXTURES)("writes the fixture of", () => {
  test("a state folder", async () => {
    const shop = await openShop();
    await crawlTwoNights(shop, IN_FOLDER, { atMs: WRITTEN_AT_MS });
    for (const file of ["job/outputs/pass.json", "job/changes/outputs/pass.json"])
      fs.writeFileSync(file, fs.readFileSync(file, "utf8").replaceAll(shop.folder, "/shop"));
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
    async function beforeStop() {
      const text = JSON.stringify(await dumpKeys(redis), undefined, 2);
      // A worker's name begins with its machine's.
      fs.writeFileSync(FIXTURES.redis, `${text.replaceAll(hostname(), "host")}\n`);
    }
    await crawlTwoNights(shop, { redis, recrawl: true }, { beforeStop });
  });
});
