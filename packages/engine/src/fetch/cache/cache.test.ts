import fs from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { Request } from "@crawl/core";
import { expect, test } from "vitest";
import { DAY_MS, hub, linksTo, savedCrawl } from "../../store/saved-crawl.helper.js";

async function cachedCrawl(handle) {
  const crawl = await savedCrawl(handle);
  const cache = join(crawl.folder, "cache");
  const run = (fields) => crawl.run(fields, { state: undefined, output: undefined, cache });
  return { ...crawl, cache, run };
}

test("a second run needs no network and keeps no delay", async () => {
  const { run } = await cachedCrawl(({ url }, response) => {
    if (url === "/robots.txt") response.end("User-agent: *\nDisallow: /private");
    else if (url === "/old") response.writeHead(301, { location: "/new" }).end();
    else
      response
        .writeHead(200, { "content-encoding": "gzip" })
        .end(gzipSync(linksTo("/old", "/private")));
  });
  const first = await run({ obeyRobots: true });
  const second = await run({ obeyRobots: true, downloadDelay: "1h", maxTime: 20 });
  expect(first.items).toEqual([{ path: "/" }, { path: "/new" }]);
  expect(second).toMatchObject({ reason: "finished", asked: [], items: first.items });
  expect(second.stats).toMatchObject({ cacheHits: 3, requestsCount: 0, skipped: { robots: 1 } });
});

test("refusals, errors and block pages are never kept", async () => {
  const { run, site } = await cachedCrawl(({ url }, response) =>
    response.writeHead(Number(url.slice(1))).end(),
  );
  for (const path of ["/404", "/429", "/500", "/200"]) {
    const fields = {
      startUrls: [site.url(path)],
      maxAttempts: 1,
      isBlocked: () => path === "/200",
    };
    await run(fields);
    expect((await run(fields)).asked).toEqual([path]);
  }
});

test("requests that differ in their bodies are kept apart", async () => {
  const { run, site } = await cachedCrawl((request, response) => request.pipe(response));
  const fields = {
    concurrentRequests: 1,
    startRequests: () =>
      ["a", "b"].map((body) => new Request(site.url(), { method: "POST", body })),
    parse: ({ text, request }) => ({ isOwn: text === Buffer.from(request.body).toString() }),
  };
  await run(fields);
  expect(await run(fields)).toMatchObject({ asked: [], items: [{ isOwn: true }, { isOwn: true }] });
});

test("an entry that was cut short is fetched again", async () => {
  const { run, cache } = await cachedCrawl(hub("/"));
  await run();
  const files = fs.readdirSync(cache, { recursive: true }).map((name) => join(cache, name));
  const entry = files.find((file) => fs.statSync(file).isFile());
  fs.truncateSync(entry, fs.statSync(entry).size - 1);
  expect([(await run()).asked, (await run()).asked]).toEqual([["/"], []]);
});

test("robots.txt is asked for again after a day, but the cache still serves offline", async () => {
  let isOffline = false;
  const { run, clock } = await cachedCrawl((request, response) =>
    isOffline ? request.socket.destroy() : response.end(),
  );
  const fields = { obeyRobots: true, maxAttempts: 1 };
  await run(fields);
  clock.aheadMs = DAY_MS;
  expect((await run(fields)).asked).toEqual(["/robots.txt"]);
  [isOffline, clock.aheadMs] = [true, 3 * DAY_MS];
  expect((await run(fields)).items).toEqual([{ path: "/" }]);
});
