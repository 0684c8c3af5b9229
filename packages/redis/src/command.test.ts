import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findProgram, startCrawl, tempFolder } from "crawl-testkit";
import { expect, onTestFinished, test } from "vitest";
import { redisForTest, serveShops } from "./farm.helper.js";

test.skipIf(!findProgram("redis-server"))(
  "the command runs, describes and removes a job",
  async () => {
    const [{ url }, shops] = await Promise.all([redisForTest(), serveShops(1, 3)]);
    const cwd = tempFolder(onTestFinished);
    writeFileSync(
      join(cwd, "spider.js"),
      `import { Spider } from "@crawl/core";
    export default class Walker extends Spider {
      startUrls = ${JSON.stringify(shops.startUrls)};
      *parse(response) { yield { url: response.url }; yield* response.followAll("a"); }
    }`,
    );
    const crawl = (...args) =>
      startCrawl([...args, "--redis", url, "--job", "books"], { cwd }).ended;

    const run = await crawl("run", "spider.js");
    expect([run.code, run.stdout.trim().split("\n").length]).toEqual([0, 3]);
    const dated = await crawl("run", "spider.js", "--stats", "out/{name}-{date}.json");
    expect([dated.code, ...readdirSync(join(cwd, "out"))]).toEqual([
      0,
      expect.stringMatching(/^Walker-\d{4}-\d\d-\d\d.json$/),
    ]);
    expect((await crawl("status")).stdout).toMatch(
      /^Pass 1 is finished.*\ngood .*\ndone +3 pages, 3 items/,
    );
    expect((await crawl("remove")).code).toBe(0);
    const { code, stderr } = await crawl("status");
    expect([code, stderr]).toEqual([2, expect.stringContaining('There is no job "books"')]);
  },
);
