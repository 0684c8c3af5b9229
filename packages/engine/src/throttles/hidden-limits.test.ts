import { peakInFlight, VirtualClock } from "crawl-testkit";
import { describe, expect, test } from "vitest";
import { pagesOf, simulate } from "../crawl/simulate.helper.js";
import { CalmDownError } from "../transport/transport.js";
import { crawlGeneratedSite } from "./hidden-limits.helper.js";
import {
  crawlPages,
  leakyBucket,
  onHundredSeeds,
  percentile,
  seeded,
  SEEDS,
  sendPages,
  START_MS,
} from "./simulation.helper.js";

test("of 100 generated limiters none costs a page, and nine in ten refuse ten times at most", async () => {
  const runs = await onHundredSeeds(crawlGeneratedSite);
  const refusals = runs.map((run) => run.refusals);
  const shares = runs.map((run) => run.share);
  expect(runs.filter(({ lost }) => lost > 0)).toEqual([]);
  expect(percentile(refusals, 90)).toBeLessThanOrEqual(10);
  expect(percentile(shares, 50)).toBeGreaterThan(0.6);
  expect(percentile(shares, 1)).toBeGreaterThan(0.25);
});

test("a 429 for one request in 100, at random, leaves over 0.09 of the best pace on 100 seeds", async () => {
  const shares = await onHundredSeeds(async (seed) => {
    const random = seeded(seed);
    const server = () => ({ status: random() < 0.01 ? 429 : 200, takesMs: 100 });
    return (await sendPages(server, { pages: 3000 })).perSecond / 160;
  });
  expect(percentile(shares, 1)).toBeGreaterThan(0.09);
});

describe("the gentle start", () => {
  const server = () => ({ takesMs: 200 });

  test("begins at ten a second, keeps to four in flight for 300 pages, and ends", async () => {
    const { visits } = await sendPages(server, { pages: 600 });
    expect(visits[10].startMs - visits[0].startMs).toBeGreaterThan(900);
    expect(peakInFlight(visits.slice(0, 300))).toBe(4);
    expect(peakInFlight(visits)).toBe(16);
  });

  test.each([
    { concurrentRequestsPerDomain: 16 },
    { rateLimitPerDomain: { requests: 1000, per: 1 } },
    { autoThrottle: false },
  ])("is skipped, given %j", async (settings) => {
    expect(peakInFlight((await sendPages(server, { pages: 50, settings })).visits)).toBe(16);
  });

  test.each([
    ["begins again the next day, for a site that has refused", 429, 86_400_000, 4],
    ["does not after a brief rest", 429, 60_000, 16],
    ["nor for a site that never has", 200, 86_400_000, 16],
  ])("%s", async (_name, status, restMs, peak) => {
    let asked = 0;
    const settings = { slowdown: { factor: 1 } };
    const onceRefusing = () => ({ takesMs: 200, status: ++asked === 400 ? status : 200 });
    const before = await sendPages(onceRefusing, { pages: 600, settings });
    const resumes = { saved: before.stack.save(), afterMs: before.elapsedMs + restMs };
    const { visits } = await sendPages(server, { pages: 100, settings, resumes });
    expect(peakInFlight(visits)).toBe(peak);
  });

  test("never holds back a request that goes alone", async () => {
    const { elapsedMs } = await sendPages(() => ({}), { pages: 100 });
    expect(elapsedMs).toBeLessThanOrEqual(100);
  });
});

test.each([
  [3, { status: 429 }],
  [20, { status: 503, headers: { "retry-after": "15" } }],
])("one refusal at request %d halves the budget, and no more", async (at, refusal) => {
  let asked = 0;
  const server = () => ({ takesMs: 100, ...(++asked === at && refusal) });
  const { visits } = await crawlPages(server, 400, { concurrentRequestsPerDomain: 8 });
  expect(100_000 / (visits.at(-1).startMs - visits.at(-101).startMs)).toBeCloseTo(40, -1);
});

test.each([500, 502])("a run of pages that always answer %d slows nothing", async (status) => {
  const server = (_nowMs, page) => ({ status: page >= 20 && page < 70 ? status : 200 });
  const { notices, lost } = await crawlPages(server, 100);
  expect(lost).toBe(50);
  expect(notices).toEqual([]);
});

test.each([
  ["MediaWiki's lag", { headers: { "retry-after": "5", "x-database-lag": "7" } }, 5000],
  ["ENHANCE_YOUR_CALM", { error: new CalmDownError("resend") }, 1000],
])("%s pauses the site, and its page is fetched again", async (_name, refusal, pauseMs) => {
  const replies = [{}, refusal];
  const { paths, visits, stats } = await simulate(
    { startUrls: pagesOf("a.test", 3), concurrentRequests: 1 },
    { reply: () => replies.shift() },
  );
  expect(paths.toSorted()).toEqual(["/0", "/1", "/1", "/2"]);
  expect(visits[2].startMs - visits[1].endMs).toBeGreaterThanOrEqual(pauseMs);
  expect(stats.domains["a.test"].refusals).toBe(1);
});

describe("thirty domains on one address", () => {
  async function crawl(limited: number, perSecond: number) {
    const clock = new VirtualClock();
    const zeroMs = clock.now();
    const limiter = leakyBucket(perSecond, perSecond);
    const isLimited = ({ host }) => parseInt(host.slice(4)) < limited;
    const refusal = { status: 429, headers: { "retry-after": "2" } };
    const reply = (visit) => ({
      address: "192.0.2.1",
      latencyMs: 20,
      ...(isLimited(visit) && !limiter(START_MS + clock.now() - zeroMs).isAllowed && refusal),
    });
    const startUrls = Array.from({ length: 30 }, (_, n) => pagesOf(`shop${n}.test`, 20)).flat();
    const run = await simulate({ startUrls, autoThrottle: true }, { clock, reply });
    expect(run.stats.pagesCount).toBe(600);
    return { ...run, free: run.visits.filter((visit) => !isLimited(visit)) };
  }

  test("are slowed together if they share a limit", async () => {
    const { visits, tookMs } = await crawl(30, 20);
    expect(visits.length - 600).toBeLessThan(50);
    expect(tookMs).toBeLessThan(80_000);
  });

  test.each(SEEDS)("keep a fair pace if they are refused one by one (seed %d)", async (seed) => {
    const clock = new VirtualClock();
    const zeroMs = clock.now();
    const [limiter, random] = [leakyBucket(20, 20), seeded(seed)];
    const reply = () => ({
      address: "192.0.2.1",
      latencyMs: 20 + 1000 * random() ** 2,
      status: limiter(START_MS + clock.now() - zeroMs).isAllowed ? 200 : 429,
    });
    const startUrls = Array.from({ length: 30 }, (_, n) => pagesOf(`shop${n}.test`, 20)).flat();
    const { stats, tookMs } = await simulate({ startUrls, autoThrottle: true }, { clock, reply });
    expect(stats.pagesCount).toBe(600);
    expect(tookMs).toBeLessThan(80_000);
  });

  test("stay free while three of them share one", async () => {
    expect((await crawl(3, 5)).free.at(-1).endMs).toBeLessThan(2000);
  });
});
