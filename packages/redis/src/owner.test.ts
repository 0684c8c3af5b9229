import fs from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { SetupError, SitemapSpider, Spider } from "@crawl/core";
import { openCrawl } from "@crawl/engine/internal";
import { findProgram, startSite, tempFolder } from "crawl-testkit";
import { describe, expect, onTestFinished, test } from "vitest";
import { redisForTest } from "./farm.helper.js";

const HAS_REDIS = Boolean(findProgram("redis-server"));

/** A site on which /x links to /x-1 and /x-2, and a job in a folder or on Redis. */
async function shop(place) {
  const site = await startSite(({ url }, response) => {
    const path = url.split("?")[0];
    if (path.endsWith(".xml"))
      return response.end(`<urlset><url><loc>${path.slice(0, -4)}</loc></url></urlset>`);
    response.end(path.includes("-") ? "" : `<a href="${path}-1"></a><a href="${path}-2"></a>`);
  });
  onTestFinished(() => site.close());
  const folder = tempFolder(onTestFinished);
  const output = join(folder, "items.jsonl");
  const job =
    place === "state"
      ? { state: join(folder, "job") }
      : { redis: (await redisForTest()).url, job: "shop" };

  function open({ Base = Spider, ...fields }, options = {}) {
    const spider = Object.assign(new Base(), {
      name: "shop",
      obeyRobots: false,
      autoThrottle: false,
      concurrentRequests: 1,
      *parse(response) {
        yield { path: new URL(response.url).pathname };
        yield* response.followAll("a");
      },
    });
    const logTo = { write: () => {} };
    return openCrawl(Object.assign(spider, fields), { ...job, output, ...options }, { logTo });
  }
  const run = async (fields, options) => (await open(fields, options)).run();
  const text = () => fs.readFileSync(output, "utf8");
  return {
    site,
    folder,
    open,
    run,
    paths: () => [...text().matchAll(/"path":"(.*?)"/g)].map(([, path]) => path).sort(),
    list(name, ...paths) {
      const lines = paths.map((path) => (path.startsWith("/") ? site.url(path) : path)).join("\n");
      fs.writeFileSync(join(folder, name), name.endsWith(".gz") ? gzipSync(lines) : lines);
      return join(folder, name);
    },
    /** The message of a run that is refused, having sent and written nothing. */
    async refusal(fields, options) {
      const before = [site.visits.length, text()];
      const error = await run(fields, options).catch((error) => error);
      expect(error).toBeInstanceOf(SetupError);
      expect([site.visits.length, text()]).toEqual(before);
      expect(error.message).toContain(place === "state" ? "a new folder" : "--job");
      return error.message;
    },
  };
}

const family = (...paths) => paths.flatMap((path) => [path, `${path}-1`, `${path}-2`]);
const cut = { settings: { maxPages: 1 } };

const STARTS = {
  startUrls: (url) => ({ startUrls: [url] }),
  sitemapUrls: (url) => ({ Base: SitemapSpider, sitemapUrls: [`${url}.xml`] }),
  "startRequests()": (url) => ({
    async *startRequests() {
      this.log.debug("This works only once the crawl has begun.");
      yield url;
    },
  }),
  "onStart()": (url) => ({
    onStart() {
      this.startUrls = [url];
    },
  }),
};

