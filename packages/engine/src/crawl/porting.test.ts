import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CrawlSpider, Request, SetupError, SitemapSpider } from "@crawl/core";
import { startSite, tempFolder } from "crawl-testkit";
import { describe, expect, onTestFinished, test } from "vitest";
import "../index.js";
import { linksTo, simulate, spiderWith } from "./simulate.helper.js";

const startUrls = ["http://a.com/0"];
const nextOf = ({ url }) => url.replace(/\d+$/, (n) => Number(n) + 1);
const messagesOf = ({ logs }) => logs.map(({ msg }) => msg);

describe("maxDepth ends a chain", () => {
  const caps = { startUrls, maxDepth: 2, maxPages: 10 };

  test("of copies of the page's own request", async () => {
    const parse = (response) => response.request.replace({ url: nextOf(response) });
    expect((await simulate({ ...caps, parse })).paths).toEqual(["/0", "/1", "/2"]);
  });

  test("of links on pages from this.fetch", async () => {
    async function parse(response) {
      return (await this.fetch("http://a.com/side")).follow(nextOf(response));
    }
    expect((await simulate({ ...caps, parse })).stats.pagesCount).toBe(3);
  });
});

test("another origin's pages never get the spider's credentials, and the log says so once", async () => {
  const result = await simulate(
    {
      startUrls,
      headers: { authorization: "secret", "accept-language": "en" },
      async parse(response) {
        await this.fetch(response.follow("/inline"));
        return response.followAll("a");
      },
    },
    { reply: () => linksTo("http://b.com/") },
  );
  const sent = (host) => result.on(host).map(({ headers }) => headers.authorization);
  expect(sent("a.com")).toEqual(["secret", "secret"]);
  expect(sent("b.com")).toEqual([undefined, undefined]);
  expect(messagesOf(result)).toEqual([expect.stringMatching(/get: authorization\. .*"b\.com"/)]);
});

test("closing code that a cap keeps from fetching is not dropped in silence", async () => {
  const report = (spider) => spider.fetch("http://a.com/done");
  const result = await simulate({
    startUrls,
    maxItems: 1,
    pipelines: [{ close: report }],
    onClose() {
      return report(this);
    },
  });
  expect(result).toMatchObject({ reason: "maxItems", stats: { spiderErrorsCount: 2 } });
  expect(messagesOf(result)).toEqual([
    expect.stringMatching(/^A pipeline's close\(\) was cut short/),
    expect.stringMatching(/^onClose\(\) was cut short/),
  ]);
});

test.each([
  ["a Selector as an item", { parse: (response) => response.css("body") }, /yielded a Selector/],
  ["a URL as an item", { parse: ({ url }) => new URL(url) }, /yielded a URL/],
  ["a list from a pipeline", { pipelines: [(item) => [item, item]] }, /gave a list/],
  [
    "options beside the URL of this.fetch",
    {
      parse({ url }) {
        return this.fetch(url, { method: "POST" });
      },
    },
    /new Request\(url, options\)/,
  ],
])("%s is an error that names the fix", async (_name, fields, message) => {
  const result = await simulate({ startUrls, ...fields });
  expect(result.items).toEqual([]);
  expect(messagesOf(result)).toEqual([expect.stringMatching(message), result.failure]);
});

test("Scrapy's closed() gets a warning, and a field of that name does not", async () => {
  expect(messagesOf(await simulate({ startUrls, closed() {} }))[0]).toMatch(/mean onClose/);
  expect(messagesOf(await simulate({ startUrls, closed: false }))).toEqual([]);
});

test.each([
  ["no start URLs", () => Object.assign(new CrawlSpider(), { rules: [{}] }), /no start URLs/],
  ["a bad rule", () => Object.assign(new CrawlSpider(), { startUrls, rules: [{ x: 1 }] }), /"x"/],
  ["no sitemapUrls", () => Object.assign(new SitemapSpider(), { parse() {} }), /sitemapUrls/],
  ["a generator as onStart", () => spiderWith({ startUrls, *onStart() {} }), /never run/],
])("a spider with %s is refused with nothing overwritten", async (_name, make, message) => {
  const overwrite = join(tempFolder(onTestFinished), "kept.jsonl");
  writeFileSync(overwrite, '{"old":1}\n');
  await expect(make().start({ overwrite })).rejects.toThrow(message);
  expect(readFileSync(overwrite, "utf8")).toBe('{"old":1}\n');
});

test("onStart may supply the start URLs or do the work itself, but not neither", async () => {
  const reasonOf = async (onStart) => (await simulate({ onStart })).reason;
  function supplies() {
    this.startUrls = startUrls;
  }
  function fetches() {
    return this.fetch(startUrls[0]);
  }
  expect([await reasonOf(supplies), await reasonOf(fetches)]).toEqual(["finished", "finished"]);
  expect((await simulate({ onStart() {} })).error).toBeInstanceOf(SetupError);
});

test("a saved job takes a method that was bound in the constructor", async () => {
  const site = await startSite((_request, response) => response.end());
  onTestFinished(site.close);
  const spider = spiderWith({
    startRequests: () => [new Request(site.url("/"), { callback: spider.parseItem })],
  });
  spider.parseItem = function parseItem() {
    return { name: this.name };
  }.bind(spider);
  const { items } = await spider.start({ state: join(tempFolder(onTestFinished), "job") });
  expect(items).toEqual([{ name: "Trial" }]);
});

test("the log names the page of an item that the schema rejects", async () => {
  const itemSchema = { "~standard": { validate: () => ({ issues: [{ message: "No." }] }) } };
  expect((await simulate({ startUrls, itemSchema })).logs).toMatchObject([
    { url: startUrls[0] },
    { msg: expect.stringContaining("Lost 1 of 1") },
  ]);
});
