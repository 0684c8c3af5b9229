import fs from "node:fs";
import { findProgram } from "crawl-testkit";
import { describe, expect, test } from "vitest";
import { redisForTest } from "../../../redis/src/farm.helper.js";
import { restoreKeys } from "../../../redis/src/keys.helper.js";
import { CLUB_FIXTURES, MINUTES, openClub, PAUSE_MS } from "./club.helper.js";
import { HOUR_MS, WRITTEN_AT_MS } from "./site.helper.js";

// Users hold data like these fixtures. If a change breaks a test here, mend the change.

/** Each carries the job on, this long after it stalled. */
async function inFolder(club, afterMs, fields = {}) {
  fs.cpSync(CLUB_FIXTURES.folder, ".", { recursive: true });
  return club.run({ state: "job" }, { atMs: WRITTEN_AT_MS + afterMs, fields });
}

async function onRedis(club, afterMs, fields = {}) {
  const { url: redis } = await redisForTest();
  await restoreKeys(redis, JSON.parse(fs.readFileSync(CLUB_FIXTURES.redis, "utf8")), afterMs);
  fs.cpSync(`${CLUB_FIXTURES.folder}/files`, "files", { recursive: true });
  return club.run({ redis }, { fields });
}

const JOBS = [["in a folder", inFolder]];
if (findProgram("redis-server")) JOBS.push(["on Redis", onRedis]);

const walled = async () => Object.assign(await openClub(), { pagesBeforeWall: 0 });
const toClub = (visits) => visits.filter(({ path }) => path.includes("club.test"));

describe.each(JOBS)("a stalled job of format 2 %s", (_place, resume) => {
  test("knows the wall and the pause", async () => {
    const { reason, items, visits, stats } = await resume(await walled(), HOUR_MS);
    expect([reason, items, toClub(visits)]).toEqual(["stalled", [], []]);
    expect(stats.failedRequestsCount).toBe(0);
  });

  test("gives both sites up after 12 hours", async () => {
    const fields = { maxWait: 3 };
    const { reason, items, visits, stats } = await resume(await walled(), 13 * HOUR_MS, fields);
    expect([reason, items, toClub(visits)]).toEqual(["finished", [], []]);
    expect(stats.failures).toEqual({ blocked: 7 + 5, spider: 1 });
  });

  test("knows its users, its redirects, a consent page, half a file and the crashes", async () => {
    const club = await openClub();
    const teas = [3, 4, 5, 6, 7, 8, 9].map((n) => `Tea /${n}`);
    const { reason, items, visits, asked, stats } = await resume(club, PAUSE_MS + HOUR_MS, {
      maxWait: 60,
    });
    expect([reason, items.map(({ text }) => text).sort()]).toEqual([
      "finished",
      ["/orders bob-renewed", "/orders cy-renewed", "/p/0", "/p/1", "/p/2", ...teas],
    ]);
    expect(stats.failures).toEqual({ spider: 1 });
    // A hop passes a URL that has redirected, and stops at a page that another has given.
    expect(asked.filter((path) => /old|rules/.test(path))).toEqual(["/older", "/old"]);

    const ranges = visits.flatMap(({ headers }) => headers.range ?? []);
    const files = fs.readdirSync("files").map((name) => fs.readFileSync(`files/${name}`, "utf8"));
    expect([ranges, files]).toEqual([["bytes=8-"], [MINUTES]]);
  });
});
