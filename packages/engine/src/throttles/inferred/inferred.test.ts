import { peakInFlight, smallestGap } from "crawl-testkit";
import { describe, expect, test } from "vitest";
import {
  answerOf,
  crawlPages,
  fixedWindow,
  leakyBucket,
  logNormal,
  onHundredSeeds,
  percentile,
  seeded,
  SEEDS,
  sendPages,
  slidingLog,
  START_MS,
  throttlesOf,
  workerPool,
} from "../simulation.helper.js";

const meanLatency = (visits) =>
  visits.reduce((sum, { startMs, endMs }) => sum + endMs - startMs, 0) / visits.length;

/** Skips the gentle start. */
const DECLARED = { concurrentRequestsPerDomain: 16 };

async function timeOf(server, pages, autoThrottle) {
  return (await sendPages(server, { pages, settings: { ...DECLARED, autoThrottle } })).elapsedMs;
}

/** The time taken with AutoThrottle, over the time taken without. */
async function costOf(makeServer, pages = 1000) {
  return (await timeOf(makeServer(), pages, true)) / (await timeOf(makeServer(), pages, false));
}

describe("AutoThrottle", () => {
  test("starts with one request, and reaches the cap within a few responses", async () => {
    const settings = { concurrentRequestsPerDomain: 8 };
    const { visits } = await sendPages(() => ({ takesMs: 100 }), { pages: 100, settings });
    expect(visits[1].startMs).toBeGreaterThan(visits[0].endMs);
    expect(peakInFlight(visits.slice(0, 12))).toBe(8);
    expect(peakInFlight(visits)).toBe(8);
  });

  test("does not wait for a first request that hangs", async () => {
    const { visits } = await sendPages((_nowMs, page) => ({ takesMs: page ? 100 : 30_000 }), {
      pages: 50,
      settings: DECLARED,
    });
    expect(visits.at(-1).endMs - START_MS).toBeLessThan(7000);
  });

  const costWhenHealthy = (medianMs, spread, seed) =>
    costOf(() => {
      const takesMs = logNormal(medianMs, spread, seeded(seed));
      return () => ({ takesMs: takesMs() });
    });

  test.each(SEEDS)("costs a healthy site, near or far, under a tenth (seed %d)", async (seed) => {
    expect(await costWhenHealthy(2, 0.5, seed)).toBeLessThan(1.1);
    expect(await costWhenHealthy(800, 0.1, seed)).toBeLessThan(1.1);
  });

  test.each([
    ["noisy", 0.5],
    ["very noisy", 1],
  ])("costs a %s site under a tenth, on every one of 100 seeds", async (_name, spread) => {
    const costs = await onHundredSeeds((seed) => costWhenHealthy(200, spread, seed));
    expect(percentile(costs, 100)).toBeLessThan(1.1);
  });

  test.each([
    ["a cached front page", (page) => ({ takesMs: page < 3 ? 5 : 300 })],
    ["a section of slower pages", (page) => ({ takesMs: page > 300 && page < 700 ? 900 : 100 })],
    ["our own busy event loop", (page) => ({ takesMs: 2, ownLagMs: Math.min(page, 16) * 30 })],
  ])("is not fooled by %s", async (_name, reply) => {
    expect(await costOf(() => (_nowMs, page) => reply(page))).toBeLessThan(1.1);
    expect((await sendPages((_nowMs, page) => reply(page), { pages: 1000 })).notices).toEqual([]);
  });

  test("keeps its pace where latency goes by section, on every one of 100 seeds", async () => {
    const shares = await onHundredSeeds(async (seed) => {
      const random = seeded(seed);
      const draw = logNormal(120, 0.8, random);
      const latencies: number[] = [];
      while (latencies.length < 1200)
        latencies.push(...Array(Math.ceil(30 * random())).fill(Math.min(800, draw())));
      const { visits, elapsedMs } = await sendPages(
        (_nowMs, page) => ({ takesMs: latencies[page] }),
        {
          pages: 1200,
          settings: { concurrentRequestsPerDomain: 8 },
        },
      );
      return (meanLatency(visits) * visits.length) / 8 / elapsedMs;
    });
    expect(percentile(shares, 1)).toBeGreaterThan(0.8);
  });

  describe.each([1, 2, 3, 5])("with a server of %d workers", (workers) => {
    async function expectShortQueue(spread, travelMs, seed) {
      const serviceMs = 50 * Math.exp(spread ** 2 / 2);
      const server = workerPool(workers, logNormal(50, spread, seeded(seed)));
      const { visits, perSecond, notices } = await sendPages(server, {
        pages: 1500,
        settings: DECLARED,
        travelMs,
      });
      const busyShare = (perSecond * serviceMs) / 1000 / workers;
      expect(notices[0].message).toMatch(/grows with our load/);
      expect(meanLatency(visits.slice(200)) / serviceMs, `seed ${seed}`).toBeLessThan(1.6);
      expect(busyShare, `seed ${seed}`).toBeGreaterThan(0.75);
      expect(notices.length, `seed ${seed}`).toBeLessThan(4);
    }

    test("steady, it keeps the queue short and the workers busy", async () => {
      await expectShortQueue(0, undefined, 1);
    });

    test.each([
      ["noisy", 0.5, undefined],
      ["some way off", 0.2, () => 5],
    ])("%s, it does so on every one of 100 seeds", async (_name, spread, travelMs) => {
      await onHundredSeeds((seed) => expectShortQueue(spread, travelMs, seed));
    });
  });

  test("a queue that makes every other request wait is not taken for noise", async () => {
    const shares = await onHundredSeeds(async (seed) => {
      const random = seeded(seed);
      const { visits } = await sendPages(
        workerPool(2, () => 50),
        {
          pages: 400,
          settings: { concurrentRequestsPerDomain: 8 },
          travelMs: () => 2 * random(),
        },
      );
      return visits.filter((visit) => meanLatency([visit]) > 80).length / visits.length;
    });
    expect(Math.max(...shares)).toBeLessThan(0.3);
  });

  test("eases off a site that weakens, and returns when it recovers, across restarts", async () => {
    const weak = workerPool(2, () => 50);
    const server = (nowMs, page) =>
      page >= 300 && page < 800 ? weak(nowMs, page) : { takesMs: 50 };
    const { visits, notices } = await sendPages(server, {
      pages: 1200,
      restarts: true,
      settings: DECLARED,
    });
    expect(peakInFlight(visits.slice(500, 800))).toBeLessThanOrEqual(4);
    expect(peakInFlight(visits.slice(1100))).toBe(16);
    expect(notices.at(-1).message).toMatch(/back to full pace/);
  });

  test("adds a delay when one request at a time is too many, up to maxDelay", async () => {
    const tiring = () => {
      let strain = 0;
      let lastMs = START_MS;
      return (nowMs) => {
        strain = strain * Math.exp((lastMs - nowMs) / 2000) + 1;
        lastMs = nowMs;
        return { takesMs: 30 + 3 * strain ** 2 };
      };
    };
    const crawl = (autoThrottle) =>
      sendPages(tiring(), { pages: 400, settings: { autoThrottle, concurrentRequests: 1 } });
    const eased = await crawl(true);
    expect(meanLatency(eased.visits)).toBeLessThan(meanLatency((await crawl(false)).visits) * 0.6);
    expect(eased.stack.pace(START_MS + eased.elapsedMs).limit).toBe("autoThrottle");
    expect((await crawl({ maxDelay: 0.01 })).stack.pace(START_MS).delayMs).toBeLessThanOrEqual(10);
  });

  test("begins at startDelay, and never goes under downloadDelay", async () => {
    const settings = { autoThrottle: { startDelay: 4 }, downloadDelay: 0.2 };
    const { visits } = await sendPages(() => ({ takesMs: 20 }), { pages: 20, settings });
    expect(visits[1].startMs - visits[0].startMs).toBeGreaterThanOrEqual(2000);
    expect(smallestGap(visits)).toBeCloseTo(200, -1);
  });

  test("switched off, it leaves the declared values fixed", async () => {
    const { visits } = await sendPages(
      workerPool(1, () => 50),
      { pages: 200, settings: { autoThrottle: false } },
    );
    expect(peakInFlight(visits.slice(150))).toBeGreaterThanOrEqual(15);
  });
});

