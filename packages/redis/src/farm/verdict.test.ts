import { existsSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findProgram, tempFolder } from "crawl-testkit";
import { describe, expect, onTestFinished, test } from "vitest";
import { redisForTest, serveShops, together, work } from "../farm.helper.js";

describe.skipIf(!findProgram("redis-server"))("the verdict on a farm", () => {
  test("goes by its totals, and is repeated by a worker that comes late", async () => {
    const [{ url: redis }, shops] = await Promise.all([redisForTest(), serveShops(4, 5)]);
    const fields = (minItems, more) => ({
      startUrls: shops.startUrls,
      expect: { minItems },
      ...more,
    });
    const onStart = together(2);
    const runs = await Promise.all([1, 2].map(() => work(fields(21, { onStart }), { redis })));
    runs.push(await work(fields(21), { redis }));
    for (const { missed } of runs) expect(missed).toMatchObject([{ name: "minItems", actual: 20 }]);
    expect((await work(fields(20), { redis })).missed).toEqual([]);
  });

  test("counts a page once, however often it is retried", async () => {
    const [{ url: redis }, { startUrls }] = await Promise.all([redisForTest(), serveShops(2, 1)]);
    const parse = ({ url }) =>
      url === startUrls[0] ? Promise.reject(new Error("A bug.")) : { url };
    for (const retryFailed of [false, true, true]) {
      const { stats, missed } = await work({ startUrls, parse }, { redis, retryFailed });
      expect([stats.pagesCount, missed[0].actual]).toEqual([2, 0.5]);
    }
  });

  test("lets an older pass's items go from the file of a worker that had nothing to do", async () => {
    const [{ url: redis }, shops] = await Promise.all([redisForTest(), serveShops(1, 3)]);
    const folder = tempFolder(onTestFinished);
    const [busy, idle] = [join(folder, "busy.jsonl"), join(folder, "idle.jsonl")];
    writeFileSync(idle, '{"url":"old"}\n');
    utimesSync(idle, 1000, 1000);
    for (const overwrite of [busy, idle, busy])
      await work({ startUrls: shops.startUrls }, { redis, overwrite });
    const lineCounts = [busy, idle].map(
      (file) => readFileSync(file, "utf8").split("\n").length - 1,
    );
    expect([lineCounts, existsSync(`${idle}.previous`)]).toEqual([[3, 0], false]);
  });
});
