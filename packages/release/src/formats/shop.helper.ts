import { join } from "node:path";
import { Request } from "@crawl/core";
import { openSite, PACKAGES } from "./site.helper.js";

// The site and the spider of the fixtures. A change to what they send or yield outdates those.

export const FIXTURES = {
  folder: join(PACKAGES, "engine/src/store/fixtures/format-2"),
  cache: join(PACKAGES, "engine/src/fetch/cache/fixtures/cache-v2"),
  redis: join(PACKAGES, "redis/src/fixtures/format-2.json"),
  postgres: join(PACKAGES, "engine/src/store/fixtures/format-2-postgres"),
};

export const IN_FOLDER = {
  state: "job",
  recrawl: true,
  output: ["items.jsonl", "items.csv", "items.sqlite"],
  changes: "changes.jsonl",
};
/** `-O`, to a table and to a file. */
export const replacing = (postgres) => ({
  state: "job",
  recrawl: true,
  overwrite: [`${postgres}#items`, "items.jsonl"],
});
/** What the second pass has left when it is stopped. */
export const PENDING = ["/2.pdf", "/flaky", "/moved/new", "/search", "/terms", "/terms"];
export const META = { at: new Date(1), big: 2n ** 70n };
export const QUOTA = { requests: 100, per: "1d" };

/** What the home page links to on each night. */
const LINKS = {
  1: ["/gone", "/same", "/cheaper", "/dropped", "/1.pdf"],
  2: ["/gone", "/moved", "/same", "/cheaper", "/flaky", "/2.pdf"],
};

/** It has no class of its own, since `incremental` keeps a digest of a class's compiled text. */
const SPIDER = {
  name: "shop",
  startUrls: ["http://shop.test/"],
  concurrentRequests: 1,
  autoThrottle: false,
  rateLimitPerDomain: QUOTA,
  incremental: true,
  itemKey: "sku",

  *parse(response) {
    const sku = new URL(response.url).pathname;
    this.state.pages++;
    if (sku !== "/") return yield { sku, price: response.text };
    for (const href of response.css("a::attr(href)").getAll())
      yield response.follow(href, href.endsWith("pdf") ? { saveTo: "files/" } : {});
    const last = { callback: "results", priority: -1 };
    for (const language of ["de", "fr"]) {
      const headers = { "accept-language": language };
      yield new Request("http://shop.test/terms", { ...last, headers, meta: { sku: language } });
    }
    const search = { method: "POST", body: "q=é", meta: { sku: "search", ...META } };
    yield new Request("http://shop.test/search", { ...last, ...search });
  },
  results: ({ meta }) => meta,
};

export async function openShop() {
  const shop = { night: 1, isFlaky: false, beforeAnswer: async (_path) => {} };
  const site = await openSite(SPIDER, async ({ url, headers }, response) => {
    const path = new URL(url).pathname;
    await shop.beforeAnswer(path);
    if (path === "/robots.txt") return response.end("User-agent: *\nDisallow: /admin");
    if (path === "/gone") return response.writeHead(404).end();
    if (path === "/moved") return response.writeHead(302, { location: "/moved/new" }).end();
    if (path === "/flaky" && shop.isFlaky) return response.writeHead(500).end();
    const etag = `"${path === "/same" ? 1 : shop.night}"`;
    if (headers["if-none-match"] === etag) return response.writeHead(304).end();
    if (path !== "/") return response.writeHead(200, { etag }).end(`${path} ${etag[1]}`);
    response.writeHead(200, { "content-type": "text/html", "set-cookie": "session=1" });
    response.end(LINKS[shop.night].map((href) => `<a href="${href}"></a>`).join(""));
  });
  return Object.assign(shop, site);
}
