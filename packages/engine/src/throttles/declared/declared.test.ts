import { peakInFlight, shortestSpan, smallestGap } from "crawl-testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import {
  answerOf,
  IDLE,
  seeded,
  SEEDS,
  settingsOf,
  sendPages,
  START_MS,
  throttlesOf,
} from "../simulation.helper.js";

const crawl = (pages, settings, scenario = {}) =>
  sendPages(() => ({ takesMs: 20 }), {
    pages,
    settings: { autoThrottle: false, ...settings },
    ...scenario,
  });

test.each(SEEDS)(
  "a delay holds on the server's clock despite jitter on the way, and costs under 1% (seed %d)",
  async (seed) => {
    const random = seeded(seed);
    const { visits, elapsedMs } = await crawl(
      101,
      { downloadDelay: 1 },
      { travelMs: () => random() * 4 },
    );
    expect(smallestGap(visits)).toBeGreaterThanOrEqual(1000);
    expect(elapsedMs).toBeLessThan(101_000);
  },
);

test.each(SEEDS)("jitter adds up to its fraction, and never subtracts (seed %d)", async (seed) => {
  const { visits } = await crawl(300, { downloadDelay: 1, delayJitter: 0.5 }, { seed });
  const gaps = visits.slice(1).map((visit, at) => visit.startMs - visits[at].startMs);
  expect(Math.min(...gaps)).toBeGreaterThanOrEqual(1000);
  expect(Math.min(...gaps)).toBeLessThan(1050);
  expect(Math.max(...gaps)).toBeGreaterThan(1450);
  expect(Math.max(...gaps)).toBeLessThan(1510);
});

test("a delay leaves room for concurrency", async () => {
  const settings = { downloadDelay: 0.1, concurrentRequestsPerDomain: 4, autoThrottle: false };
  const { visits } = await sendPages(() => ({ takesMs: 1000 }), { pages: 20, settings });
  expect(peakInFlight(visits)).toBe(4);
});

test.each(SEEDS)(
  "no window of any stacked quota ever holds more, restarts or not (seed %d)",
  async (seed) => {
    const quota = fc.record({
      requests: fc.integer({ min: 1, max: 260 }),
      per: fc.integer({ min: 1, max: 3600 }),
    });
    const quotas = fc.array(quota, { minLength: 1, maxLength: 3 });
    const property = fc.asyncProperty(
      quotas,
      quota,
      fc.boolean(),
      async (perDomain, rateLimit, restarts) => {
        const { visits } = await crawl(
          300,
          { rateLimitPerDomain: perDomain, rateLimit },
          { restarts },
        );
        for (const { requests, per } of [...perDomain, rateLimit]) {
          expect(shortestSpan(visits, requests + 1)).toBeGreaterThanOrEqual(per * 1000);
        }
      },
    );
    await fc.assert(property, { seed, numRuns: 15 });
  },
);

test.each([100, 1000])(
  "a quota of %d an hour is used in full, and its wait announced",
  async (requests) => {
    const rateLimitPerDomain = { requests, per: "1h" };
    const { elapsedMs, notices } = await crawl(requests * 3 + 1, { rateLimitPerDomain });
    expect(elapsedMs / (3 * 3_600_000)).toBeLessThan(1.002);
    expect(notices.map(({ message }) => message)).toEqual(
      Array(3).fill(
        expect.stringMatching(/^waiting (59m 5\d\.?\d?s|1h( .+s)?) for rateLimitPerDomain$/),
      ),
    );
  },
);

test("a bucket gives its burst at once, then refills evenly", async () => {
  const { visits, elapsedMs } = await crawl(105, {
    rateLimitPerDomain: { requests: 10, per: 1, burst: 5 },
  });
  expect(shortestSpan(visits, 5)).toBe(0);
  for (const count of [6, 15, 105]) {
    expect(shortestSpan(visits, count)).toBeGreaterThanOrEqual((count - 5) * 100 - 0.1);
  }
  expect(elapsedMs).toBeLessThan(10_100);
});

