import fs from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { Request, SetupError } from "@crawl/core";
import { expect, test } from "vitest";
import { DAY_MS, HOUR_MS, linksTo, savedCrawl } from "../../store/saved-crawl.helper.js";

async function cachedCrawl(handle) {
  const crawl = await savedCrawl(handle);
  const cache = join(crawl.folder, "cache");
  const run = (fields, options = {}) =>
    crawl.run(fields, { state: undefined, output: undefined, cache, ...options });
  return { ...crawl, cache, run };
}

const parse = ({ text }) => ({ text });
const texts = ({ items }) => items.map((item) => item.text);
const echo = (name) => (request, response) => response.end(request.headers[name] ?? "nobody");

test.each(["authorization", "cookie", "x-api-key", "accept-language"])(
  "each %s has its own answers, and none is written in clear",
  async (name) => {
    const { run, cache } = await cachedCrawl(({ headers }, response) =>
      response.end(String(headers[name]?.length)),
    );
    const seen = [];
    for (const value of ["s3cret", "s3cret2", undefined, "s3cret", "s3cret2", undefined]) {
      const result = await run({ parse, headers: value ? { [name]: value } : {} });
      seen.push(`${texts(result)[0]} ${result.asked.length}`);
    }
    expect(seen).toEqual(["6 1", "7 1", "undefined 1", "6 0", "7 0", "undefined 0"]);
    for (const file of fs.readdirSync(cache, { recursive: true, encoding: "utf8" })) {
      const path = join(cache, file);
      const content = fs.statSync(path).isFile() ? fs.readFileSync(path, "utf8") : "";
      expect(file + content).not.toContain("s3cret");
    }
  },
);

test("a cookie that the spider puts in the jar is a login", async () => {
  const { run, site } = await cachedCrawl(echo("cookie"));
  const as = (who) => ({
    parse,
    onStart(this: any) {
      this.cookieJar().set(`id=${who}`, site.url());
    },
  });
  const results = [await run(as("ann")), await run(as("bob")), await run(as("ann"))];
  expect(results.flatMap(texts)).toEqual(["id=ann", "id=bob", "id=ann"]);
  expect(results[2].asked).toEqual([]);
});

/** Every visitor gets a session. A login either renews its cookie, or only changes its meaning. */
function club(renews) {
  const users = [];
  return async (request, response) => {
    let id = /id=(\d+)/.exec(request.headers.cookie ?? "")?.[1];
    const who = /who=(\w+)/.exec(request.url + (await text(request)))?.[1];
    if (!id || (who && renews))
      response.setHeader("set-cookie", `id=${(id = String(users.push("nobody") - 1))}`);
    if (who) users[id] = who;
    response.end(users[id]);
  };
}

test.each([
  ["a form that renews the cookie", true, "POST"],
  ["a form that leaves the cookie", false, "POST"],
  ["a link", true, "GET"],
])("a page is told apart before and after %s", async (_, renews, method) => {
  const { run, site } = await cachedCrawl(club(renews));
  const enter = (who) =>
    method === "GET"
      ? new Request(site.url(`/enter?who=${who}`))
      : new Request(site.url("/enter"), { method, body: `who=${who}` });
  const visit = async (...steps) => {
    const result = await run({
      async *parse(this: any) {
        for (const step of steps) {
          const page = await this.fetch(step === "look" ? site.url("/me") : enter(step));
          if (step === "look") yield parse(page);
        }
      },
    });
    return [texts(result).join(), result.asked.length];
  };
  expect(await visit("look", "ann", "look")).toEqual(["nobody,ann", 4]);
  expect(await visit("look", "bob", "look")).toEqual(["nobody,bob", 2]);
  expect(await visit("look", "ann", "look")).toEqual(["nobody,ann", 0]);
  expect(await visit("look", "bob", "look")).toEqual(["nobody,bob", 0]);
  expect(await visit("bob", "look")).toEqual(["bob", 1]);
  expect(await visit("look")).toEqual(["nobody", 0]);
});

