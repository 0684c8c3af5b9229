import "@crawl/engine";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { startSite, tempFolder } from "crawl-testkit";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { CrawlSpider, Response, type Rule } from "../index.js";
import { checkFields } from "../spider/spider.js";
import { runCallback } from "../testing.js";

const links = (...paths: string[]) => paths.map((path) => `<a href="${path}">${path}</a>`).join("");
const PAGES: Record<string, string> = {
  "/": `<nav>${links("/list/1", "/about", "/logo.png")}</nav>`,
  "/list/1": links("/", "/item/1", "/old", "/list/2#top", "/logout"),
  "/list/2": links("/item/2", "/item/1"),
  "/item/1": links("/list/behind-an-item"),
  "/d/new": links("p"),
};
const site = await startSite(({ url = "" }, response) => {
  if (url === "/old") response.writeHead(302, { location: "/d/new" }).end();
  else response.writeHead(200, { "content-type": "text/html" }).end(PAGES[url] ?? "<p>");
});
afterAll(() => site.close());

class Shop extends CrawlSpider {
  override startUrls = [site.url("/")];
  override obeyRobots = false;
  override rules: Rule[] = [
    { allow: /\/item\//, callback: this.parsePage, meta: { kind: "item" } },
    { allow: [/\/list\//, "/old", "/d/"], callback: "parsePage", follow: true },
  ];

  parsePage({ url, meta }: Response) {
    return { path: new URL(url).pathname, ...meta };
  }
}

const quiet = { logLevel: "silent" };
const shopWith = (fields: object) => Object.assign(new Shop(), fields);
const pathsOf = (items: any[]) => items.map(({ path }) => path).sort((a, b) => a.localeCompare(b));
const ALL = ["/d/new", "/d/p", "/item/1", "/item/2", "/list/1", "/list/2"];

describe("a crawl", () => {
  test("follows the rules, through redirects, and leaves meta to the user", async () => {
    const { items, stats } = await new Shop().start(quiet);
    expect(pathsOf(items)).toEqual(ALL);
    expect(items).toContainEqual({ path: "/item/1", kind: "item" });
    expect(items).toContainEqual({ path: "/list/1" });
    expect(stats.requestsCount).toBe(ALL.length + 2);
  });

  test("resumes from a saved job, even with its rules reordered", async () => {
    const folder = tempFolder(onTestFinished);
    const options = { ...quiet, state: join(folder, "job"), output: join(folder, "items.jsonl") };
    expect((await shopWith({ maxPages: 2 }).start(options)).reason).toBe("maxPages");
    const resumed = await shopWith({ rules: new Shop().rules.toReversed() }).start(options);
    expect(resumed.reason).toBe("finished");
    const lines = readFileSync(options.output, "utf8").trim().split("\n");
    expect(pathsOf(lines.map((line) => JSON.parse(line)))).toEqual(ALL);
  });

  test("goes on past a callback that throws", async () => {
    const callback = ({ url }: Response) => {
      if (url.endsWith("/list/1")) throw new Error("Oops");
      return { path: new URL(url).pathname };
    };
    const { items, stats } = await shopWith({
      rules: [{ allow: "/list/", callback, follow: true }],
    }).start(quiet);
    expect([pathsOf(items), stats.spiderErrorsCount]).toEqual([["/list/2"], 1]);
  });

  test("with a bad rule from onStart fails before its first request", async () => {
    const shop = shopWith({ onStart: () => void (shop.rules = [{ alow: "x" }]) });
    const { reason, error, stats } = await shop.start(quiet);
    expect([reason, stats.requestsCount]).toEqual(["failed", 0]);
    expect(error?.message).toContain('rules[0]: A rule has no option "alow"');
  });
});

describe("one page", () => {
  const page = { url: "https://a.test/", body: `<nav>${links("/a")}</nav>${links("/b", "/c")}` };

  test("each link goes to the first rule that takes it", async () => {
    const rules: Rule[] = [
      { restrictCss: "nav", priority: 3 },
      { allow: "/b", processRequest: () => null },
      { callback: "parsePage", processRequest: (request) => request.replace({ query: { x: 1 } }) },
    ];
    expect((await runCallback(shopWith({ rules }), page)).requests).toMatchObject([
      { url: "https://a.test/a", callback: "followRules", priority: 3 },
      { url: "https://a.test/c?x=1", callback: "parsePage" },
    ]);
  });

  test("a start page goes to parseStartUrl, or else to a rule that matches its URL", async () => {
    const itemsOf = async (fields: object) => (await runCallback(shopWith(fields), page)).items;
    const rules = [{ callback: "parsePage" }];
    expect(await itemsOf({ rules })).toEqual([{ path: "/" }]);
    expect(await itemsOf({ rules, parseStartUrl: () => ({ start: true }) })).toEqual([
      { start: true },
    ]);
    expect(await itemsOf({ rules: [{ callback: "parsePage", restrictCss: "nav" }] })).toEqual([]);
  });

  test.each<[object, string]>([
    [{ rules: undefined }, "rules must list rules"],
    [{ rules: [/x/] }, "an object of options"],
    [{ rules: [{}, { callback: "parse_page" }] }, 'rules[1]: The request names "parse_page"'],
    [{ rules: [{ callback: undefined }] }, "callback is undefined"],
    [{ rules: [{ callback: "parse" }] }, "Name another method"],
    [{ rules: [{ follow: false }] }, "does nothing"],
    [{ rules: [{ allow: "(" }] }, "regular expressions"],
    [{ rules: [{ restrictCss: "a[" }] }, "a["],
    [{ parse_start_url() {} }, "Rename it to parseStartUrl"],
    [{ parse() {} }, "Rename it"],
  ])("%o is explained", (fields, message) => {
    expect(() => shopWith(fields)[checkFields]()).toThrow(message);
  });
});

describe("nofollow", () => {
  const follows = (header: string[], head = "", rule: Rule = {}) => {
    const body = `<html>${head}<a href="/a" rel="nofollow">a</a>`;
    const page = new Response("http://a.test/", { body, headers: { "x-robots-tag": header } });
    return shopWith({ rules: [rule] }).followRules(page).length > 0;
  };

  test.each([
    [["NoFollow"], false],
    [["none"], false],
    [["unavailable_after: Fri, 25 Jun 2100 15:00:00 GMT, nofollow"], false],
    [["otherbot: noindex", "nofollow"], false],
    [["otherbot: noindex, nofollow"], true],
    [["noindex, max-image-preview: none"], true],
  ])("whether rules follow links under X-Robots-Tag %j is %s", (header, isFollowed) => {
    expect(follows(header)).toBe(isFollowed);
  });

  test.each([
    [{}, "crawl: nofollow", "", false],
    [{}, "crawl4ai: nofollow", "", true],
    [{ userAgent: "TeaBot/2" }, "crawl: nofollow", "", true],
    [{ userAgent: "TeaBot/2" }, "otherbot: noindex, TeaBot: noindex, nofollow", "", false],
    [{ userAgent: "TeaBot/2" }, "teabot: noindex, otherbot: nofollow", "", true],
    [{ userAgent: "TeaBot/2" }, "", "<meta name=TeaBot content=nofollow>", false],
    [{ userAgent: "TeaBot/2" }, "", "<meta name=otherbot content=nofollow>", true],
    [
      { domains: { "127.0.0.1": { headers: { "user-agent": "TeaBot" } } } },
      "teabot: none",
      "",
      false,
    ],
  ])(
    "whether a spider with %j follows links under %j %s is %s",
    async (fields, tag, head, isFollowed) => {
      const site = await startSite((_, response) =>
        response.writeHead(200, { "x-robots-tag": tag }).end(`<html>${head}<a href="/a">a</a>`),
      );
      onTestFinished(() => site.close());
      const spider = shopWith({ startUrls: [site.url("/")], rules: [{}], ...fields });
      const { stats } = await spider.start({ logLevel: "silent" });
      expect(stats.requestsCount).toBe(isFollowed ? 2 : 1);
    },
  );

  test("rules obey the robots <meta> unless told not to, and a link's rel only if told to", () => {
    const meta = '<meta name="robots" content="index, nofollow">';
    expect(follows([], meta)).toBe(false);
    expect(follows(["nofollow"], meta, { skipNofollow: false })).toBe(true);
    expect(follows([])).toBe(true);
    expect(follows([], "", { skipNofollow: true })).toBe(false);
  });
});
