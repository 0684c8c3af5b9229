import "@crawl/engine";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { startSite, tempFolder } from "crawl-testkit";
import { describe, expect, onTestFinished, test } from "vitest";
import { type Response, type SitemapEntry, SitemapSpider } from "../index.js";
import { runCallback } from "../testing.js";

const list = (root: string, element: string) => (entries: string[]) =>
  `<${root}>${entries
    .map((entry) => entry.split(" "))
    .map(
      ([loc, lastmod = ""]) =>
        `<${element}><loc>${loc}</loc><lastmod>${lastmod}</lastmod></${element}>`,
    )
    .join("")}</${root}>`;
const urlset = list("urlset", "url");
const index = list("sitemapindex", "sitemap");

class Shop extends SitemapSpider {
  override parse({ url, meta }: Response): object {
    return { path: new URL(url).pathname, ...meta };
  }

  parseNews() {}
}

const quiet = { logLevel: "silent" };
const shopWith = (fields: object) => Object.assign(new Shop(), fields);

/** Serves these files, and a page at every path under /p/. */
async function serve(fileAt: (path: string) => string | Buffer | undefined) {
  const site = await startSite(({ url = "" }, response) => {
    const file = fileAt(url);
    if (url.startsWith("/p/")) response.writeHead(200, { "content-type": "text/html" }).end(file);
    else
      response
        .writeHead(file ? 200 : 404, { "content-type": "application/octet-stream" })
        .end(file);
  });
  onTestFinished(() => site.close());
  return site;
}

describe("a crawl", () => {
  test("goes from robots.txt through indexes and feeds, and reports a file that is no sitemap", async () => {
    const files: Record<string, string | Buffer> = {
      "/robots.txt":
        "\uFEFFSITEMAP: /index.xml # all\rUser-agent: *\rDisallow: /p/secret\rSitemap:/feed",
      "/index.xml": index(["/index.xml", "/a.xml.gz", "/b.txt", "/gone.xml"]),
      "/a.xml.gz": gzipSync(gzipSync(urlset(["/p/1", "/p/secret"]))),
      "/b.txt": "/p/1\n/p/2",
      "/feed": "<rss><item><link>/p/3</link></item></rss>",
      "/gone.xml": "<html>Sorry",
    };
    const site = await serve((path) => files[path]);
    const spider = shopWith({ sitemapUrls: [site.url("/")], acceptTypes: ["text/html"] });
    const failures: string[] = [];
    spider.on("failed", ({ message }) => failures.push(message));
    const { items, reason } = await spider.start(quiet);
    expect(reason).toBe("finished");
    expect(new Set(items)).toEqual(new Set([{ path: "/p/1" }, { path: "/p/2" }, { path: "/p/3" }]));
    expect(failures).toEqual([expect.stringContaining("not a sitemap")]);
  });

  test("tries /sitemap.xml if there is no robots.txt", async () => {
    const site = await serve((path) => (path === "/sitemap.xml" ? urlset(["/p/1"]) : undefined));
    const { items, stats } = await shopWith({ sitemapUrls: [site.url("/robots.txt")] }).start(
      quiet,
    );
    expect([[...items], stats.failedRequestsCount]).toEqual([[{ path: "/p/1" }], 0]);
  });

  test.each(["Sitemap: /sitemap.xml", undefined])("fetches robots.txt once: %s", async (file) => {
    const paths: string[] = [];
    const site = await serve((path) => {
      paths.push(path);
      return path === "/robots.txt" ? file : urlset(["/p/1"]);
    });
    await shopWith({ sitemapUrls: [site.url("/")] }).start(quiet);
    expect(paths).toEqual(["/robots.txt", "/sitemap.xml", "/p/1"]);
  });

  test.each([400, 405, 451])("tries /sitemap.xml if robots.txt answers %i", async (status) => {
    const site = await startSite(({ url }, response) =>
      response.writeHead(url === "/robots.txt" ? status : 200).end(urlset(["/p/1"])),
    );
    onTestFinished(() => site.close());
    const { items } = await shopWith({ sitemapUrls: [site.url("/")] }).start(quiet);
    expect([...items]).toEqual([{ path: "/p/1" }]);
  });

  test("reads the sitemaps that a <urlset> lists, and leaves other XML to its rule", async () => {
    const files: Record<string, string | Buffer> = {
      "/all": urlset(["/sitemap-1.xml", "/p/posts.xml.gz", "/p/sitemap.php", "/p/data.xml"]),
      "/sitemap-1.xml": urlset(["/p/1", "/p/sitemap/"]),
      "/p/posts.xml.gz": gzipSync(urlset(["/p/2"])),
      "/p/sitemap.php": `<?xml version="1.0"?>${urlset(["/p/3"])}`,
      "/p/data.xml": "<tea/>",
    };
    const site = await serve((path) => files[path]);
    const sitemapRules = [{ allow: "/p/", meta: { rule: 1 } }];
    const { items } = await shopWith({ sitemapUrls: [site.url("/all")], sitemapRules }).start(
      quiet,
    );
    const paths = ["/p/1", "/p/2", "/p/3", "/p/data.xml", "/p/sitemap/"];
    expect(new Set(items)).toEqual(new Set(paths.map((path) => ({ path, rule: 1 }))));
  });

  test("ends though an index names itself afresh each time", async () => {
    const site = await serve((path) => index([`${path}x`]));
    const { stats } = await shopWith({ sitemapUrls: [site.url("/index?")] }).start(quiet);
    // One request is the test for a wall, since the chain broke off.
    expect(stats).toMatchObject({ requestsCount: 10, spiderErrorsCount: 1 });
  });

  describe.each([
    ["XML", (text: string) => Buffer.from(text)],
    ["gzip", (text: string) => gzipSync(text)],
  ])("with %s that is cut short", (_format, pack) => {
    async function crawl(cutTimes: number) {
      const file = pack(urlset(Array.from({ length: 60 }, (_, n) => `/p/${n ** 3}`)));
      let asked = 0;
      const site = await serve((path) => {
        if (path !== "/s.xml") return undefined;
        return ++asked > cutTimes ? file : file.subarray(0, file.length * 0.7);
      });
      const fields = { sitemapUrls: [site.url("/s.xml")], maxAttempts: 2, maxDepth: 1 };
      const { items, stats } = await shopWith(fields).start(quiet);
      return { pages: items.length, asked, errors: stats.spiderErrorsCount };
    }

    test("once, gets every page once", async () => {
      expect(await crawl(1)).toEqual({ pages: 60, asked: 2, errors: 0 });
    });

    test("for good, fails and keeps the pages that it has", async () => {
      const { pages, ...rest } = await crawl(Infinity);
      expect(pages).toBeGreaterThan(20);
      expect(rest).toEqual({ asked: 2, errors: 1 });
    });
  });

  test("each night fetches only the pages whose lastmod has changed", async () => {
    const dates = Array<string>(300).fill("2020-01-01");
    const part = (from: number) =>
      urlset(dates.map((date, n) => `/p/${n} ${date}`).slice(from, from + 150));
    const files: Record<string, () => string> = {
      "/robots.txt": () => "Sitemap: /index.xml",
      "/index.xml": () => index(["/a.xml 2020-01-01", "/b.xml 2020-01-01"]),
      "/a.xml": () => part(0),
      "/b.xml": () => part(150),
    };
    const site = await serve((path) => files[path]?.());
    const state = join(tempFolder(onTestFinished), "job");
    const night = async () => {
      const spider = shopWith({
        sitemapUrls: [site.url("/")],
        incremental: true,
        autoThrottle: false,
      });
      const { items } = await spider.start({ ...quiet, state, recrawl: true });
      const fetched = new Set(site.visits.splice(0).map(({ path }) => path));
      return { items: items.map(({ path }) => path), fetched };
    };

    expect((await night()).items).toHaveLength(300);
    expect(await night()).toEqual({ items: [], fetched: new Set(Object.keys(files)) });
    dates.fill("2020-01-03", 100, 200);
    const { items, fetched } = await night();
    expect(items.toSorted((a, b) => a.localeCompare(b))).toEqual(
      Array.from({ length: 100 }, (_, n) => `/p/${100 + n}`),
    );
    expect(fetched.size).toBe(104);
    expect((await night()).items).toEqual([]);
  });

  test("resumes from a saved job", async () => {
    const paths = Array.from({ length: 20 }, (_, n) => `/p/${n}`);
    const site = await serve((path) => (path === "/s.xml" ? urlset(paths) : undefined));
    const options = { ...quiet, state: join(tempFolder(onTestFinished), "job") };
    const fields = {
      sitemapUrls: [site.url("/s.xml")],
      sitemapRules: [{ callback: "parse", meta: { a: 1 } }],
    };
    const first = await shopWith({ ...fields, maxItems: 5 }).start(options);
    const second = await shopWith(fields).start(options);
    expect(new Set([...first.items, ...second.items])).toEqual(
      new Set(paths.map((path) => ({ path, a: 1 }))),
    );
  });
});

