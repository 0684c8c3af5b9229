import { Request } from "@crawl/core";
import { VirtualClock } from "crawl-testkit";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { pagesOf, redirectTo, simulate } from "../../crawl/simulate.helper.js";
import { TransportError } from "../../transport/transport.js";
import { page, parse, teasIn, walled, WALLS } from "./walls.helper.js";

test("a closed sign is known though the last page's name is part of its host's", async () => {
  const world = walled(WALLS["a redirect to a closed sign"][0], { after: 9, forMs: 60_000 });
  const spider = { startUrls: pagesOf("a9.com", 10), concurrentRequests: 1, parse };
  const { items } = await simulate(spider, world);
  expect(items.map(({ h1 }) => h1).at(-1)).toBe("Tea /9");
});

test.each(Object.entries(WALLS))(
  "%s is waited out, whenever it begins and however long",
  async (_name, [wall, mostJunk]) => {
    const spells = fc.record({
      after: fc.integer({ min: 1, max: 197 }),
      forMs: fc.integer({ min: 2000, max: 1_800_000 }),
      concurrentRequests: fc.constantFrom(1, 4, 16),
    });
    const property = fc.asyncProperty(spells, async ({ concurrentRequests, ...spell }) => {
      const world = walled(wall, spell);
      const result = await simulate(
        { startUrls: pagesOf("a.com", 200), concurrentRequests, parse },
        world,
      );
      expect([result.reason, result.stats.failedRequestsCount]).toEqual(["finished", 0]);
      expect(teasIn(result)).toBe(200);
      expect(result.items.length).toBeLessThanOrEqual(200 + mostJunk);
      // What was in flight, a test, and a probe a minute after the first few.
      expect(world.into).toBeLessThanOrEqual(2 * concurrentRequests + 14 + spell.forMs / 60_000);
    });
    await fc.assert(property, { seed: 1, numRuns: Number(process.env.SEEDS ?? 12) });
  },
);

test.each(Object.entries(WALLS).filter(([, [, mostJunk]]) => mostJunk === 0))(
  "%s does not take the last page",
  async (_name, [wall]) => {
    const world = walled(wall, { after: 19, forMs: 60_000 });
    const result = await simulate({ startUrls: pagesOf("a.com", 20), parse }, world);
    expect([teasIn(result), result.items.length]).toEqual([20, 20]);
  },
);

test.each([1, 16])("one page for the last three URLs is found, with %i in flight", async (n) => {
  const world = walled(WALLS["one page for every URL"][0], { after: 17, forMs: 600_000 });
  const spider = { startUrls: pagesOf("a.com", 20), concurrentRequests: n, parse };
  expect(teasIn(await simulate(spider, world))).toBe(20);
});

test("one page for a list's next page and the teas before it is waited for like any wall", async () => {
  const list = ({ path }) =>
    page(
      path,
      path === "/1"
        ? "<a href=/a></a><a href=/b></a><a href=/c></a><a class=next href=/2></a>"
        : "",
    );
  function* tea(response) {
    const h1 = response.css("h1").text();
    if (h1.startsWith("Tea")) yield { h1 };
  }
  function* parseList(response) {
    yield* tea(response);
    yield* response.followAll("a:not(.next)", { callback: tea });
    yield* response.followAll("a.next");
  }
  const world = walled(WALLS["one page for every URL"][0], { after: 3, forMs: 900_000 }, list);
  const spider = { startUrls: ["http://a.com/1"], concurrentRequests: 1, parse: parseList };
  expect(teasIn(await simulate(spider, world))).toBe(5);
});

test.each([1, 2, 20])(
  "a wall of redirects stalls the run though each probe waits for a delay, with %i pages left",
  async (left) => {
    const world = walled(WALLS["a redirect to a closed sign"][0], { after: 5, forMs: Infinity });
    const limits = { downloadDelay: 1, maxWait: 30, maxTime: "1h" };
    const result = await simulate(
      { startUrls: pagesOf("a.com", 5 + left), ...limits, parse },
      world,
    );
    expect([result.reason, result.stats.pendingRequestsCount]).toEqual(["stalled", left]);
    expect(result.tookMs).toBeLessThan(60_000);
  },
);

