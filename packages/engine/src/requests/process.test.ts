import { Request, Response } from "@crawl/core";
import { smallestGap, VirtualClock } from "crawl-testkit";
import { describe, expect, test } from "vitest";
import {
  brokenConnection,
  linksTo,
  pagesOf,
  redirectTo,
  simulate,
} from "../crawl/simulate.helper.js";

/** Answers each path with its replies in turn, and then with the last of them. */
function script(replies) {
  const left = new Map(Object.entries(replies).map(([path, list]) => [path, [list].flat()]));
  return {
    reply: ({ path }) =>
      left.get(path)?.length > 1 ? left.get(path).shift() : left.get(path)?.[0],
  };
}
const at = (...paths) => paths.map((path) => `http://a.com${path}`);
const urlsOf = ({ items }) => items.map(({ url }) => url);

describe("duplicates", () => {
  test("are found by method, canonical URL and body, and a URL is sent as it was written", async () => {
    const post = (json) => new Request("http://a.com/api", { json, method: "POST" });
    const same = at("/?b=1&a=%20&flag", "/?flag&a=%20&b=1", "/?b=1&a=%20&flag#top");
    const distinct = at("/Ab", "/ab", "/a%2Fb", "/a/b", "/x%252F", "/x%2F", "/d", "/d/");
    const again = new Request(distinct[0], { dontFilter: true });
    const { paths, stats } = await simulate({
      startRequests: () => [...same, ...distinct, post(1), post(2), post(1), again],
    });
    expect(paths[0]).toBe("/?b=1&a=%20&flag");
    expect(stats).toMatchObject({ requestsCount: 12, skipped: { duplicate: 3 } });
  });

  test("fingerprint() replaces the key", async () => {
    const fingerprint = ({ url }) => url.split("?")[0];
    expect(
      (await simulate({ startUrls: at("/?session=1", "/?session=2"), fingerprint })).paths,
    ).toHaveLength(1);
  });
});

test("allowedDomains covers subdomains and redirects, and each skip is an event", async () => {
  const skipped = [];
  const { visits } = await simulate(
    {
      startUrls: at("/", "/away"),
      allowedDomains: ["a.com"],
      onStart() {
        this.on("skipped", ({ request, reason }) => skipped.push(`${reason} ${request.url}`));
      },
    },
    script({
      "/": linksTo("http://nota.com/", "http://www.a.com/sub"),
      "/away": redirectTo("http://b.com/"),
    }),
  );
  expect(visits.map(({ host }) => host)).toEqual(["a.com", "a.com", "www.a.com"]);
  expect(skipped.sort((a, b) => a.localeCompare(b))).toEqual([
    "offsite http://b.com/",
    "offsite http://nota.com/",
  ]);
});

describe("redirects", () => {
  test("each hop waits for its own target's limits", async () => {
    const startUrls = Array.from({ length: 10 }, (_, n) => `http://site${n}.com/`);
    const reply = ({ host }) => (host === "b.com" ? undefined : redirectTo(`http://b.com/${host}`));
    const { on } = await simulate({ startUrls, downloadDelay: 0.5 }, { reply });
    expect(on("b.com")).toHaveLength(10);
    expect(smallestGap(on("b.com"))).toBeGreaterThanOrEqual(500);
  });

  test("a target is parsed once, even by way of a retry", async () => {
    const replies = {
      "/r": [{ status: 503 }, redirectTo("/t")],
      "/r2": redirectTo("/u"),
      "/u": [{ status: 503 }, {}],
    };
    expect(urlsOf(await simulate({ startUrls: at("/t", "/r", "/r2") }, script(replies)))).toEqual(
      at("/t", "/u"),
    );
  });

  test("a hop back into its own chain is no duplicate, and a true loop fails", async () => {
    const run = await simulate(
      { startUrls: at("/wall", "/loop") },
      script({ "/wall": [redirectTo("/wall"), {}], "/loop": redirectTo("/loop") }),
    );
    expect(urlsOf(run)).toEqual(at("/wall"));
    expect(run.stats).toMatchObject({ requestsCount: 2 + 21, failures: { redirectLoop: 1 } });
  });
});

