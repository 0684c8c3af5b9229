import { Request } from "@crawl/core";
import { startSite } from "crawl-testkit";
import { describe, expect, onTestFinished, test } from "vitest";
import { start } from "../crawl/library.js";
import { spiderWith } from "../crawl/simulate.helper.js";
import { gated, GATES } from "./detours/gates.helper.js";

type Reply =
  | { to?: string; links?: string[]; status?: number; cookie?: string | string[] }
  | undefined;

/** Which redirects are duplicates, whatever keeps the job. `optionsFor` gives a new job's options. */
export function hopsContract(optionsFor: (onFinished) => object, isSaved = true) {
  async function siteWith(
    reply: (path: string, headers: any) => Reply,
    onFinished = onTestFinished,
  ) {
    const site = await startSite(({ url, headers }, response) => {
      const { to, links = [], status = to ? 302 : 200, cookie } = reply(url!, headers) ?? {};
      response.writeHead(status, {
        ...(to && { location: to }),
        ...(cookie && { "set-cookie": cookie }),
      });
      response.end(`<h1>${url}</h1>${links.map((link) => `<a href="${link}"></a>`).join("")}`);
    });
    onFinished(() => site.close());
    const job = optionsFor(onFinished);
    const run = async (fields = {}, options = {}) => {
      const [pages, before] = [[] as string[], site.visits.length];
      const spider = spiderWith({
        startUrls: [site.url()],
        obeyRobots: false,
        autoThrottle: false,
        *parse(response) {
          pages.push(new URL(response.url).pathname);
          yield* response.followAll("a");
        },
        ...fields,
      });
      const { stats } = await start(spider, { ...job, ...options }, { logTo: { write() {} } });
      const asked = site.visits.slice(before).map(({ path }) => path);
      return { pages: pages.sort(), asked: asked.sort(), stats };
    };
    return Object.assign(run, { url: (path: string) => site.url(path) });
  }
  const numbered = (count: number) => Array.from({ length: count }, (_, n) => `/p/${n}`).sort();

  test("a notice's link leads back to the page that redirected to it", async () => {
    const run = await siteWith((path, { cookie }) => {
      if (path === "/") return cookie ? { links: ["/", "/notice"] } : { to: "/notice" };
      return path === "/notice" ? { links: ["/yes", "/sure"] } : { to: "/", cookie: "ok=1" };
    });
    expect((await run()).pages).toEqual(["/", "/notice"]);
  });

  test.each([
    ["that nothing links to", []],
    ["that is linked to as well", ["/consent"]],
  ])("20 pages pass one address %s", async (_, more) => {
    const [waiting, passed] = [[] as string[], new Set<string>()];
    const run = await siteWith((path) => {
      if (path === "/") return { links: [...numbered(20), ...more] };
      if (path === "/consent") return { to: waiting.shift() ?? "/" };
      if (passed.has(path)) return undefined;
      passed.add(path);
      waiting.push(path);
      return { to: "/consent" };
    });
    expect((await run()).pages).toEqual(["/", ...numbered(20)]);
  });

  describe.each([
    ["a form", ({ url }) => new Request(new URL("/yes", url), { form: { agree: 1 } })],
    ["a link", (response) => response.follow("/yes")],
    [
      "this.fetch",
      (response, spider) => spider.fetch(response.follow("/yes", { form: {} })).then(() => {}),
    ],
  ])("a notice that is passed by %s", (_, agree) => {
    test.each([1, 16])(
      "costs none of the pages behind it, %i at once",
      async (concurrentRequests) => {
        let back = "/";
        const run = await siteWith((path, { cookie }) => {
          if (path === "/") return { links: numbered(10) };
          if (path === "/yes") return { to: back, cookie: "ok=1" };
          return path === "/notice" || cookie ? undefined : ((back = path), { to: "/notice" });
        });
        const pages = [] as string[];
        function parse(response) {
          pages.push(new URL(response.url).pathname);
          return pages.at(-1) === "/notice" ? agree(response, this) : response.followAll("a");
        }
        await run({ parse, concurrentRequests });
        expect(pages.sort()).toEqual(["/", "/notice", ...numbered(10)]);
      },
    );
  });

  test.runIf(isSaved).each([
    ["a form", (response) => response.follow("/yes", { form: { agree: 1 }, priority: -1 })],
    ["a link", (response) => response.follow("/yes", { priority: -1 })],
  ])("a notice that a later run passes by %s costs no page either", async (_, agree) => {
    let [back, hasAgreed] = ["/", false];
    const run = await siteWith((path) => {
      if (path === "/yes") return ((hasAgreed = true), { to: back });
      if (path === "/notice" || path === "/stop" || hasAgreed) return undefined;
      return ((back = path), { to: "/notice" });
    });
    const pages = [] as string[];
    function* parse(response) {
      pages.push(new URL(response.url).pathname);
      if (pages.at(-1) !== "/notice") return;
      yield response.follow("/stop", { priority: -1 });
      yield agree(response);
    }
    const fields = { startUrls: numbered(10).map(run.url), parse, concurrentRequests: 1 };
    const { asked } = await run({ ...fields, maxPages: 2 });
    expect(asked).toEqual(["/notice", ...numbered(10), "/stop"]);
    await run(fields);
    expect(pages.sort()).toEqual(["/notice", ...numbered(10), "/stop"]);
  });

  test("the one page that led to a login form is not given to the form's callback again", async () => {
    const run = await siteWith((path, { cookie }) => {
      if (path === "/enter") return { to: "/welcome", cookie: "ok=1" };
      return path === "/" && !cookie ? { to: "/form" } : undefined;
    });
    const parse = () => new Request(run.url("/enter"), { form: { a: 1 }, callback: "arrive" });
    const { asked } = await run({ parse, arrive() {} });
    expect(asked).toEqual(["/", "/enter", "/form", "/welcome"]);
  });

  // Side by side, since most of their time is spent waiting to see whether the gate is a wall.
  describe.concurrent.each(Object.keys(GATES))("a gate that keeps one way back %s", (name) => {
    async function gatedSite(context) {
      const [reply, items] = [gated(GATES[name]), [] as string[]];
      const run = await siteWith(reply, context.onTestFinished);
      const startRequests = function* () {
        for (const path of numbered(10)) yield new Request(run.url(path), { meta: { path } });
      };
      const parse = (response) =>
        void items.push(`${response.meta.path} ${response.css("h1::text").get().split("?")[0]}`);
      const crawl = (fields) => run({ startUrls: [], startRequests, parse, ...fields });
      return { crawl, items };
    }
    const ownPages = numbered(10).map((path) => `${path} ${path}`);

    test.for([1, 16])(
      "gives each request its own page, %i at once",
      async (concurrentRequests, context) => {
        const { crawl, items } = await gatedSite(context);
        await crawl({ concurrentRequests });
        expect(items.sort()).toEqual(ownPages);
      },
    );

    test.runIf(isSaved)("and so it does over several runs", async (context) => {
      const { crawl, items } = await gatedSite(context);
      for (const maxPages of [3, 3, Infinity]) await crawl({ maxPages });
      expect(items.sort()).toEqual(ownPages);
    });
  });

  test("a session is renewed at one address, again and again", async () => {
    let [left, wanted] = [0, "/"];
    const run = await siteWith((path) => {
      if (path === "/renew") return ((left = 2), { to: wanted });
      const next = path === "/" ? 0 : Number(path.slice(3)) + 1;
      if (left-- > 0) return { links: next < 6 ? [`/p/${next}`] : [] };
      return ((wanted = path), { to: "/renew" });
    });
    expect((await run()).pages).toEqual(["/", ...numbered(6)]);
  });

  test.each([
    ["only redirects name", [], 200],
    ["a link names too", ["/new"], 200],
    ["is gone", [], 404],
  ])("a page that %s is asked for once", async (_, more, status) => {
    const run = await siteWith((path) => {
      if (path === "/") return { links: [...numbered(5), ...more] };
      return path === "/new" ? { status } : { to: "/new" };
    });
    const { asked, stats } = await run();
    // The first page is asked for again, to tell a row of like redirects from a wall.
    expect(asked.filter((path) => path !== "/")).toEqual(["/new", ...numbered(5)]);
    expect(stats.skipped).toEqual({ duplicate: 4 + more.length });
  });

  test("a page behind its own redirect is given once, however it is reached", async () => {
    const run = await siteWith((path, { cookie }) => {
      if (path === "/") return { links: ["/a", ...numbered(3)] };
      return path === "/a" && cookie
        ? undefined
        : { to: "/a", ...(path === "/a" && { cookie: "a=1" }) };
    });
    expect((await run()).pages).toEqual(["/", "/a"]);
  });

  describe.runIf(isSaved)("a signed URL that expires between runs", () => {
    /** Each redirect has a token of its own, which lasts for one run. */
    async function signingSite(status: number) {
      const site = { night: 0, tokens: 0, isBroken: (_path: string) => false };
      const run = await siteWith((url) => {
        const [path, night] = url.split(/\?t=|-/);
        if (path === "/") return { links: numbered(8) };
        if (!night) return { to: `${path}?t=${site.night}-${site.tokens++}` };
        return Number(night) === site.night && !site.isBroken(path!) ? undefined : { status };
      });
      const nextRun = (fields = {}, options = {}) => {
        site.night++;
        return run({ maxWait: 1, ...fields }, options);
      };
      return Object.assign(site, { nextRun });
    }

    test.each([403, 404])("with %i costs no page, and is no wall", async (status) => {
      const { nextRun } = await signingSite(status);
      const runs = [];
      for (const maxPages of [3, 2, Infinity]) runs.push(await nextRun({ maxPages }));
      expect(runs.flatMap(({ pages }) => pages).sort()).toEqual(["/", ...numbered(8)]);
      expect(runs.at(-1)!.asked.some((url) => /t=[12]-/.test(url))).toBe(true);
      expect(runs.at(-1)!.stats.failedRequestsCount).toBe(0);
    });

    test("is renewed by a retry of the failures, unless a later pass has had the page", async () => {
      const site = await signingSite(404);
      site.isBroken = (path) => path === "/p/1";
      await site.nextRun();
      site.isBroken = (path) => path === "/p/2";
      await site.nextRun({}, { recrawl: true });
      site.isBroken = () => false;
      expect((await site.nextRun({}, { retryFailed: true })).pages).toEqual(["/p/2"]);
    });
  });

  test("loops end, from whichever side they are entered", async () => {
    const run = await siteWith((path) =>
      path === "/" ? { links: ["/a", "/b"] } : { to: path === "/a" ? "/b" : "/a" },
    );
    const { asked, stats } = await run({ maxRedirects: 4 });
    expect([asked.length, stats.failedRequestsCount]).toEqual([11, 2]);
  });

  test.runIf(isSaved)(
    "a saved job remembers the page that a hop gave, until its next pass or a retry",
    async () => {
      let status = 404;
      const run = await siteWith((path) => {
        if (path === "/") return { links: ["/old", "/later"] };
        if (path === "/later") return { links: ["/older"] };
        return path === "/new" ? { status } : { to: "/new" };
      });
      await run();
      status = 200;
      expect((await run({}, { retryFailed: true })).pages).toEqual(["/new"]);

      const parse = function* (response) {
        for (const href of response.css("a::attr(href)").getAll())
          yield new Request(response.urljoin(href), { priority: href === "/old" ? 1 : 0 });
      };
      const first = await run({ parse, maxPages: 2, concurrentRequests: 1 }, { recrawl: true });
      const rest = await run({ parse });
      expect([...first.asked, ...rest.asked].sort()).toEqual([
        "/",
        "/later",
        "/new",
        "/old",
        "/older",
      ]);
    },
  );
}