describe.each([0, 1, 5])("a list with %i teas on each page", (count) => {
  const list = ({ path }) => {
    const number = Number(path.slice(1));
    const teas = Array.from({ length: count }, (_, n) => `<a class=tea href=/${number}-${n}></a>`);
    const next = number < 8 ? `<a class=next href=/${number + 1}></a>` : "";
    return page(path, path.includes("-") ? "" : teas.join("") + next);
  };
  function* tea(response) {
    const h1 = response.css("h1").text();
    if (h1.startsWith("Tea")) yield { h1 };
  }
  function* parseList(response) {
    yield* tea(response);
    yield* response.followAll("a.tea", { callback: tea });
    yield* response.followAll("a.next");
  }
  const fields = { startUrls: ["http://a.com/1"], parse: parseList };
  const size = 8 * (count + 1);

  test.each(Object.entries(WALLS))("is not cut short by %s", async (_name, [wall]) => {
    for (let after = 1; after <= 2 * (count + 1); after++) {
      const result = await simulate(fields, walled(wall, { after, forMs: 30_000 }, list));
      expect([after, teasIn(result), result.items.length]).toEqual([after, size, size]);
    }
  });

  test("costs no test when all is well", async () => {
    expect((await simulate(fields, { reply: list })).paths).toHaveLength(size);
  });
});

test("a list outlasts a small page that its callback takes for a real one", async () => {
  const list = ({ path }, number = Number(path.slice(1))) =>
    page(path, "<p>".repeat(1000) + (number < 9 ? `<a href=/${number + 1}></a>` : ""));
  const world = walled(() => ({ body: "<h1>Fermé</h1>" }), { after: 4, forMs: 30_000 }, list);
  const result = await simulate({ startUrls: ["http://a.com/1"], parse }, world);
  expect([teasIn(result), result.items.length]).toEqual([9, 10]);
});

test("a list whose place the server keeps ends all the same, a few minutes late", async () => {
  let place = 0;
  const reply = () => (++place > 3 ? { status: 404 } : page(place, `<a href=/${place + 1}></a>`));
  const result = await simulate({ startUrls: ["http://a.com/1"], parse }, { reply });
  expect([result.reason, teasIn(result), result.tookMs < 310_000]).toEqual(["finished", 3, true]);
});

test("a login whose form redirects from then on is no wall", async () => {
  const reply = ({ path, headers }) => {
    if (path === "/home") return page(path);
    if (path === "/" && !headers.cookie) return page(path, "<a href=/enter></a>");
    return { status: 302, headers: { location: "/home", "set-cookie": "user=ann" } };
  };
  const { paths } = await simulate({ startUrls: ["http://a.com/"], parse }, { reply });
  expect(paths).toEqual(["/", "/enter", "/home"]);
});

test("a redirect that renews the session and leads back is no wall", async () => {
  let [session, asked] = [1, 0];
  const reply = ({ path, headers }) => {
    const back = /^\/login\?next=(.*)/.exec(path)?.[1];
    if (back) return { status: 302, headers: { location: back, "set-cookie": `id=${session}` } };
    if (++asked === 40) session++;
    const isKnown = session === 1 || headers.cookie === `id=${session}`;
    return isKnown ? page(path) : { ...redirectTo(`/login?next=${path}`), latencyMs: 50 };
  };
  const result = await simulate({ startUrls: pagesOf("a.com", 100), parse }, { reply });
  expect([teasIn(result), result.items.length, result.tookMs < 5000]).toEqual([100, 100, true]);
});

test("a wall of redirects takes no page from a site that has real ones too", async () => {
  const usual = ({ path }) => (/^\/[1-8]$/.test(path) ? redirectTo("/0") : page(path));
  const world = walled(() => redirectTo("/closed"), { after: 30, forMs: 20_000 }, usual);
  const fields = { startUrls: pagesOf("a.com", 60), concurrentRequests: 1, parse };
  expect(teasIn(await simulate(fields, world))).toBe(52);
});

test("an outage does not take the last page, at whichever moment it ends", async () => {
  for (let forMs = 100; forMs < 20_000; forMs += 100) {
    const world = walled(() => ({ status: 502 }), { after: 2, forMs });
    const result = await simulate({ startUrls: pagesOf("a.com", 3), parse }, world);
    expect([forMs, teasIn(result)]).toEqual([forMs, 3]);
  }
});