describe("retries", () => {
  test("wait longer each time, block nobody, and end in the errback", async () => {
    const errors = [];
    const broken = new Request("http://a.com/x", { errback: (error) => void errors.push(error) });
    const { visits, stats } = await simulate(
      { startRequests: () => [broken, ...pagesOf("a.com", 20)], concurrentRequests: 1 },
      script({ "/x": { status: 500 } }),
    );
    const tries = visits.filter(({ path }) => path === "/x");
    // The last attempt waits for a test of the site, which takes 10 ms, and another test follows it.
    expect(tries.slice(1).map(({ startMs }, n) => startMs - tries[n].endMs)).toEqual([
      500, 1000, 2000, 4010,
    ]);
    expect(visits.indexOf(tries[1])).toBe(21);
    expect(errors).toMatchObject([{ kind: "status", response: { status: 500 } }]);
    expect(stats).toMatchObject({ retriesCount: 4, failedRequestsCount: 1, requestsCount: 27 });
  });

  test.each([
    ["GET", undefined, { status: 404 }, 1],
    ["GET", undefined, { error: brokenConnection() }, 2],
    ["POST", undefined, { status: 500 }, 1],
    ["POST", undefined, { error: brokenConnection() }, 1],
    ["POST", undefined, { status: 429 }, 2],
    ["POST", true, { status: 500 }, 2],
  ])("%s with retry: %s that meets %o is sent %i times", async (method, retry, first, count) => {
    const startRequests = () => [new Request("http://a.com/", { method, retry })];
    expect((await simulate({ startRequests }, script({ "/": [first, {}] }))).visits).toHaveLength(
      count,
    );
  });

  test("handleStatuses reach the callback, and isBlocked pages do not", async () => {
    const run = await simulate(
      {
        startUrls: at("/gone", "/wall"),
        handleStatuses: [404],
        isBlocked: ({ text }) => text === "captcha",
      },
      script({ "/gone": { status: 404 }, "/wall": [{ body: "captcha" }, {}] }),
    );
    expect(urlsOf(run)).toEqual(at("/gone", "/wall"));
    expect(run.stats).toMatchObject({ blockedRequestsCount: 1, retriesCount: 1 });
  });
});

describe("this.fetch", () => {
  const alone = { concurrentRequests: 1, concurrentRequestsPerDomain: 1, downloadDelay: 1 };

  test("is throttled, follows redirects, retries, and cannot deadlock", async () => {
    const { items, visits } = await simulate(
      {
        ...alone,
        startUrls: pagesOf("a.com", 40),
        async parse() {
          const responses = await Promise.all([
            this.fetch("http://a.com/old"),
            this.fetch("http://a.com/new"),
          ]);
          return { urls: responses.map(({ url }) => url) };
        },
      },
      script({ "/old": [{ status: 500 }, redirectTo("/new")] }),
    );
    expect(items).toEqual(Array(40).fill({ urls: at("/new", "/new") }));
    expect(smallestGap(visits)).toBeGreaterThanOrEqual(1000);
  });

  test("throws what it cannot get", async () => {
    const { items } = await simulate(
      {
        startUrls: at("/"),
        allowedDomains: ["a.com"],
        async *parse() {
          for (const url of ["http://a.com/gone", "http://b.com/"])
            yield this.fetch(url).catch(({ kind }) => ({ kind }));
        },
      },
      script({ "/gone": { status: 404 } }),
    );
    expect(items).toEqual([{ kind: "status" }, { kind: "skipped" }]);
  });

  test("works from a pipeline while the downloads are held back", async () => {
    const pipelines = [(item, spider) => spider.fetch(`${item.url}/more`).then(() => item)];
    expect(
      (await simulate({ ...alone, startUrls: pagesOf("a.com", 40), pipelines })).items,
    ).toHaveLength(40);
  });
});