test.each([
  { downloadDelay: 1 },
  { rateLimitPerDomain: { requests: 1, per: 1 } },
  { rateLimitPerDomain: { requests: 1, per: 1, burst: 1 } },
])("a request that is still connecting counts against %j", (settings) => {
  const { stack } = throttlesOf({ autoThrottle: false, ...settings });
  expect(stack.hold(START_MS, { inFlight: 1, unsent: 1 })?.untilMs).toBe(Infinity);
});

test("an entry in domains replaces the per-domain value for that domain alone", () => {
  const { throttles } = throttlesOf({
    downloadDelay: 2,
    domains: { "b.test": { downloadDelay: 0.5 } },
  });
  expect(throttles.forDomain("a.test").pace(START_MS)).toEqual({
    delayMs: 2000,
    limit: "downloadDelay",
  });
  expect(throttles.forDomain("b.test").pace(START_MS).delayMs).toBe(500);
});

test("what happens on one domain leaves the others as they were", () => {
  const { throttles, stack } = throttlesOf({ downloadDelay: 1 });
  const other = throttles.forDomain("b.test");
  const before = other.save();
  expect(stack.hold(START_MS, IDLE)).toBeUndefined();
  stack.setRobotsDelay("http://a.test", 5000);
  throttles.forDomain("c.test").onSend(START_MS);
  throttles.forDomain("d.test").onAnswer(answerOf({ status: 429 }));
  expect(other.save()).toEqual(before);
});

test("the slowest of our delay and each origin's Crawl-delay applies", () => {
  const { stack, notices } = throttlesOf({ downloadDelay: 2 });
  stack.setRobotsDelay("http://a.test", 1000);
  expect(stack.pace(START_MS).limit).toBe("downloadDelay");
  stack.setRobotsDelay("http://www.a.test", 5000);
  stack.setRobotsDelay("http://a.test", 1000);
  expect(stack.pace(START_MS)).toEqual({ delayMs: 5000, limit: "Crawl-delay" });
  expect(notices).toHaveLength(2);
});

test("limits changed on a running crawl count the sends already made", () => {
  const { throttles, stack } = throttlesOf({ rateLimitPerDomain: { requests: 10, per: "1m" } });
  for (const offsetMs of [0, 1, 2]) stack.onSend(START_MS + offsetMs);
  const waitUnder = (fields) => {
    throttles.change(settingsOf(fields));
    return Math.round(((stack.hold(START_MS + 3, IDLE)?.untilMs ?? START_MS) - START_MS) / 1000);
  };
  expect(waitUnder({ rateLimitPerDomain: { requests: 3, per: "1m" } })).toBe(60);
  expect(waitUnder({ rateLimitPerDomain: { requests: 3, per: "1h" } })).toBe(3600);
  expect(waitUnder({ downloadDelay: 5 })).toBe(5);
  expect(waitUnder({})).toBe(0);
});

test("a user's throttle stacks with the rest, and its state is saved", async () => {
  const growing = {
    name: "growing",
    initialState: () => ({ sends: 0, atMs: 0 }),
    nextSendAt: (state) => state.atMs + state.sends * 100,
    onSend: (state, nowMs) => void Object.assign(state, { sends: state.sends + 1, atMs: nowMs }),
  };
  const { visits } = await crawl(
    5,
    { throttles: [growing], downloadDelay: 0.2 },
    { restarts: true },
  );
  const gaps = visits.slice(1).map((visit, at) => Math.round(visit.startMs - visits[at].startMs));
  expect(gaps).toEqual([201, 201, 300, 400]);
});

test("a user's throttle that gives no time is named in the error", () => {
  const { stack } = throttlesOf({ throttles: [{ name: "mine", nextSendAt: () => NaN }] });
  expect(() => stack.hold(START_MS, IDLE)).toThrow(/"mine" failed in nextSendAt.*not NaN/);
});