describe("a start page that says that the site is closed", () => {
  const body = '<title>Just a moment...</title><a href="http://help.com/">Why?</a>';
  const fields = { startUrls: ["http://a.com/"], allowedDomains: ["a.com"] };
  const crawl = (parse) => simulate({ ...fields, parse }, { reply: () => ({ body }) });

  test("is lost if it gives nothing, and the log says why", async () => {
    const { stats, missed, logs } = await crawl((response) => response.followAll("a"));
    expect([stats.lostRequestsCount, missed[0].name]).toEqual([1, "maxLost"]);
    expect(logs.find(({ kind }) => kind === "blocked")).toMatchObject({ url: "http://a.com/" });
  });

  test("fails the run if no other page came, whatever loss is accepted", async () => {
    const parse = (response) => response.followAll("a");
    const reply = ({ host }) => (host === "b.com" ? page("/0") : { body });
    const failureOf = async (...startUrls) =>
      (
        await simulate(
          { parse, startUrls, allowedDomains: ["a.com", "b.com"], expect: { maxLost: 1 } },
          { reply },
        )
      ).failure;
    expect(await failureOf("http://a.com/")).toContain("The site is shut");
    expect(await failureOf("http://a.com/", "http://b.com/")).toBeUndefined();
  });

  test("is real if it gives an item", async () => {
    const { stats, missed } = await crawl(() => ({ isUp: false }));
    expect([stats.lostRequestsCount, missed]).toEqual([0, []]);
  });
});

describe("a start page that redirects to a login", () => {
  const reply = ({ path, method }) => {
    if (method === "POST") return page("/inside");
    return path === "/" ? redirectTo("/login") : { body: "<form method=post></form>" };
  };
  const crawl = (parse) => simulate({ startUrls: ["http://a.com/"], parse }, { reply });

  test("fails the run if it gives nothing, and the log says why", async () => {
    const { failure, logs } = await crawl(() => {});
    expect(failure).toContain("login");
    expect(logs.find(({ kind }) => kind === "blocked").msg).toContain("password may be wrong");
  });

  test("is only warned of in a list, which may well name an account's page", async () => {
    const startUrls = ["http://a.com/tea", "http://a.com/"];
    const { failure, missed, logs } = await simulate({ startUrls, parse() {} }, { reply });
    expect([failure, missed]).toEqual([undefined, []]);
    expect(logs.find(({ kind }) => kind === "blocked").msg).toContain("password may be wrong");
  });

  test("is real if the spider logs in there", async () => {
    const result = await crawl((page) => (page.css("form").length ? page.submit("form") : {}));
    expect([result.failure, result.missed, result.items]).toEqual([undefined, [], [{}]]);
  });
});

describe("a wall with one answer for the API and another for the pages", () => {
  async function product(response) {
    if (response.url.includes("/login") || !response.css("h1").text().startsWith("Tea")) return;
    await this.fetch(response.url.replace(".com/", ".com/api/"));
    return { h1: response.css("h1").text() };
  }

  test.each([
    [401, redirectTo("/login")],
    [403, { body: "<h1>Verify you are human</h1>" }],
    [503, redirectTo("/closed")],
  ])("costs no item, wherever it begins: %i", async (status, toPages) => {
    for (const concurrentRequests of [1, 3, 8]) {
      for (let after = 20; after < 28; after++) {
        const wall = ({ path }) => (path.startsWith("/api") ? { status } : toPages);
        const fields = { startUrls: pagesOf("a.com", 30), parse: product, concurrentRequests };
        const result = await simulate(fields, walled(wall, { after, forMs: 120_000 }));
        const seen = [result.reason, teasIn(result), result.stats.lostRequestsCount];
        expect(seen, `${concurrentRequests} at once, after ${after}`).toEqual(["finished", 30, 0]);
      }
    }
  });
});

test.each([{ status: 403 }, redirectTo("/login")])(
  "a test page that has just been withdrawn (%j) does not wall off its site",
  async (withdrawn) => {
    let isSold = false;
    const reply = ({ path }) => {
      if (path === "/login") return { body: "<h1>Log in</h1>" };
      isSold ||= path.startsWith("/wish");
      if (path.startsWith("/wish")) return redirectTo("/login");
      return isSold && path === "/9" ? withdrawn : page(path);
    };
    const wishes = pagesOf("a.com/wish", 10);
    const fields = {
      startUrls: [...pagesOf("a.com", 10), ...wishes],
      parse,
      concurrentRequests: 1,
    };
    const result = await simulate(fields, { reply });
    expect([result.reason, teasIn(result), result.missed]).toEqual(["finished", 10, []]);
    expect(result.tookMs).toBeLessThan(30_000);
  },
);