describe("targetConcurrency", () => {
  test("follows Scrapy's formula", () => {
    const autoThrottle = { targetConcurrency: 2, startDelay: 5, maxDelay: 10 };
    const { stack } = throttlesOf({ autoThrottle, downloadDelay: 1 });
    const delayAfter = (latencyMs, status = 200) => {
      stack.onAnswer(answerOf({ latencyMs, status }));
      return stack.pace(START_MS).delayMs;
    };
    expect(delayAfter(2000)).toBe(3000);
    expect(delayAfter(10, 404)).toBe(3000);
    expect(delayAfter(8000, 404)).toBe(4000);
    expect(delayAfter(60_000)).toBe(10_000);
    expect([0, 0, 0, 0].map((latencyMs) => delayAfter(latencyMs))).toEqual([
      5000, 2500, 1250, 1000,
    ]);
  });

  test("keeps that many requests in flight", async () => {
    const settings = { autoThrottle: { targetConcurrency: 4 } };
    const { perSecond, notices } = await sendPages(() => ({ takesMs: 400 }), {
      pages: 500,
      settings,
    });
    expect(perSecond).toBeCloseTo(10, 0);
    expect(notices).toHaveLength(1);
  });
});

describe("the mix of statuses", () => {
  const guarded = (limiter, refusal) => (nowMs) =>
    limiter(nowMs).isAllowed ? { takesMs: 20 } : refusal;

  test.each([
    ["a leaky bucket with no burst", () => leakyBucket(10, 1), 0.04],
    ["a leaky bucket", () => leakyBucket(10, 10), 0.04],
    ["a deep leaky bucket", () => leakyBucket(10, 100), 0.04],
    ["a fixed window", () => fixedWindow(30, 3000), 0.08],
    ["a sliding window", () => slidingLog(30, 3000), 0.08],
  ])("finds the rate of %s that answers a bare 503", async (_name, limiter, mostRefused) => {
    const { refused, lost, perSecond, notices } = await crawlPages(
      guarded(limiter(), { status: 503 }),
      3000,
    );
    expect(lost).toBe(0);
    expect(refused / 3000).toBeLessThan(mostRefused);
    expect(perSecond).toBeGreaterThan(6);
    expect(notices.length).toBeLessThan(12);
  });

  test.each([
    ["block pages", { blocked: true }],
    ["time-outs", { failure: "timeout", takesMs: 200 }],
  ])("slows down on %s", async (cause, refusal) => {
    const server = guarded(leakyBucket(10, 10), refusal);
    const { refused, notices } = await sendPages(server, { pages: 1000, restarts: true });
    expect(refused).toBeLessThan(80);
    expect(notices[0].message).toContain(`a rising share of ${cause}`);
  });

  test("slows down on 502s that come among good pages", async () => {
    const server = guarded(leakyBucket(30, 10), { status: 502, takesMs: 20 });
    const { refused, lost, notices } = await crawlPages(server, 1000);
    expect(lost).toBe(0);
    expect(refused).toBeLessThan(80);
    expect(notices[0].message).toContain("a rising share of status 502");
  });

  const flaky = (share, random) => () => ({ status: random() < share ? 503 : 200, takesMs: 100 });

  test.each([0.01, 0.05, 0.25])(
    "learns that a share of %d fails at any rate, on every one of 100 seeds",
    async (share) => {
      const costs = await onHundredSeeds((seed) => costOf(() => flaky(share, seeded(seed)), 3000));
      expect(percentile(costs, 100)).toBeLessThan(1.5);
    },
  );

  test.each([
    [2, DECLARED],
    [2, {}],
    [3, {}],
  ])("does not grind to a halt where one page in %d is broken, given %j", async (every, limits) => {
    const server = (_nowMs, page) => ({ status: page % every === 1 ? 500 : 200, takesMs: 100 });
    const { visits } = await crawlPages(server, 1000, limits);
    expect(visits.findLast(({ status }) => status === 200).startMs - START_MS).toBeLessThan(
      120_000,
    );
  });

  test("is not moved by a few broken pages, or by 404s", async () => {
    const server = (_nowMs, page) => ({
      status: page % 100 === 7 ? 500 : page % 3 ? 200 : 404,
      takesMs: 50,
    });
    const { visits, notices } = await crawlPages(server, 400, DECLARED);
    expect(visits[399].startMs - START_MS).toBeLessThan(1600);
    expect(notices).toEqual([]);
  });

  test("returns to full pace after an outage", async () => {
    const isDown = (nowMs) => nowMs > START_MS + 2000 && nowMs < START_MS + 120_000;
    const { visits, notices } = await crawlPages(
      (nowMs) => ({ status: isDown(nowMs) ? 503 : 200, takesMs: 100 }),
      2000,
      DECLARED,
    );
    expect(
      visits.at(-1).startMs - visits.find(({ startMs }) => startMs > START_MS + 120_000).startMs,
    ).toBeLessThan(15_000);
    expect(notices.at(-1).message).toMatch(/back to full pace/);
  });
});
