import { VirtualClock } from "crawl-testkit";
import { describe, expect, test } from "vitest";
import {
  brokenConnection,
  pagesOf,
  refusedConnection,
  simulate,
} from "../../crawl/simulate.helper.js";

/** A world in which a.com fails in this way from `fromMs` until `untilMs`. */
function outage(failure, fromMs, untilMs) {
  const clock = new VirtualClock();
  const zeroMs = clock.now();
  const isDown = (host) =>
    host === "a.com" && clock.now() >= zeroMs + fromMs && clock.now() < zeroMs + untilMs;
  if (failure === "refused")
    return { clock, connect: (host) => (isDown(host) ? refusedConnection() : 0) };
  return { clock, reply: ({ host }) => (isDown(host) ? failure : undefined) };
}

test.each(["refused", { status: 502 }, { error: brokenConnection() }])(
  "a host that is down for half an hour (%o) is probed, and loses no page",
  async (failure) => {
    const fields = { startUrls: pagesOf("a.com", 200), downloadDelay: 0.1 };
    const { reason, stats, tookMs } = await simulate(fields, outage(failure, 1000, 1_800_000));
    expect(reason).toBe("finished");
    expect(stats).toMatchObject({ pagesCount: 200, failedRequestsCount: 0 });
    expect(stats.requestsCount).toBeLessThan(200 + 60);
    expect(tookMs).toBeLessThan(2_400_000);
  },
);

/** Two spiders that ask for the same URLs all at once, and give an item for each that they get. */
const WAYS = {
  "the queue": (urls) => ({ startUrls: urls }),
  "this.fetch": (urls) => ({
    startUrls: ["http://b.com/"],
    async parse() {
      const results = await Promise.allSettled(urls.map((url) => this.fetch(url)));
      return results.flatMap(({ value }) => (value ? { url: value.url } : []));
    },
  }),
};

describe.each(Object.entries(WAYS))("by %s", (_way, spiderFor) => {
  const crawl = (failure, [fromMs, untilMs], fields) =>
    simulate(
      { ...spiderFor(pagesOf("a.com", 100)), downloadDelay: 0.1, ...fields },
      outage(failure, fromMs, untilMs),
    );
  const sentBetween = ({ on }, fromMs, untilMs) =>
    on("a.com").filter(({ startMs }) => startMs >= fromMs && startMs < untilMs).length;

  test.each([{ status: 502 }, { error: brokenConnection() }])(
    "a minute's outage (%o) costs a dozen requests, and no page",
    async (failure) => {
      const result = await crawl(failure, [1000, 61_000]);
      expect([result.items.length, result.stats.failedRequestsCount]).toEqual([100, 0]);
      expect(sentBetween(result, 1000, 61_000)).toBeLessThanOrEqual(12);
    },
  );

  test("a host that stays down stalls the crawl after maxWait, and nothing fails", async () => {
    const { reason, stats, tookMs, error } = await crawl("refused", [1000, Infinity], {
      maxWait: "10m",
    });
    expect([reason, stats.failedRequestsCount]).toEqual(["stalled", 0]);
    expect(error.message).toContain("http://a.com is down");
    expect(tookMs / 60_000).toBeCloseTo(10, 0);
  });

  test.each([true, false])(
    "a host that has never answered fails after a minute (obeyRobots: %s)",
    async (obeyRobots) => {
      const { reason, stats, tookMs } = await crawl("refused", [0, Infinity], { obeyRobots });
      expect([reason, stats.failures]).toEqual(["finished", { refused: 100 }]);
      expect(tookMs).toBeLessThan(65_000);
    },
  );
});

test("a middleware can fetch from a host that is down while its own request is the probe", async () => {
  let fetchToken;
  const fields = {
    startUrls: pagesOf("a.com", 20),
    downloadDelay: 0.1,
    onStart() {
      fetchToken = () => this.fetch("http://a.com/token");
    },
    middleware: [(request, next) => fetchToken().then(() => next(request))],
  };
  const { reason, stats } = await simulate(fields, outage("refused", 1000, 61_000));
  expect([reason, stats.pagesCount]).toEqual(["finished", 20]);
});

test("a fetch in onClose gives up on a host that is down", async () => {
  let failure;
  async function onClose() {
    await this.fetch("http://a.com/bye").catch((error) => (failure = error));
  }
  const fields = { startUrls: ["http://a.com/"], downloadDelay: 5, onClose };
  const { reason } = await simulate(fields, outage("refused", 1000, Infinity));
  expect([reason, failure.kind]).toEqual(["finished", "refused"]);
});

test("it is waited for as long as other work remains, and then for maxWait", async () => {
  const fields = {
    startUrls: [...pagesOf("a.com", 50), ...pagesOf("b.com", 100)],
    downloadDelay: 60,
    maxWait: "10m",
  };
  const { reason, stats, tookMs, error } = await simulate(
    fields,
    outage("refused", 1000, Infinity),
  );
  expect(reason).toBe("stalled");
  expect(tookMs / 60_000).toBeCloseTo(99 + 10, 0);
  expect(stats).toMatchObject({
    pagesCount: 101,
    failedRequestsCount: 0,
    pendingRequestsCount: 49,
  });
  expect(error.message).toContain("http://a.com is down");
});