test("a forbidden page is no wall on a site whose every page speaks of maintenance", async () => {
  const reply = ({ path }) => (path === "/9" ? { status: 403 } : page(`${path} maintenance`));
  const result = await simulate({ startUrls: pagesOf("a.com", 10), parse }, { reply });
  expect([result.reason, teasIn(result), result.stats.failures]).toEqual([
    "finished",
    9,
    { status: 1 },
  ]);
});

test("real pages that speak of maintenance arrive once each, for a few tests", async () => {
  const reply = ({ path }) => page(path === "/0" ? path : `${path}: pot maintenance`);
  const result = await simulate({ startUrls: pagesOf("a.com", 100), parse }, { reply });
  expect([teasIn(result), result.items.length]).toEqual([100, 100]);
  expect(result.paths.length).toBeLessThanOrEqual(106);
});

test.each([
  ["502", { status: 502 }, 20_000],
  ["403", { status: 403 }, 600_000],
  ["a spent quota", { status: 429 }, 900_000],
  ["404", { status: 404 }, 240_000],
  ["a redirect to the home page", redirectTo("/"), 240_000],
  ["a redirect to a closed sign", redirectTo("/closed"), 1_800_000],
  ["a maintenance notice", { body: "<title>Back soon</title>" }, 1_800_000],
])("a next-page chain outlasts %s", async (_name, answer, forMs) => {
  const next = ({ path }) =>
    page(path, Number(path.slice(1)) < 30 ? `<a href="/${Number(path.slice(1)) + 1}"></a>` : "");
  const world = walled(() => answer, { after: 9, forMs }, next);
  expect(teasIn(await simulate({ startUrls: ["http://a.com/1"], parse }, world))).toBe(30);
});

test("a wall that never lifts stalls the run, says what the site answers, and fails nothing", async () => {
  const world = walled(() => ({ status: 403 }), { after: 20, forMs: Infinity });
  const { reason, stats, error, logs } = await simulate(
    { startUrls: pagesOf("a.com", 100), parse },
    world,
  );
  expect([reason, stats.failedRequestsCount, stats.pendingRequestsCount]).toEqual([
    "stalled",
    0,
    80,
  ]);
  expect(error.message).toContain(
    "http://a.com gives no real answers. It answers with status 403.",
  );
  expect(logs.filter(({ msg }) => msg.includes("status 403")).length).toBeLessThanOrEqual(2);
});

test("a test page that is forbidden the second time does not hide the other pages", async () => {
  const seen = new Set();
  const reply = ({ path }) => {
    const isForbidden = seen.has(path) || ["/5", "/6", "/7", "/8"].includes(path);
    seen.add(path);
    return isForbidden ? { status: 403 } : page(path);
  };
  const result = await simulate(
    { startUrls: pagesOf("a.com", 30), concurrentRequests: 1, parse },
    { reply },
  );
  expect(teasIn(result)).toBe(26);
});

test("the first redirect of a wall waits for the next answer, however slow", async () => {
  const world = walled(() => ({ ...redirectTo("/closed"), latencyMs: 3000 }), {
    after: 5,
    forMs: 60_000,
  });
  expect(
    teasIn(
      await simulate({ startUrls: pagesOf("a.com", 20), concurrentRequests: 1, parse }, world),
    ),
  ).toBe(20);
});

describe("what a middleware fetches", () => {
  const fetchingFirst = (fields) => {
    let fetchToken;
    function onStart() {
      fetchToken = () => this.fetch("http://a.com/token");
    }
    const middleware = [(request, next) => fetchToken().then(() => next(request))];
    return { startUrls: pagesOf("a.com", 30), parse, onStart, middleware, ...fields };
  };

  test.each([502, 403])("can meet a wall of %i at any concurrency", async (status) => {
    for (const concurrentRequests of [1, 4, 16]) {
      const world = walled(() => ({ status }), { after: 40, forMs: 60_000 });
      const result = await simulate(fetchingFirst({ concurrentRequests }), world);
      expect([result.reason, teasIn(result)]).toEqual(["finished", 30]);
    }
  });
});

test.each([
  [{}, false],
  [{ retry: true }, true],
])(
  "a POST %j that is redirected to a login is sent again (%s), or fails",
  async (options, isResent) => {
    const world = walled(() => redirectTo("/closed"), { after: 5, forMs: 20_000 });
    const posts = pagesOf("a.com", 20).map(
      (url) => new Request(url, { method: "POST", ...options }),
    );
    const startRequests = () => ["http://a.com/home", ...posts];
    const result = await simulate({ startRequests, concurrentRequests: 2, parse }, world);
    expect(result.items).toHaveLength(teasIn(result));
    expect([teasIn(result) + result.stats.lostRequestsCount, teasIn(result) === 21]).toEqual([
      21,
      isResent,
    ]);
  },
);

