import { join } from "node:path";
import { Request } from "@crawl/core";
import { startSite, tempFolder } from "crawl-testkit";
import { describe, expect, onTestFinished, test } from "vitest";
import { start } from "../../crawl/library.js";
import { linksTo, redirectTo, simulate, spiderWith } from "../../crawl/simulate.helper.js";
import { gated, GATES } from "./gates.helper.js";

const pathsOf = (count) => Array.from({ length: count }, (_, n) => `/p/${n}`).sort();
const ownPages = (count) => pathsOf(count).map((path) => `${path} ${path}`);
const gotOf = (items) => Array.from(items, ({ got }: any) => String(got)).sort();
const pageOf = (response) => response.css("h1::text").get();

/** Answers take from 10 to 90 ms, so that they overtake each other. */
function siteOf(gate, seed = 1) {
  return ({ path, headers }) => {
    const { to, cookie } = gate(path, headers) ?? {};
    const latencyMs = 10 + ((seed = (seed * 48_271) % 2_147_483_647) % 81);
    if (!to) return { latencyMs, body: `<h1>${path.split("?")[0]}</h1>` };
    return {
      latencyMs,
      status: 302,
      headers: { location: to, ...(cookie && { "set-cookie": cookie }) },
    };
  };
}

const queued = (count, origin = "http://a.com") => ({
  *startRequests() {
    for (const path of pathsOf(count)) yield new Request(origin + path, { meta: { path } });
  },
  parse: (response) => ({ got: `${response.meta.path} ${pageOf(response)}` }),
});

const fetched = (count) => ({
  startUrls: ["http://b.com/"],
  async parse() {
    const [left, items] = [pathsOf(count), []];
    const work = async () => {
      for (let path; (path = left.shift());)
        items.push({ got: `${path} ${pageOf(await this.fetch(`http://a.com${path}`))}` });
    };
    await Promise.all(Array.from({ length: 6 }, work));
    return items;
  },
});

async function crawl(fields, reply) {
  const result = await simulate(fields, { reply });
  return { ...result, got: gotOf(result.items) };
}

const ELSEWHERE = { keeps: "server", gateOrigin: "http://c.com", siteOrigin: "http://a.com" };
const ALL_GATES = {
  ...GATES,
  "on another site": ELSEWHERE,
  "on another site, for every page anew": { ...ELSEWHERE, isPerPage: true },
};

describe.each(Object.keys(ALL_GATES))("a gate that keeps one way back %s", (name) => {
  test.each([
    ["queued requests", queued],
    ["this.fetch", fetched],
  ])("gives %s their own pages, in whatever order answers come", async (_, spider) => {
    for (let seed = 1; seed <= 10; seed++) {
      const { got } = await crawl(spider(30), siteOf(gated(ALL_GATES[name]), seed));
      expect(got, `seed ${seed}`).toEqual(ownPages(30));
    }
  });
});

test("a run from the cache gives each request its own page too", async () => {
  const options = { cache: join(tempFolder(onTestFinished), "cache") };
  const gate = gated({});
  const site = await startSite(({ url, headers }, response) => {
    const { to, cookie } = gate(url, headers) ?? {};
    if (to) response.writeHead(302, { location: to, "set-cookie": cookie });
    response.end(`<h1>${url}</h1>`);
  });
  onTestFinished(() => site.close());
  for (const _ of ["fetched", "replayed"]) {
    const spider = spiderWith({ ...queued(20, site.url().slice(0, -1)), autoThrottle: false });
    const { items } = await start(spider, options, { logTo: { write() {} } });
    expect(gotOf(items)).toEqual(ownPages(20));
  }
});

test("only the requests that met the gate together are asked again", async () => {
  const { got, paths } = await crawl(queued(500), siteOf(gated({})));
  expect(got).toEqual(ownPages(500));
  expect(paths.length).toBeLessThan(550);
});

test("a middleware can fetch while a chain goes alone", async () => {
  const fields = queued(10);
  let spider;
  const sign = async (_, next) => (await spider.fetch("http://a.com/token"), next());
  const onStart = function () {
    spider = this; // oxlint-disable-line typescript/no-this-alias
  };
  const reply = siteOf(gated({ isPerPage: true }));
  const { got, tookMs } = await crawl({ ...fields, onStart, middleware: [sign] }, reply);
  expect(got).toEqual(ownPages(10));
  expect(tookMs).toBeLessThan(60_000);
});

test("a chain that fails while it goes alone is retried from its start", async () => {
  const site = siteOf(gated({ isPerPage: true }));
  let count = 0;
  const reply = (visit) => (++count % 11 === 0 ? { status: 502 } : site(visit));
  expect((await crawl(queued(20), reply)).got).toEqual(ownPages(20));
});

test("a session that ends in the middle of a crawl is renewed", async () => {
  const gate = gated({});
  let count = 0;
  const reply = siteOf((path, headers) => (count++ < 50 ? undefined : gate(path, headers)));
  expect((await crawl(queued(100), reply)).got).toEqual(ownPages(100));
});

describe("redirects that merge, and mislead nobody,", () => {
  const merging = (headers) => (visit) => {
    if (visit.path === "/") return { ...linksTo(...pathsOf(200)), headers };
    if (visit.path === "/new") return { body: "new" };
    return redirectTo(visit.path === "/old" ? "/new" : "/old");
  };
  const timesAsked = (paths) => paths.filter((path) => path.startsWith("/p/")).length;

  test("are asked for once on a site without cookies", async () => {
    const { items, paths } = await crawl({ startUrls: ["http://a.com/"] }, merging({}));
    expect([items.length, timesAsked(paths)]).toEqual([2, 200]);
  });

  test("are soon believed on a site with cookies", async () => {
    const reply = merging({ "set-cookie": "sid=1" });
    const { items, paths } = await crawl({ startUrls: ["http://a.com/"] }, reply);
    expect(items.length).toBe(2);
    expect(timesAsked(paths)).toBeLessThan(240);
  });

  test("never lead back to a URL that was posted to", async () => {
    const startRequests = function* () {
      for (const path of pathsOf(10)) yield new Request(`http://a.com${path}`, { form: { a: 1 } });
    };
    const { items, paths } = await crawl({ startRequests }, (visit) => {
      const reply = merging({})(visit);
      return { ...reply, headers: { ...reply.headers, "set-cookie": "sid=1" } };
    });
    expect([items.length, timesAsked(paths)]).toEqual([10, 10]);
  });
});

test("a link that waits does not cost a request of higher priority its way through the gate", async () => {
  const startRequests = function* () {
    for (const path of pathsOf(3)) yield new Request(`http://a.com${path}`, { priority: 5 });
    yield new Request("http://a.com/consent/1");
  };
  const parse = (response) => ({ got: pageOf(response) });
  const { got } = await crawl({ startRequests, parse, concurrentRequests: 1 }, siteOf(gated({})));
  expect(got).toEqual(pathsOf(3));
});
