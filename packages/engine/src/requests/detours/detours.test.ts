import { join } from "node:path";
import { Request } from "@crawl/core";
import { recordOf } from "@crawl/core/internal";
import { startSite, tempFolder } from "crawl-testkit";
import { describe, expect, onTestFinished, test } from "vitest";
import { start } from "../../crawl/library.js";
import { linksTo, redirectTo, simulate, spiderWith } from "../../crawl/simulate.helper.js";
import { hub, savedCrawl } from "../../store/saved-crawl.helper.js";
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

describe("a gate without cookies", () => {
  const listed = (count) => ({
    startUrls: ["http://a.com/list"],
    parse: (response) =>
      pathsOf(count).map((path) =>
        response.follow(path, { meta: { path }, callback: queued(count).parse }),
      ),
  });

  describe.each([
    ["its Referer", listed, ({ referer }) => referer],
    ["the home page", queued, () => "/"],
  ])("that sends each visitor to %s", (_, spider, wayBack) => {
    test.each([1, 16])("costs no page, %i at once", async (concurrentRequests) => {
      let hasAgreed = false;
      const reply = siteOf((path, headers) => {
        if (path === "/consent") return ((hasAgreed = true), { to: wayBack(headers) });
        return path.startsWith("/p/") && !hasAgreed ? { to: "/consent" } : undefined;
      });
      const { got } = await crawl({ ...spider(20), concurrentRequests }, reply);
      expect(got).toEqual(ownPages(20));
    });
  });

  test.each([
    ["another path", (back) => `/view${back}`, () => ""],
    ["one path and a query", (back) => `/view?page=${back}`, () => ""],
    ["another path, and has a nonce", (back) => `/view${back}`, (n) => `?nonce=${n}`],
  ])("that leads on to %s, gives each request its own page", async (_, viewOf, queryOf) => {
    const parse = ({ meta, url }) => ({ got: `${meta.path} ${url.slice(url.indexOf("/p/"))}` });
    for (let seed = 1; seed <= 10; seed++) {
      let [back, count] = ["", 0];
      const reply = siteOf((path) => {
        if (path.startsWith("/p/")) return ((back = path), { to: `/consent${queryOf(count++)}` });
        return path.startsWith("/consent") ? { to: viewOf(back) } : undefined;
      }, seed);
      const { got } = await crawl({ ...queued(30), parse }, reply);
      expect(got, `seed ${seed}`).toEqual(ownPages(30));
    }
  });
});

describe("a POST that meets a gate", () => {
  const posted = (count) => ({
    ...queued(count),
    *startRequests() {
      for (const path of pathsOf(count))
        yield new Request(`http://a.com${path}`, { form: { path }, meta: { path } });
    },
  });

  test.each(Object.keys(ALL_GATES))(
    "that keeps one way back %s is sent once, and gets its own page",
    async (name) => {
      for (let seed = 1; seed <= 10; seed++) {
        const { got, visits } = await crawl(posted(30), siteOf(gated(ALL_GATES[name]), seed));
        expect(got, `seed ${seed}`).toEqual(ownPages(30));
        expect(visits.filter(({ method }) => method === "POST")).toHaveLength(30);
      }
    },
  );

  test("that keeps the method is led back to its own URL", async () => {
    const site = siteOf(gated({}));
    const reply = (visit) => {
      const answer = site(visit);
      return answer.status ? { ...answer, status: 307 } : answer;
    };
    expect((await crawl(posted(30), reply)).got).toEqual(ownPages(30));
  });

  test("and logs in is led to the page that asked for the login", async () => {
    let isIn = false;
    const reply = siteOf((path) => {
      if (path === "/auth") return { to: isIn ? "/p/0" : "/form" };
      if (path === "/login") return ((isIn = true), { to: "/auth" });
      return path === "/p/0" && !isIn ? { to: "/auth" } : undefined;
    });
    const parse = (response) =>
      pageOf(response) === "/form"
        ? new Request("http://a.com/login", { form: { user: "ann" } })
        : { got: pageOf(response) };
    expect((await crawl({ ...posted(1), parse }, reply)).got).toEqual(["/p/0"]);
  });
});

describe("a notice whose form is posted", () => {
  function noticeSite(noticeOf, wayBack) {
    let [back, hasAgreed] = ["/", false];
    return siteOf((path) => {
      if (path === "/yes") return ((hasAgreed = true), { to: wayBack(back) });
      return path.startsWith("/p/") && !hasAgreed ? { to: noticeOf((back = path)) } : undefined;
    });
  }
  const agreeing = (count, options = {}) => ({
    ...queued(count),
    parse(response) {
      if (pageOf(response) === "/notice") return response.follow("/yes", { form: {}, ...options });
      return pageOf(response) === "/" ? undefined : queued(count).parse(response);
    },
  });

  test("and leads back to one page, gives that page its own meta", async () => {
    const reply = noticeSite(() => "/notice", String);
    expect((await crawl(agreeing(10), reply)).got).toEqual(ownPages(10));
  });

  test("with a callback of its own, gives that page to both callbacks", async () => {
    const reply = noticeSite(() => "/notice", String);
    const { got } = await crawl(agreeing(10, { callback: () => ({ got: "agreed" }) }), reply);
    expect(got).toEqual([...ownPages(10), "agreed"]);
  });

  test.each([1, 10])(
    "and forgets the way back that it was told, costs none of %i",
    async (count) => {
      const reply = noticeSite(
        (path) => `/notice?next=${encodeURIComponent(path)}`,
        () => "/",
      );
      expect((await crawl(agreeing(count), reply)).got).toEqual(ownPages(count));
    },
  );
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

  test.each([{}, { "set-cookie": "sid=1" }])("are soon believed, with %j", async (headers) => {
    const { items, paths } = await crawl({ startUrls: ["http://a.com/"] }, merging(headers));
    expect(items.length).toBe(2);
    expect(timesAsked(paths)).toBeLessThan(220);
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

test.each([
  ["its own path", (path) => path],
  ["the home page", (path) => path.replace(/p\/\d+/, "")],
])("pages that each go by another host to %s are asked for once", async (_, endOf) => {
  const startUrls = ["/", "/?id=1", "/?id=2", ...pathsOf(20)].map((path) => `http://a.com${path}`);
  const { on } = await crawl({ startUrls }, ({ host, path }) => {
    if (host === "a.com") return redirectTo(`http://www.a.com${path}`);
    return host === "www.a.com" ? redirectTo(`http://en.a.com${endOf(path)}`) : { body: path };
  });
  expect(on("a.com")).toHaveLength(startUrls.length);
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

test("a job whose first requests are in doubt goes on, though they wait for robots.txt", async () => {
  const { site, run, paths } = await savedCrawl(hub());
  // As a resumed job holds them.
  const requests = pathsOf(6).map((path) => new Request(site.url(path)));
  for (const request of requests.slice(0, 3)) recordOf(request).doubtedUrl = site.url("/end");
  const { reason } = await run({ startRequests: () => requests, obeyRobots: true, maxTime: 20 });
  expect([reason, paths()]).toEqual(["finished", pathsOf(6)]);
});