test("a dead subdomain does not hold up its siblings", async () => {
  const fields = {
    startUrls: [...pagesOf("a.com", 50), ...pagesOf("www.a.com", 50)],
    downloadDelay: 0.1,
    maxWait: "1m",
  };
  const { on } = await simulate(fields, outage("refused", 500, Infinity));
  expect(on("www.a.com")).toHaveLength(50);
  expect(on("www.a.com").at(-1).startMs).toBeLessThan(8000);
});

test.each([true, false])(
  "a host that has never answered fails after a minute (obeyRobots: %s)",
  async (obeyRobots) => {
    const fields = { startUrls: pagesOf("a.com", 500), downloadDelay: 1, obeyRobots };
    const { reason, stats, tookMs } = await simulate(fields, outage("refused", 0, Infinity));
    expect({ reason, failures: stats.failures }).toEqual({
      reason: "finished",
      failures: { refused: 500 },
    });
    expect(tookMs).toBeLessThan(65_000);
  },
);

test("one mistyped start URL fails within seconds", async () => {
  const { stats, tookMs } = await simulate(
    { startUrls: ["http://a.com/"] },
    outage("refused", 0, Infinity),
  );
  expect([stats.failures, tookMs < 15_000]).toEqual([{ refused: 1 }, true]);
});

test("a run of broken pages on a healthy host fails, and is not taken for an outage", async () => {
  const reply = ({ path }) => (Number(path.slice(1)) >= 20 ? { status: 500 } : undefined);
  const { reason, stats } = await simulate(
    { startUrls: pagesOf("a.com", 40), downloadDelay: 0.1 },
    { reply },
  );
  expect(reason).toBe("finished");
  expect(stats).toMatchObject({ pagesCount: 20, failedRequestsCount: 20 });
});

test("a pause that is known to outlast maxWait ends the crawl at once", async () => {
  const reply = () => ({ status: 429, headers: { "retry-after": "7200" } });
  const { reason, tookMs, stats, error } = await simulate(
    { startUrls: pagesOf("a.com", 3), concurrentRequests: 1 },
    { reply },
  );
  expect({ reason, pending: stats.pendingRequestsCount }).toEqual({
    reason: "stalled",
    pending: 3,
  });
  expect(tookMs).toBeLessThan(1000);
  expect(error.message).toContain("at http://a.com/0: It answers with status 429.");
});

test.each([
  ["is short", { maxWait: 5 }],
  ["is long, and so are the backoffs", { maxWait: 600, maxAttempts: 20 }],
  ["is long, and so is the delay", { maxWait: 600, downloadDelay: 120 }],
])("one request for a host that stays down stalls the crawl, if maxWait %s", async (_, fields) => {
  const spider = { startUrls: pagesOf("a.com", 2), downloadDelay: 0.1, maxTime: "3h", ...fields };
  const { reason, stats, tookMs, error } = await simulate(spider, outage("refused", 50, Infinity));
  expect([reason, stats.pendingRequestsCount]).toEqual(["stalled", 1]);
  expect(error.message).toContain("http://a.com is down");
  expect(tookMs / 1000).toBeLessThan(fields.maxWait + spider.downloadDelay + 1);
});

describe.each([
  { downloadDelay: 120 },
  { rateLimit: { requests: 1, per: 120 } },
  { rateLimitPerDomain: { requests: 10, per: "30m" } },
])("if %j keeps probes further apart than the wall does", (limit) => {
  /** After five pages, a.com answers with this status until `untilMs`. */
  function crawl(status, untilMs, startUrls) {
    const clock = new VirtualClock();
    const endMs = clock.now() + untilMs;
    let asked = 0;
    const reply = ({ host, path }) =>
      host === "a.com" && ++asked > 5 && clock.now() < endMs ? { status } : { body: path };
    return simulate({ startUrls, maxTime: "12h", ...limit }, { clock, reply });
  }

  test.each([403, 502])(
    "a lasting %d stalls the crawl at a probe after maxWait",
    async (status) => {
      const { reason, stats, tookMs, error } = await crawl(status, Infinity, pagesOf("a.com", 20));
      expect([reason, stats.pendingRequestsCount]).toEqual(["stalled", 15]);
      expect(error.message).toContain(`It answers with status ${status}.`);
      expect(tookMs / 60_000).toBeGreaterThan(60);
      expect(tookMs / 60_000).toBeLessThan(125);
    },
  );

  test("a wall that lifts in time costs nothing", async () => {
    const { reason, stats } = await crawl(403, 3_000_000, pagesOf("a.com", 20));
    expect([reason, stats.pagesCount]).toEqual(["finished", 20]);
  });

  test("another origin of the domain is crawled to its end first", async () => {
    const startUrls = [...pagesOf("a.com", 20), ...pagesOf("www.a.com", 60)];
    const { reason, stats } = await crawl(403, Infinity, startUrls);
    expect([reason, stats.pagesCount]).toEqual(["stalled", 65]);
  });
});