test("cookies that come in any order, even from errors, leave the cache useful", async () => {
  let count = 0;
  const { run, site } = await cachedCrawl(({ url }, response) => {
    const page = Number(url.slice(1));
    response.setHeader("set-cookie", [`last=${++count}`, `saw${page % 9}=${count}`]);
    if (page % 10 === 9) response.statusCode = 404;
    const links = page < 30 ? [3 * page + 3, 3 * page + 4, 3 * page + 5, page >> 1] : [];
    setTimeout(() => response.end(linksTo(...links.map((n) => `/${n}`))), (page * 7) % 20);
  });
  const startUrls = ["/0", "/1", "/2"].map((path) => site.url(path));
  const first = await run({ startUrls });
  for (const fields of [{}, { concurrentRequests: 1 }, { startUrls: startUrls.toReversed() }]) {
    const again = await run({ startUrls, ...fields });
    expect(again.asked).toEqual(first.asked.filter((path) => path.endsWith("9")));
    expect(again.items).toHaveLength(first.items.length);
  }
});

test("the nth asking gets the nth answer, and a retry is no new asking", async () => {
  const answers = ["1", "", "2", "3", "end"];
  const { run, folder } = await cachedCrawl((_, response) => {
    const answer = answers.shift();
    response.writeHead(answer ? 200 : 500).end(answer);
  });
  const fields = {
    *parse(response) {
      yield parse(response);
      if (response.text !== "end") yield response.follow("/", { dontFilter: true });
    },
  };
  expect(texts(await run(fields))).toEqual(["1", "2", "3", "end"]);
  const again = await run(fields);
  expect([texts(again), again.asked]).toEqual([["1", "2", "3", "end"], []]);

  const inHalves = () => run({ ...fields, maxPages: 2 }, { state: join(folder, "job") });
  expect([await inHalves(), await inHalves()].flatMap(texts)).toEqual(["1", "2", "3", "end"]);
});

test("a request that finds only another's answers keeps to its domain's limits", async () => {
  let [open, most] = [0, 0];
  const { run, site } = await cachedCrawl((_, response) => {
    most = Math.max(most, ++open);
    setTimeout(() => (open--, response.end()), 10);
  });
  const startUrls = [1, 2, 3, 4, 5].map((n) => site.url(`/${n}`));
  for (const authorization of ["a", "b"]) {
    const fields = { startUrls, concurrentRequestsPerDomain: 1, headers: { authorization } };
    expect((await run(fields)).asked).toHaveLength(5);
  }
  expect(most).toBe(1);
});

const FIRST_CACHE_WRITTEN_AT_MS = 1_798_540_301_000;

/** The first format's fixture, read when it is this old, whatever today's date. */
async function firstCacheAged(ageMs) {
  const { run, cache, site, clock } = await cachedCrawl((_, response) => response.end("live"));
  fs.cpSync(join(import.meta.dirname, "fixtures/cache-v1"), cache, { recursive: true });
  clock.aheadMs = FIRST_CACHE_WRITTEN_AT_MS + ageMs - Date.now();
  return async (headers = {}) => {
    const result = await run({
      startUrls: ["http://shop.localhost/"],
      proxy: site.url(),
      obeyRobots: true,
      headers,
      *parse(response) {
        yield { text: response.css("h1::text").get() ?? response.text };
        yield* response.followAll("a");
      },
    });
    return [texts(result).sort().join(), result.asked.length];
  };
}

test("a cache of the first format serves, but not a login or a second variant", async () => {
  const old = await firstCacheAged(HOUR_MS);
  expect(await old({ authorization: "ann" })).toEqual(["live", 1]);
  expect(await old()).toEqual(["/,/a,/new", 0]);
  expect(await old({ "accept-language": "de" })).toEqual(["live", 1]);
  expect(await old()).toEqual(["/,/a,/new", 0]);
});

test("a year on, its pages still serve, and robots.txt is read afresh once", async () => {
  const old = await firstCacheAged(365 * DAY_MS);
  // The fresh rules allow the page that the old ones forbade.
  expect(await old()).toEqual(["/,/a,/new,live", 2]);
  expect(await old()).toEqual(["/,/a,/new,live", 0]);
});

test("a recrawl from the cache is refused", async () => {
  const { run, state } = await cachedCrawl(echo("host"));
  const refused = run({}, { state, recrawl: true });
  await expect(refused).rejects.toThrow(SetupError);
  await expect(refused).rejects.toThrow("--cache would replay");
});