describe("one sitemap", () => {
  async function requestsFor(fields: object, body: string) {
    const page = { url: "https://a.test/s.xml", body, callback: "parseSitemap" };
    const { requests } = await runCallback(shopWith(fields), page);
    return requests.map(({ url, callback }) => [new URL(url).pathname, callback]);
  }

  test("each page goes to the first rule that takes it", async () => {
    const sitemapRules = [
      { allow: "/news/", deny: /draft/, callback: "parseNews" },
      { allow: /\d/ },
    ];
    expect(
      await requestsFor({ sitemapRules }, urlset(["/news/1", "/news/draft", "/2.pdf"])),
    ).toEqual([
      ["/news/1", "parseNews"],
      ["/2.pdf", undefined],
    ]);
  });

  test("sitemapFollow and sitemapFilter choose among entries", async () => {
    const sitemapFilter = ({ lastmod = "" }: SitemapEntry) => lastmod >= "2030";
    const body = index(["/shop-1.xml 2029", "/shop-2.xml 2030", "/blog.xml 2030"]);
    expect(await requestsFor({ sitemapFollow: "shop", sitemapFilter }, body)).toEqual([
      ["/shop-2.xml", "parseSitemap"],
    ]);
  });

  test("other languages are fetched only if asked for", async () => {
    const body = '<urlset><url><loc>/en</loc><x:link rel="alternate" href="/de"/></url></urlset>';
    expect(await requestsFor({}, body)).toHaveLength(1);
    expect(await requestsFor({ sitemapAlternateLinks: true }, body)).toHaveLength(2);
  });
});

test.each<[object, string]>([
  [{ sitemapUrls: [] }, "needs sitemapUrls"],
  [{ sitemapUrls: ["a.test/s.xml"] }, 'sitemapUrls: "a.test/s.xml" is not an http(s) URL'],
  [{ sitemapRule: [] }, "Rename it to sitemapRules"],
  [{ sitemap_rules: [] }, "Rename it to sitemapRules"],
  [{ sitemapRules: [["/news/", "parseNews"]] }, "sitemapRules[0]: A rule takes an object"],
  [{ sitemapFollow: "(" }, "sitemapFollow takes regular expressions"],
  [{ parse: undefined }, "write parse()"],
])("%o is explained", (fields, message) => {
  expect(() => shopWith({ sitemapUrls: ["https://a.test/"], ...fields }).startRequests()).toThrow(
    message,
  );
});