describe.each(HAS_REDIS ? ["state", "redis"] : ["state"])("a job under --%s", (place) => {
  test.each(Object.keys(STARTS))("refuses other %s that come from -a", async (kind) => {
    const { site, run, refusal, paths } = await shop(place);
    const shelf = (name, more) => [
      STARTS[kind](site.url(`/${name}`)),
      { args: { shelf: name }, ...more },
    ];
    await run(...shelf("books", cut));
    expect(await refusal(...shelf("games"))).toContain("--recrawl");
    await run(...shelf("books"));
    expect(await refusal(...shelf("games"))).toContain("--recrawl, to begin a new pass");
    await run(...shelf("games", { recrawl: true }));
    expect(paths()).toEqual(family("/books", "/games"));
    await refusal(...shelf("books"));
  });

  test.each(Object.keys(STARTS))("takes new tokens, and %s that hold the date", async (kind) => {
    const { site, run, paths } = await shop(place);
    const night = (day, more) => [
      { ...STARTS[kind](site.url(`/${day}`)), headers: { authorization: `Bearer t${day}` } },
      { args: { apiKey: `k${day}`, who: `t${day}` }, ...more },
    ];
    await run(...night("monday", cut));
    await run(...night("tuesday"));
    expect(paths()).toEqual(family("/monday"));
  });

  test("takes any argument or name that leaves the start URLs as they were", async () => {
    const { site, run, refusal, paths } = await shop(place);
    const startUrls = (t) => [site.url(`/a?token=${t}`)];
    await run({ startUrls: startUrls(1) }, { args: { t: "1" }, ...cut });
    const other = { name: "news", startUrls: [site.url("/b")] };
    expect(await refusal(other, { recrawl: true })).toContain('keep name = "shop"');
    await run({ name: "renamed", startUrls: startUrls(2) }, { args: { t: "2" } });
    expect(paths()).toEqual(family("/a"));
  });

  test("knows a list by its content", async () => {
    const { site, run, refusal, paths, list } = await shop(place);
    await run({}, { urls: list("a.txt", "/a"), ...cut });
    await refusal({}, { urls: list("a.txt", "/b") });
    await refusal({ startUrls: [site.url("/b")] });
    await run({}, { urls: list("moved.txt.gz", "/a") });
    await run({}, { retryFailed: true });
    expect(await refusal({}, { urls: list("a.txt", "/b") })).toContain("--recrawl");
    await run({}, { urls: list("a.txt", "/b"), recrawl: true });
    expect(paths()).toEqual(family("/a", "/b"));
  });

  test("with --recrawl, adds tonight's list to a pass that was cut short", async () => {
    const { run, paths, list } = await shop(place);
    await run({}, { urls: list("list.txt", "/a", "/b"), recrawl: true, ...cut });
    const urls = list("list.txt", "/c", "/a");
    await run({}, { urls, recrawl: true, ...cut });
    expect((await run({}, { urls })).reason).toBe("finished");
    expect(paths()).toEqual(family("/a", "/b", "/c"));
  });

  test("loses each bad line of a list once in a pass, however often it is read", async () => {
    const { folder, site, run, list } = await shop(place);
    // The last lines lie past the first batch, and so are not read by a run that is stopped early.
    const lines = ["shop.test/1", ...Array(2000).fill("/a"), `${site.url("/b")} sale`];
    const files = (place === "redis" ? [1, 2] : [1]).map((n) => join(folder, `failed-${n}.jsonl`));
    const options = { urls: list("list.txt", ...lines), failures: files[0], output: undefined };
    const stopsEarly = {
      onStart() {
        this.on("skipped", () => this.stop());
      },
    };
    expect((await run(stopsEarly, options)).stats.lostRequestsCount).toBe(1);
    const runs = await Promise.all(files.map((failures) => run({}, { ...options, failures })));
    expect(Math.max(...runs.map(({ stats }) => stats.lostRequestsCount))).toBe(2);
    const listed = files.flatMap((file) => fs.readFileSync(file, "utf8").match(/.+/g) ?? []);
    expect(listed.map((line) => JSON.parse(line))).toMatchObject([
      { url: "shop.test/1", message: expect.stringMatching(/^Line 1 .*https:/) },
      { url: "", message: expect.stringMatching(/^Line 2002 .*more than a URL/) },
    ]);
    expect((await run({}, { ...options, recrawl: true })).stats.lostRequestsCount).toBe(2);
  });

  test("skips queued requests that a later run's scope leaves out", async () => {
    const { site, run, paths } = await shop(place);
    const startUrls = [site.url("/a", "one.localhost"), site.url("/b", "one.localhost")];
    startUrls.push(site.url("/c", "two.localhost"));
    await run({ startUrls }, cut);
    const [first] = paths();
    const { stats } = await run({ startUrls, allowedDomains: ["one.localhost"], maxDepth: 0 });
    expect(paths()).toEqual(first === "/c" ? ["/a", "/b", "/c"] : ["/a", "/b"]);
    expect(stats.skipped).toMatchObject({ maxDepth: 4, offsite: first === "/c" ? 2 : 1 });
  });
});

test.runIf(HAS_REDIS)("a job that a worker has opened takes no other list", async () => {
  const { open, run, refusal, paths, list } = await shop("redis");
  await run({}, { urls: list("a.txt", "/a"), ...cut });
  const worker = await open({}, { urls: list("a.txt", "/a") });
  const message = await refusal({}, { urls: list("b.txt", "/b"), recrawl: true });
  expect(message).toContain("once they have ended");
  await worker.run();
  expect(paths()).toEqual(family("/a"));
});
