import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { Request } from "@crawl/core";
import { expect, test } from "vitest";
import { linksTo, simulate } from "../crawl/simulate.helper.js";
import { savedCrawl } from "../store/saved-crawl.helper.js";

const HOME = "http://a.com/";
const header = (name: string, value: string) => ({ headers: { [name]: value } });

test.each([
  ["%C3%A9", "%c3%a9", 1],
  ["~a", "%7Ea", 1],
  ["a|b^", "%61%7cb%5E", 1],
  ["?%62=%2f&a=1", "?a=1&b=%2F", 1],
  ["a/b", "a%2Fb", 2],
  ["?a=b+c", "?a=b%2Bc", 2],
  ["%7E", "%257E", 2],
])("/%s and /%s are %i requests", async (one, other, count) => {
  const { paths } = await simulate({ startUrls: [HOME + one, HOME + other] });
  expect(paths).toHaveLength(count);
});

test.each([
  [{ cookieJar: "a" }, { cookieJar: "b" }, 2],
  [{ cookieJar: false }, {}, 2],
  [{ cookieJar: "default" }, {}, 1],
  [header("accept-language", "en"), header("Accept-Language", "de"), 2],
  [header("x-store-id", "1"), header("x-store-id", "2"), 2],
  [header("cookie", "currency=EUR"), header("cookie", "currency=USD"), 2],
  [header("authorization", "Bearer a"), header("authorization", "Bearer b"), 2],
  [header("x-request-id", "1"), header("x-request-id", "2"), 1],
  [header("x-app", "shop"), {}, 1],
  [{ headers: { a: "1", b: "2" } }, { headers: { b: "2", a: "1" } }, 1],
])("start requests with %j and %j are %i", async (one, other, count) => {
  const startRequests = () => [one, other, one, other].map((options) => new Request(HOME, options));
  const { paths } = await simulate({ startRequests, headers: { "x-app": "shop" } });
  expect(paths).toHaveLength(count);
});

/** Three pages that all link to each other, each time with a new value in a header. */
function crawlWith(name: string, valueOf: (n: number) => string) {
  let n = 0;
  const parse = (response) =>
    response.links().map(({ url }) => new Request(url, header(name, valueOf(n++))));
  return simulate(
    { startUrls: [HOME], parse },
    { reply: ({ path }) => ({ body: `<title>${path}</title>${linksTo("/", "/a", "/b").body}` }) },
  );
}

test.each([
  ["authorization", (n) => `Bearer ${n}`],
  ["x-request-id", String],
  ["user-agent", (n) => `browser ${n}`],
  ["cookie", (n) => `sid=${n}`],
  ["x-odd", () => randomUUID()],
  ["x-odd", (n) => String(1_700_000_000 + n)],
])("a %s that is new each time repeats no page", async (name, valueOf) => {
  expect((await crawlWith(name, valueOf)).paths).toEqual(["/", "/a", "/b"]);
});

test("a counter that cannot be told from a choice ends, with a warning", async () => {
  const { paths, logs } = await crawlWith("x-odd", String);
  expect(paths).toHaveLength(303);
  expect(logs.filter(({ msg }) => msg.includes("sets of headers"))).toHaveLength(1);
});

test("incremental and the cache know each language's page again", async () => {
  const { run, site, folder } = await savedCrawl(({ headers }, response) => {
    const etag = `"${headers["accept-language"]}"`;
    response.writeHead(headers["if-none-match"] === etag ? 304 : 200, { etag }).end();
  });
  const asking = (name: string) => ({
    startRequests: () =>
      ["en", "de"].map(
        (language) =>
          new Request(site.url(), {
            headers: { "accept-language": language, [name]: randomUUID() },
          }),
      ),
  });
  const incremental = { ...asking("authorization"), incremental: true };
  await run(incremental);
  expect((await run(incremental, { recrawl: true })).stats.skipped).toEqual({ unchanged: 2 });

  const cached = () =>
    run(asking("x-request-id"), {
      state: undefined,
      output: undefined,
      cache: join(folder, "cache"),
    });
  await cached();
  expect((await cached()).stats).toMatchObject({ cacheHits: 2, pagesCount: 2 });
});
