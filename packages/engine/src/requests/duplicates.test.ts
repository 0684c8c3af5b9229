import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { Request } from "@crawl/core";
import { describe, expect, test } from "vitest";
import { linksTo, pagesOf, simulate } from "../crawl/simulate.helper.js";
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
  ["x-request-id", String],
  ["user-agent", (n) => `browser ${n}`],
  ["x-signature", () => randomUUID()],
  ["x-odd", () => randomUUID()],
  ["x-odd", (n) => String(1_700_000_000 + n)],
])("a %s that is new each time repeats no page", async (name, valueOf) => {
  expect((await crawlWith(name, valueOf)).paths).toEqual(["/", "/a", "/b"]);
});

test.each([
  ["authorization", (n) => `Bearer ${n}`],
  ["cookie", (n) => `sid=${n}`],
])("a %s that is new each time is one user's, who gets each page once", async (name, valueOf) => {
  const { visits } = await crawlWith(name, valueOf);
  const asked = visits.map(({ path, headers }) => `${path} ${headers[name] ? "user" : "guest"}`);
  expect(asked).toEqual(["/ guest", "/ user", "/a user", "/b user"]);
});

describe("each user gets its own pages", () => {
  const as = (user: string, path: string, token = user) =>
    new Request(HOME + path, { ...header("authorization", token), meta: { user } });
  const USERS = ["ann", "bob", "cy"];
  const login = (user) => new Request(`${HOME}login`, { form: { user }, meta: { user } });
  let n = 0;

  describe.each([
    ["the same token", (user) => user],
    ["a token that is renewed", (user) => `${user}${n++}`],
  ])("with %s", (_, tokenOf) => {
    test.each([
      ["start requests", () => USERS.map((user) => as(user, "a")), () => []],
      ["one callback", () => [HOME], () => USERS.map((user) => as(user, "a"))],
      ["a login each", () => USERS.map(login), ({ meta }) => [as(meta.user, "a")]],
    ])("from %s", async (_, startRequests, enter) => {
      function* parse(response) {
        const [{ user }, path] = [response.meta, response.url.slice(HOME.length)];
        if (!["a", "b"].includes(path)) return yield* enter(response);
        yield { got: `${user} ${path}` };
        for (const link of ["a", "b"]) yield as(user, link, tokenOf(user));
      }
      const { items } = await simulate({ startRequests, parse });
      expect(items).toHaveLength(6);
      expect(new Set(items.map(({ got }) => got)).size).toBe(6);
    });
  });

  test("from start URLs of their own", async () => {
    const startRequests = () => USERS.map((user) => as(user, user));
    const parse = ({ meta }) => as(meta.user, "me");
    expect((await simulate({ startRequests, parse })).paths).toHaveLength(6);
  });

  test("and one who logs in again does not begin again", async () => {
    let token = "old";
    function* parse({ url }) {
      if (url.endsWith("login")) token = "new";
      if (url.endsWith("b")) yield login("ann");
      for (const link of ["a", "b"]) yield as("ann", link, token);
    }
    expect((await simulate({ startUrls: [HOME], parse })).paths).toEqual([
      "/",
      "/a",
      "/b",
      "/login",
    ]);
  });

  test.each([
    ["two tokens", (path) => path, 2],
    ["one token", () => "shared", 1],
  ])("and a run that resumes between two logins knows %s", async (_name, tokenAt, pages) => {
    const { site, run } = await savedCrawl((_request, response) => response.end());
    function* parse({ url }) {
      const authorization = `Bearer ${tokenAt(new URL(url).pathname)}`;
      if (!url.endsWith("/me")) yield new Request(site.url("/me"), { headers: { authorization } });
    }
    const fields = { startUrls: [site.url("/ann"), site.url("/bob")], parse };
    expect((await run({ ...fields, maxPages: 1 })).asked).toEqual(["/ann"]);
    expect((await run(fields)).asked).toEqual(["/bob", ...Array(pages).fill("/me")]);
  });

  test("and one token is one user, whichever pages lead to it", async () => {
    const parse = () => as("ann", "c");
    const { paths } = await simulate({ startUrls: [`${HOME}a`, `${HOME}b`], parse });
    expect(paths).toEqual(["/a", "/b", "/c"]);
  });
});

test("a link that is signed anew each time, and is on its page twice, ends", async () => {
  const parse = () =>
    ["a", "a"].map((path) => new Request(HOME + path, header("x-key", randomUUID())));
  expect((await simulate({ startUrls: [HOME], parse })).paths).toEqual(["/", "/a", "/a"]);
});

test.each([
  ["range", (n) => `items=${n}-${n}`],
  ["x-ms-continuation", () => randomUUID()],
  ["x-next-token", () => randomUUID()],
])("a listing that is paged by %s is read to its end", async (name, valueOf) => {
  const parse = ({ meta: { page = 1 } }) =>
    page < 150
      ? new Request(HOME, { ...header(name, valueOf(page)), meta: { page: page + 1 } })
      : [];
  expect((await simulate({ startUrls: [HOME], parse })).paths).toHaveLength(150);
});

test.each([
  ["x-branch", (url) => url.slice(HOME.length)],
  ["x-store-id", () => randomUUID()],
])("any number of pages can each ask one URL with their own %s", async (name, valueOf) => {
  const parse = ({ url }) => (url === HOME ? [] : new Request(HOME, header(name, valueOf(url))));
  const { paths } = await simulate({ startUrls: pagesOf("a.com", 150), parse });
  expect(paths).toHaveLength(300);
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
