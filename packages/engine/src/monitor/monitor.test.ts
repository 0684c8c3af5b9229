import { expect, test } from "vitest";
import { openCrawl } from "../crawl/open-crawl.js";
import { pagesOf, refusedConnection, simulation, spiderWith } from "../crawl/simulate.helper.js";
import { Monitor } from "./monitor.js";

/** Runs a crawl on a virtual clock, and gives a snapshot for each second of it. */
async function watch(fields, world = {}) {
  const { clock, extras } = simulation(world);
  const own = typeof fields === "function" ? fields(clock) : fields;
  const spider = spiderWith({ obeyRobots: false, autoThrottle: false, ...own });
  const crawl = await openCrawl(spider, {}, extras);
  const monitor = new Monitor(crawl.context);
  const at = [monitor.snapshot()];
  const look = () => {
    at.push(monitor.snapshot());
    clock.setTimer(look, 1000);
  };
  clock.setTimer(look, 1000);
  const { stats } = await clock.run(crawl.run());
  return { at, tookMs: 1000 * stats.elapsedSeconds };
}

const heldBy = ({ busiest }) =>
  Object.fromEntries(busiest.map(({ name, heldBy }) => [name, heldBy?.name]));

test("each domain is shown with its backlog, its pace and what holds it", async () => {
  const { at } = await watch(
    {
      startUrls: ["paced", "asked", "slow"].flatMap((name, n) =>
        pagesOf(`${name}.test`, 60 - 20 * n),
      ),
      domains: { "paced.test": { downloadDelay: 0.45 }, "slow.test": { concurrentRequests: 1 } },
      maxTime: 20,
    },
    {
      reply: ({ host }) =>
        ({
          "asked.test": { status: 429, headers: { "retry-after": "25" } },
          "slow.test": { latencyMs: 3000 },
        })[host],
    },
  );
  expect(heldBy(at[13])).toEqual({
    "paced.test": "downloadDelay",
    "asked.test": "Retry-After",
    "slow.test": "concurrentRequestsPerDomain",
  });
  const [asked, paced] = at[13].busiest;
  expect(asked.heldBy.leftMs / 1000).toBeCloseTo(12, 0);
  expect(paced).toMatchObject({ backlog: 31, delayMs: 450 });
  expect(paced.requestsPerSecond).toBeCloseTo(1 / 0.45, 0);
  expect(at[13]).toMatchObject({ activeDomains: 3, inFlight: 1, pages: 33, stalls: [] });
});

test("a crawl-wide limit, an outage and slow callbacks are each named", async () => {
  const startUrls = pagesOf("a.test", 100);
  const quota = await watch({ startUrls, rateLimit: { requests: 50, per: "1m" } });
  expect(quota.at[20].busiest[0].heldBy).toEqual({
    name: "rateLimit",
    leftMs: expect.closeTo(40_000, -3),
  });

  const down = await watch({ startUrls }, { connect: refusedConnection });
  expect(heldBy(down.at[2])).toEqual({ "a.test": "outage" });

  const busy = await watch((clock) => ({ startUrls, parse: () => clock.sleep(5000) }));
  expect(heldBy(busy.at[2])).toEqual({ "a.test": "backpressure" });
});

test.each([
  ["the slowest domain's delay", { domains: { "a.test": { downloadDelay: 1 } } }],
  ["the sites' latency", { concurrentRequests: 1 }],
  ["a quota", { rateLimit: { requests: 3, per: 1 } }],
  [
    "a delay, under a quota that it never meets",
    { downloadDelay: 1, rateLimit: { requests: 500, per: "1d" } },
  ],
  ["maxPages", { downloadDelay: 1, maxPages: 100 }],
  ["maxPagesPerDomain", { downloadDelay: 1, maxPagesPerDomain: 50 }],
  ["maxTime", { downloadDelay: 10, maxTime: 60 }],
])("the time left follows %s", async (_, fields) => {
  const startUrls = [...pagesOf("a.test", 100), ...pagesOf("b.test", 100)];
  const { at, tookMs } = await watch(
    { startUrls, ...fields },
    { reply: () => ({ latencyMs: 300 }) },
  );
  const ratio = at[20].leftMs / (tookMs - 20_000);
  expect(ratio).toBeGreaterThan(0.85);
  expect(ratio).toBeLessThan(1.15);
});

test("a stall has its URL and its stage, and waiting for a limit is none", async () => {
  const { at } = await watch(
    (clock) => ({
      startUrls: ["http://callback.test/?token=abc", "http://wire.test/", "http://patient.test/"],
      downloadDelay: 25,
      async parse({ url }) {
        if (url.includes("callback")) await clock.sleep(20_000);
        if (url.includes("patient")) await this.fetch(`${url}more`);
      },
    }),
    { reply: ({ host }) => ({ latencyMs: host === "wire.test" ? 20_000 : 10 }) },
  );
  expect(at[9].stalls).toEqual([]);
  expect(at[15].stalls).toEqual([
    { url: "http://wire.test/", stage: "download", forMs: 15_000 },
    { url: "http://callback.test/?token=***", stage: "callback", forMs: 14_990 },
  ]);
});

test("an answer that waits for another is no stall, and a stall's URL shows no key", async () => {
  const key = "hush1234567890abc";
  const replies = { "/bad": { status: 400, latencyMs: 100 }, [`/${key}`]: { latencyMs: 20_000 } };
  const { at } = await watch(
    {
      startUrls: ["", "bad", key].map((path) => `http://a.test/${path}`),
      headers: { "x-key": key },
    },
    { reply: ({ path }) => replies[path] },
  );
  expect(at[15].stalls.map(({ url }) => url)).toEqual(["http://a.test/***"]);
});