describe("pages that are really broken", () => {
  test.each([
    [404, 1],
    [403, 1],
    [500, 5],
  ])("with status %i cost their own attempts, and a few tests", async (status, attempts) => {
    const isBroken = (path) => Number(path.slice(1)) >= 20 && Number(path.slice(1)) < 70;
    const reply = ({ path }) => (isBroken(path) ? { status, latencyMs: 50 } : page(path));
    const result = await simulate({ startUrls: pagesOf("a.com", 100), parse }, { reply });
    expect([teasIn(result), result.stats.failedRequestsCount]).toEqual([50, 50]);
    expect(result.paths.filter(isBroken)).toHaveLength(50 * attempts);
    expect(result.stats.requestsCount - 50 * attempts - 50).toBeLessThanOrEqual(10);
  });

  test("need no test when a later request succeeds", async () => {
    const reply = ({ path }) => (path.endsWith("5") ? { status: 403 } : page(path));
    const fields = { startUrls: pagesOf("a.com", 100), downloadDelay: 5, parse };
    expect((await simulate(fields, { reply })).stats).toMatchObject({
      requestsCount: 100,
      failedRequestsCount: 10,
    });
  });
});

test.each([
  ["one with dontFilter", { dontFilter: true }],
  ["a POST", { method: "POST" }],
])("%s is never asked for again as a test", async (_what, options) => {
  const startRequests = () => [new Request("http://a.com/next", options)];
  const links = pagesOf("a.com", 9).map((url) => `<a href="${url}"></a>`);
  const reply = ({ path }) => (path === "/next" ? page(path, links.join("")) : { status: 403 });
  const { paths, stats } = await simulate({ startRequests, parse }, { reply });
  expect([paths.length, stats.failedRequestsCount]).toEqual([10, 9]);
});

test.each([
  ["in handleStatuses", { handleStatuses: [403] }, 403],
  ["a 401 with an errback", { errback() {} }, 401],
])("a status that is %s is never suspect", async (_what, options, status) => {
  const startRequests = () => pagesOf("a.com", 30).map((url) => new Request(url, options));
  const world = walled(() => ({ status }), { after: 5, forMs: Infinity });
  const { reason, paths } = await simulate({ startRequests, parse: () => [] }, world);
  expect([reason, paths.length]).toEqual(["finished", 30]);
});

test("a site that is restarting as the crawl begins is waited for", async () => {
  const world = walled(() => ({ status: 502 }), { after: 0, forMs: 15_000 });
  expect(teasIn(await simulate({ startUrls: pagesOf("a.com", 500), parse }, world))).toBe(500);
});

describe("a fault on our side", () => {
  const sites = Array.from({ length: 100 }, (_, n) => `http://site${n}.com/`);
  const away = (kind, isAway) => {
    const clock = new VirtualClock();
    const zeroMs = clock.now();
    const fault = () => new TransportError(kind, "later", "It cannot be reached.");
    const reply = (request) =>
      isAway(clock.now() - zeroMs, request) ? { error: fault() } : page(request.host);
    return { clock, reply };
  };

  test.each([
    ["proxy", { proxy: "http://127.0.0.1:1" }],
    ["timeout", {}],
    ["dns", {}],
  ])("(%s) holds the requests that depend on it, however long", async (kind, fields) => {
    const world = away(kind, (ms) => ms > 100 && ms < 600_000);
    const result = await simulate(
      { startUrls: sites, concurrentRequests: 4, parse, ...fields },
      world,
    );
    expect([teasIn(result), result.stats.failedRequestsCount]).toEqual([100, 0]);
  });

  test("is not taken for the cause of one dead host", async () => {
    const world = away("timeout", (_ms, { host }) => host === "site99.com");
    const { reason, stats, tookMs } = await simulate({ startUrls: sites, parse }, world);
    expect([reason, stats.failedRequestsCount, tookMs < 30_000]).toEqual(["finished", 1, true]);
  });

  test("in a proxy that has never worked fails its requests in seconds", async () => {
    const fields = {
      startUrls: pagesOf("a.com", 500),
      proxy: "http://127.0.0.1:1",
      downloadDelay: 1,
    };
    const { stats, tookMs } = await simulate(
      fields,
      away("proxy", () => true),
    );
    expect([stats.failures, tookMs < 15_000]).toEqual([{ proxy: 500 }, true]);
  });
});
