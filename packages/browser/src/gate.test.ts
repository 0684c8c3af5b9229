import { join } from "node:path";
import { Request } from "@crawl/core";
import { findProgram, peakInFlight, shortestSpan, startRedis, tempFolder } from "crawl-testkit";
import { describe, expect, onTestFinished, test } from "vitest";
import { furnished, hasBrowser, render, scriptOf, serve, shell } from "./render.helper.js";

describe.skipIf(!hasBrowser)("a page's own requests", { timeout: 120_000 }, () => {
  test("keep the limits and robots.txt, are counted, and run down no deadline while they wait", async () => {
    let refusals = 0;
    const script = `fetch("/private/a"); fetch("/private/b"); const start = Date.now();
      load("/busy", { signal: AbortSignal.timeout(1500) }).then(() => Date.now() - start > 1500 && show("late"))`;
    const site = await serve({
      "/robots.txt": "User-agent: TeaBot\nDisallow: /private",
      "/app.js": scriptOf(script),
      "/busy": () => (refusals++ ? "done" : { status: 429, headers: { "retry-after": "2" } }),
      "*": `${shell("")}<script src="/app.js"></script>`,
    });
    const limits = { downloadDelay: 0.2, concurrentRequests: 1, slowdown: { factor: 1 } };
    const fields = { ...limits, obeyRobots: true, userAgent: "TeaBot/1.0" };
    const { shown, stats, log } = await render([site.url("/1"), site.url("/2")], fields);

    expect([shown("/1"), shown("/2")]).toEqual(["done", "done"]);
    const paths = site.visits.map(({ path }) => path).sort();
    expect(paths).toEqual(["/1", "/2", "/app.js", "/busy", "/busy", "/busy", "/robots.txt"]);
    expect([stats.requestsCount, stats.retriesCount, stats.pagesCount]).toEqual([6, 1, 2]);
    expect(peakInFlight(site.visits)).toBe(1);
    expect(shortestSpan(site.visits, 4)).toBeGreaterThan(400);
    const [refused] = site.hits("/busy");
    const next = site.visits[site.visits.indexOf(refused!) + 1]!;
    expect(next.startMs - refused!.startMs).toBeGreaterThan(1950);
    expect(new Set(site.visits.map(({ headers }) => headers["user-agent"]))).toEqual(
      new Set(["TeaBot/1.0"]),
    );
    expect(log.filter((line) => line.includes("robots.txt disallows"))).toHaveLength(1);
  });

  test("do not wait out a third party's long pause, nor break it", async () => {
    const tracker = await serve({ "*": { status: 429, headers: { "retry-after": "86400" } } });
    const script = `<script src="${tracker.url("/t.js", "tracker.localhost")}"></script>`;
    const site = await serve({
      "/needs-it": shell("", script),
      "*": shell("load()", script),
      "/api": "done",
    });
    const paths = ["/1", "/2", "/3", "/needs-it"];
    const { shown, reason } = await render(
      paths.map((path) => site.url(path)),
      { concurrentRequestsPerDomain: 1 },
    );
    expect(paths.map(shown)).toEqual([
      "done",
      "done",
      "done",
      expect.stringMatching(/t\.js.*paused by Retry-After/),
    ]);
    expect([reason, tracker.visits.length]).toEqual(["finished", 1]);
  });

  test("pass the middleware, and take no secrets or cookies to another site", async () => {
    const site: any = await serve({
      "/": () =>
        furnished(
          `fetch("${site.url("/cdn", "cdn.localhost")}", { mode: "no-cors", credentials: "include" }).then(() => load("/api", { headers: { "x-csrf": "page" } }))`,
        ),
      "/leaves": () => furnished(`location = "${site.url("/away", "cdn.localhost")}"`),
    });
    const seen: string[] = [];
    const sign = async (request: Request, next: any) => {
      const response = await next(request.replace({ headers: { "x-signature": "middleware" } }));
      seen.push(response.css("h1").text());
      return response;
    };
    const own = new Request(site.url("/"), { headers: { "x-account": "request" } });
    const { shown, stats } = await render([own, site.url("/leaves")], {
      headers: { "x-key": "spider" },
      middleware: [sign],
      allowedDomains: ["127.0.0.1"],
      onStart(this: any) {
        this.cookieJar().set("login=cdn", site.url("/", "cdn.localhost"));
      },
    });

    const secrets = (path: string) =>
      ["x-key", "x-account", "x-signature", "x-csrf", "cookie"].map(
        (name) => site.hits(path)[0].headers[name],
      );
    expect([shown("/"), seen]).toEqual(["done", expect.arrayContaining(["done"])]);
    expect(secrets("/api")).toEqual(["spider", "request", "middleware", "page", undefined]);
    expect(secrets("/cdn").filter(Boolean)).toEqual([]);
    expect([site.hits("/away"), stats.skipped.offsite]).toEqual([[], 1]);
  });

  test("go by the crawl's proxy, and from a public page to no private address", async () => {
    const inside = await serve({ "*": "secret" });
    const proxy = await serve({
      "/": furnished(`setTimeout(() => load("${inside.url()}").catch(() => load()))`),
    });
    const { shown, log } = await render(["http://shop.example/"], { proxy: proxy.url() });
    expect(shown("/")).toBe("done");
    expect(proxy.visits.map(({ path }) => path)).toEqual([
      "http://shop.example/",
      "http://shop.example/api",
    ]);
    expect(inside.visits).toEqual([]);
    expect(log.join()).toContain("fails in the page");
  });

  test("of two routes in one document are those of two pages", async () => {
    const site = await serve({
      "/": shell(
        `show(location.hash)`,
        '<a href="#/1"></a><a href="#!2"></a><a href="#top"></a><a href="#!"></a>',
      ),
    });
    function* parse(response: any) {
      yield { route: response.css("h1").text(), links: response.links().length };
      yield* response.followAll("a");
    }
    const { items } = await render([site.url()], { parse, rendering: { waitFor: "h1" } });
    expect(items.map(({ route, links }) => `${route} ${links}`).sort()).toEqual([
      " 3",
      "#!2 3",
      "#/1 3",
    ]);
  });

  test("share the jar both ways, and nothing else passes from one page to the next", async () => {
    const leave = `localStorage.left = sessionStorage.left = window.name = "left"; indexedDB.open("left");
      addEventListener("pagehide", () => (localStorage.late = sessionStorage.late = "late")); setInterval(() => fetch("/left"), 5000);`;
    const find = `indexedDB.databases().then((bases) => show(JSON.stringify([{ ...localStorage }, { ...sessionStorage }, window.name, bases, document.cookie.split("; ").sort()])))`;
    const site = await serve({
      "/in": { headers: { "set-cookie": ["sid=1; HttpOnly", "old=1"] } },
      "/sets": furnished(
        `${leave} document.cookie = "js=thé"; document.cookie = "old=; max-age=0"; fetch("/renew").then(() => show(document.cookie))`,
      ),
      "/renew": { headers: { "set-cookie": ["sid=2; HttpOnly", "api=1"] } },
      "/finds": furnished(find),
      "/other-jar": furnished(`document.cookie = "other=1"; ${find}`),
      "/plain": "",
    });
    const steps: [string, object][] = [
      ["/in", {}],
      ["/sets", { render: true }],
      ["/finds", { render: true }],
      ["/other-jar", { render: true, cookieJar: "other" }],
      ["/plain", {}],
    ];
    const shown: Record<string, string> = {};
    await render([], {
      async onStart(this: any) {
        for (const [path, options] of steps)
          shown[path] = (await this.fetch(new Request(site.url(path), options))).css("h1").text();
      },
    });

    const sent = (path: string) =>
      Buffer.from(site.hits(path)[0]!.headers.cookie ?? "", "latin1").toString();
    expect(sent("/renew")).toBe("sid=1; js=thé");
    expect(shown["/sets"]).toBe("js=thé; api=1");
    expect(JSON.parse(shown["/finds"]!)).toEqual([{}, {}, "", [], ["api=1", "js=thé"]]);
    expect(JSON.parse(shown["/other-jar"]!)).toEqual([{}, {}, "", [], ["other=1"]]);
    expect([sent("/other-jar"), sent("/plain")]).toEqual(["", "sid=2; js=thé; api=1"]);
  });

  test("are replayed from the cache, and a saved job renders an unchanged document again", async () => {
    let price = 1;
    const site = await serve({
      "/": ({ headers }: any) =>
        headers["if-none-match"]
          ? { status: 304 }
          : { headers: { etag: '"same"' }, body: shell("load()") },
      "/api": () => String(price++),
    });
    const folder = tempFolder(onTestFinished);
    const job = { state: join(folder, "job"), recrawl: true };
    const cache = { cache: join(folder, "cache") };
    const shown = [];
    for (const options of [job, job, cache, cache])
      shown.push((await render([site.url()], { incremental: true }, options)).shown("/"));
    expect([shown, site.visits.length]).toEqual([["1", "2", "3", "3"], 6]);
  });

  test.skipIf(!findProgram("redis-server"))(
    "are rendered in a job on Redis, with act saved by its name",
    async () => {
      const redis = await startRedis();
      onTestFinished(() => redis.close());
      const site = await serve({ "/": shell("", '<button onclick="load()">Go</button>') });
      const press = (page: any) => page.click("button");
      const start = new Request(site.url(), { render: { act: press, waitFor: "h1" } });
      const { shown } = await render([start], { press }, { redis: redis.url });
      expect(shown("/")).toBe("done");
    },
  );

  test.each([
    ["are shut out", { status: 403 }],
    ["get a closed sign", "<h1>Down for maintenance</h1>"],
  ])("that %s make a wall, which is waited out with nothing lost", async (_name, wall) => {
    // The ban begins after three pages, and lasts until one of those has been refused twice.
    const served = new Set<string>();
    let retests = 0;
    const site = await serve({
      "/api": ({ url }: any) => {
        if (served.size < 3 || retests >= 2) return (served.add(url), url);
        if (served.has(url)) retests++;
        return wall;
      },
      "*": shell(`load("/api?" + location.pathname)`),
    });
    const paths = Array.from({ length: 10 }, (_, page) => `/${page}`);
    const { shown } = await render(
      paths.map((path) => site.url(path)),
      { concurrentRequests: 1 },
    );
    expect(paths.map(shown)).toEqual(paths.map((path) => `/api?${path}`));
  });
});
