import fs from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Request } from "@crawl/core";
import { expect, test } from "vitest";
import { readFolderStatus } from "./disk/status-file.js";
import { HOUR_MS, linksTo, savedCrawl } from "./saved-crawl.helper.js";

const FIXTURE = fileURLToPath(new URL("fixtures/format-1", import.meta.url));
const WRITTEN_AT_MS = Date.UTC(2020, 0, 1);
const META = { at: new Date(1), big: 2n ** 70n };

/** The site stands in as a proxy, so that the saved URLs hold no port. */
async function shop(nowMs) {
  const crawl = await savedCrawl(({ url, headers }, response) => {
    const status = url.endsWith("/gone") ? 404 : headers["if-none-match"] ? 304 : 200;
    response.writeHead(status, { etag: '"1"', "set-cookie": "session=1" }).end(linksTo("/a"));
  });
  crawl.clock.aheadMs = nowMs - Date.now();
  const output = [crawl.output, join(crawl.folder, "items.csv")];
  const fields = () => ({
    startUrls: ["http://shop.test/gone", "http://shop.test/"],
    proxy: crawl.site.url(""),
    concurrentRequests: 1,
    incremental: true,
    rateLimitPerDomain: { requests: 100, per: "1d", burst: 100 },
    state: { paths: new Set() },
    *parse(response) {
      const path = new URL(response.url).pathname;
      yield { path, count: this.state.paths.add(path).size };
      yield* response.followAll("a");
      yield new Request("http://shop.test/search", {
        method: "POST",
        body: "q=é",
        callback: "results",
        meta: META,
        priority: -1,
      });
    },
    results: ({ meta }) => ({ path: "/search", ...meta }),
  });
  return {
    ...crawl,
    run: (more, options) => crawl.run({ ...fields(), ...more }, { output, ...options }),
  };
}

test("a job that was saved in format 1 is finished, and crawled again", async () => {
  const { run, folder, state, items } = await shop(WRITTEN_AT_MS + HOUR_MS);
  fs.cpSync(FIXTURE, folder, { recursive: true });
  expect(await readFolderStatus(state)).toMatchObject({
    phase: "unfinished",
    pending: 2,
    latestFailures: [{ url: "http://shop.test/gone", status: 404 }],
  });

  const marker = () => fs.readFileSync(join(state, "crawl-job.json"), "utf8");
  expect(marker()).toContain('"format":1');
  const { visits, stats } = await run();
  expect(marker()).toContain('"format":2');
  expect(visits.map(({ method, path, headers }) => [method, path, headers.cookie])).toEqual([
    ["GET", "http://shop.test/a", "session=1"],
    ["POST", "http://shop.test/search", "session=1"],
  ]);
  expect(stats).toMatchObject({ requestsCount: 4, itemsScraped: 3, failedRequestsCount: 1 });
  expect(items()).toEqual([
    { path: "/", count: 1 },
    { path: "/a", count: 2 },
    { path: "/search", at: META.at.toISOString(), big: String(META.big) },
  ]);
  const csv = fs.readFileSync(join(folder, "items.csv"), "utf8");
  expect(csv).toContain(`,${META.big}\r\n`);
  expect(csv).toMatch(/^path,count,at,big\r\n\/,1,,\r\n\/a,2,,\r\n\/search,.*\r\n$/);

  // Its pages are trusted, but one 404 is no reason to skip a URL.
  const next = await run({}, { recrawl: true });
  expect(next.stats.skipped).toMatchObject({ unchanged: 2 });
  expect(next.visits.map(({ path }) => path)).toContain("http://shop.test/gone");
});

test("a job of format 1 knows its pages, though their requests have a jar and headers", async () => {
  const { run, folder } = await shop(WRITTEN_AT_MS + HOUR_MS);
  fs.cpSync(FIXTURE, folder, { recursive: true });
  const inLanguages = (...languages) => ({
    parse: () =>
      languages.map(
        (language) =>
          new Request("http://shop.test/", {
            cookieJar: "a",
            headers: { "accept-language": language },
          }),
      ),
  });
  const rest = await run(inLanguages("de"));
  expect(rest.asked).toEqual(["http://shop.test/a", "http://shop.test/search"]);

  const startRequests = inLanguages("de", "fr").parse;
  const { visits } = await run({ startRequests, parse() {} }, { recrawl: true });
  const asked = visits.filter(({ path }) => path === "http://shop.test/").slice(0, 2);
  expect(
    asked.map(({ headers }) => [headers["accept-language"], headers["if-none-match"]]),
  ).toEqual([
    ["de", '"1"'],
    ["fr", undefined],
  ]);
});