describe("middleware", () => {
  test("runs after the wait, so that a token is fresh when it is sent", async () => {
    const clock = new VirtualClock();
    const stamp = (request, next) =>
      next(request.replace({ headers: { token: String(clock.now()) } }));
    const ages = [];
    const reply = ({ headers }) => void ages.push(clock.now() - Number(headers.token));
    await simulate(
      { startUrls: pagesOf("a.com", 5), downloadDelay: 10, middleware: [stamp] },
      { clock, reply },
    );
    expect(ages).toEqual([0, 0, 0, 0, 0]);
  });

  test("can fetch and call next again at concurrency 1, each time through the gate", async () => {
    const seen = [];
    const { paths, visits, items } = await simulate(
      {
        startUrls: at("/private"),
        concurrentRequests: 1,
        downloadDelay: 1,
        onStart() {
          seen.spider = this;
        },
        middleware: [
          async (request, next) => {
            seen.push(request.url);
            if ((await next(request)).status === 401) await seen.spider.fetch("http://a.com/token");
            return next(request);
          },
        ],
      },
      script({ "/private": [{ status: 401 }, {}] }),
    );
    expect(paths).toEqual(["/private", "/token", "/private"]);
    expect([...seen]).toEqual(at("/private"));
    expect(smallestGap(visits)).toBeGreaterThanOrEqual(1000);
    expect(items).toHaveLength(1);
  });

  test("runs in order, and may answer by itself at no cost in time", async () => {
    const order = [];
    const outer = (request, next) => (order.push("outer"), next(request));
    const inner = (request) => (
      order.push("inner"),
      new Response(request.url, { body: "made up" })
    );
    const run = await simulate({
      startUrls: at("/1", "/2"),
      downloadDelay: 10,
      middleware: [outer, inner],
      parse: ({ text }) => ({ text }),
    });
    expect(order).toEqual(["outer", "inner", "outer", "inner"]);
    expect(run).toMatchObject({
      items: [{ text: "made up" }, { text: "made up" }],
      visits: [],
      tookMs: 0,
    });
  });

  test("that gives no response fails its request alone", async () => {
    const forgetful = async (request, next) =>
      request.url.endsWith("1") ? undefined : next(request);
    const { stats, logs } = await simulate({ startUrls: at("/1", "/2"), middleware: [forgetful] });
    expect(stats).toMatchObject({ pagesCount: 1, spiderErrorsCount: 1 });
    expect(logs[0].msg).toContain("return next(request)");
  });
});

describe("items", () => {
  const validate = (item) =>
    item.price > 0
      ? { value: item }
      : { issues: [{ path: ["price"], message: "must be positive" }] };

  test("pass onItem, the schema and the pipelines, and each drop is explained", async () => {
    const dropped = [];
    const { items, stats } = await simulate({
      startUrls: at("/"),
      onStart() {
        this.on("itemDropped", ({ reason }) => dropped.push(reason));
      },
      parse: () => ["1", "-2", "3", "4"].map((price) => ({ price })),
      onItem: ({ price }) => ({ price: Number(price) }),
      itemSchema: { "~standard": { version: 1, vendor: "test", validate } },
      pipelines: [
        (item) => (item.price === 3 ? null : undefined),
        { process: (item) => ({ ...item, isSeen: true }) },
      ],
    });
    expect(items).toEqual([1, 4].map((price) => ({ price, isSeen: true })));
    expect(dropped).toEqual([
      "it does not match itemSchema: price: must be positive",
      "pipelines[0] dropped it",
    ]);
    expect(stats).toMatchObject({ itemsScraped: 2, itemsDropped: 2 });
  });

  test("a slow pipeline slows the downloads", async () => {
    const clock = new VirtualClock();
    const fields = {
      startUrls: pagesOf("a.com", 1000),
      concurrentRequests: 4,
      maxTime: 5,
      pipelines: [() => clock.sleep(10_000)],
    };
    expect((await simulate(fields, { clock })).visits.length).toBeLessThan(20);
  });
});
