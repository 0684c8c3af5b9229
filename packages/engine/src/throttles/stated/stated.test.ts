import { describe, expect, test } from "vitest";
import {
  answerOf,
  fixedWindow,
  IDLE,
  leakyBucket,
  seeded,
  SEEDS,
  crawlPages,
  sendPages,
  slidingLog,
  START_MS,
  throttlesOf,
} from "../simulation.helper.js";

const MINUTE_MS = 60_000;
const secondsTo = (atMs, nowMs) => String(Math.ceil((atMs - nowMs) / 1000));

/** Each allows ten requests a second. */
const LIMITERS = {
  "a fixed window": () => fixedWindow(50, 5000),
  "a window that follows the clock": () => fixedWindow(50, 5000, true),
  "a window of a minute": () => fixedWindow(600, MINUTE_MS),
  "a sliding window": () => slidingLog(50, 5000),
  "a bucket": () => leakyBucket(10, 20),
};

/** Gives a function that crawls a site behind a limiter, with latencies drawn from this seed. */
function crawlerOf(seed) {
  return (limiter, headersOf, { latencyMs = 20, refusal = 429, ...scenario } = {}) => {
    const random = seeded(seed);
    const server = (nowMs) => {
      const verdict = limiter(nowMs);
      const headers = headersOf(verdict, nowMs);
      if (!verdict.isAllowed) return { status: refusal, headers };
      return { headers, takesMs: latencyMs * (0.5 + random()) };
    };
    return sendPages(server, { pages: 1500, travelMs: () => 1 + 3 * random(), ...scenario });
  };
}

function holdAfter(parts, settings = {}) {
  const { stack } = throttlesOf({ autoThrottle: false, ...settings });
  stack.onSend(START_MS - 10);
  stack.onAnswer(answerOf(parts));
  const hold = stack.hold(START_MS, IDLE);
  return (
    hold && {
      limit: hold.limit,
      isPause: hold.isPause,
      seconds: Math.round((hold.untilMs - START_MS) / 1000),
    }
  );
}

describe("Retry-After", () => {
  const headers = { "retry-after": "30" };

  test.each([429, 503, 403, 302, 500])("on a %d it holds the whole domain", (status) => {
    expect(holdAfter({ status, headers })).toEqual({
      limit: "Retry-After",
      seconds: 30,
      isPause: true,
    });
  });

  test.each([200, 304, 404])("on a %d it means nothing", (status) => {
    expect(holdAfter({ status, headers })).toBeUndefined();
  });

  test("it overrides what a budget says, either way", () => {
    for (const remaining of ["9", "0"]) {
      const budget = { "x-ratelimit-remaining": remaining, "x-ratelimit-reset": "900" };
      expect(holdAfter({ status: 429, headers: { ...headers, ...budget } }).seconds).toBe(30);
    }
  });
});

describe.each(SEEDS)("a published budget (seed %d)", (seed) => {
  const crawl = crawlerOf(seed);
  const countdown = ({ remaining, resetAtMs }, nowMs) => ({
    "x-ratelimit-remaining": String(remaining),
    "x-ratelimit-reset": secondsTo(resetAtMs, nowMs),
  });
  const skewedEpoch =
    (skewMs) =>
    ({ remaining, resetAtMs }, nowMs) => ({
      date: new Date(nowMs + skewMs).toUTCString(),
      "x-ratelimit-remaining": String(remaining),
      "x-ratelimit-reset": secondsTo(resetAtMs + skewMs, 0),
    });

  describe.each(Object.entries(LIMITERS))("of %s", (_name, limiter) => {
    test.each([
      ["a countdown", countdown, {}],
      ["a countdown, far away", countdown, { latencyMs: 400 }],
      ["a countdown, without AutoThrottle", countdown, { settings: { autoThrottle: false } }],
      ["a clock that is behind", skewedEpoch(-90_400), {}],
      ["a clock that is ahead", skewedEpoch(90_400), {}],
    ])("is never overdrawn, given %s", async (_form, headersOf, options) => {
      const { refused, perSecond } = await crawl(limiter(), headersOf, options);
      expect(refused).toBe(0);
      expect(perSecond).toBeGreaterThan(7.5);
    });
  });

  test("survives a restart after every answer", async () => {
    expect(
      (await crawl(fixedWindow(50, 5000), countdown, { restarts: true, pages: 200 })).refused,
    ).toBe(0);
  });

  test("costs nothing while it is ample", async () => {
    const { elapsedMs } = await crawl(fixedWindow(5000, 1000), countdown);
    expect(elapsedMs).toBeLessThan(
      (await crawl(fixedWindow(5000, 1000), () => ({}))).elapsedMs * 1.01,
    );
  });

  test("is spent more slowly as it nears zero", async () => {
    const { visits } = await crawl(fixedWindow(100, MINUTE_MS), countdown, { pages: 100 });
    expect(visits[80].startMs - visits[0].startMs).toBeLessThan(300);
    expect(visits[99].startMs - visits[94].startMs).toBeGreaterThanOrEqual(2500);
  });

  test("with only a window in its name is waited out", async () => {
    const named = ({ remaining }) => ({ "x-ratelimit-remaining-minute": String(remaining) });
    const { refused, perSecond } = await crawl(fixedWindow(600, MINUTE_MS, true), named);
    expect(refused).toBe(0);
    expect(perSecond).toBeGreaterThan(9);
  });

  test("with no reset is probed gently", async () => {
    const shopify = ({ remaining }) => ({
      "x-shopify-shop-api-call-limit": `${40 - remaining}/40`,
    });
    const { refused, perSecond } = await crawl(leakyBucket(2, 40), shopify, { pages: 300 });
    expect(refused).toBe(0);
    expect(perSecond).toBeGreaterThan(1.8);
  });

  test("whose countdown is in milliseconds is recognised", async () => {
    const inMs = (verdict, nowMs) => ({
      ...countdown(verdict, nowMs),
      "x-ratelimit-reset": String(Math.ceil(verdict.resetAtMs - nowMs)),
    });
    const { refused, perSecond } = await crawl(fixedWindow(600, MINUTE_MS), inMs);
    expect(refused).toBe(0);
    expect(perSecond).toBeGreaterThan(9);
  });

  test("whose countdown is rounded down costs one refusal", async () => {
    const floored = (verdict, nowMs) => countdown(verdict, nowMs + 999.9);
    const { refused, lost } = await crawl(fixedWindow(50, 5000), floored, { refusal: 403 });
    expect(refused).toBeLessThanOrEqual(1);
    expect(lost).toBe(0);
  });
});

describe("a published budget", () => {
  test("makes a 403 with nothing remaining a wait, which maxWait bounds only beyond a day", () => {
    const spent = (reset) => ({
      status: 403,
      headers: { "x-ratelimit-remaining": "0", "x-ratelimit-reset": String(reset) },
    });
    expect(holdAfter(spent(86_400))).toEqual({
      limit: "RateLimit",
      seconds: 86_400,
      isPause: false,
    });
    expect(holdAfter(spent(200_000)).isPause).toBe(true);
    expect(holdAfter(spent("junk")).seconds).toBe(1);
  });

  test.each([1, 3])("shows a cost of %d although its answers come out of order", (cost) => {
    const { stack } = throttlesOf({ autoThrottle: false });
    for (const left of [14, 4, 11, 5]) {
      const headers = { "x-ratelimit-remaining": String(left * cost), "x-ratelimit-reset": "60" };
      stack.onAnswer(answerOf({ status: 200, headers }));
    }
    expect(stack.hold(START_MS, { inFlight: 3, unsent: 0 })).toBeUndefined();
    expect(stack.hold(START_MS, { inFlight: 4, unsent: 0 }).limit).toBe("RateLimit");
  });

  test("is ignored on a cached response", () => {
    expect(
      holdAfter({ status: 200, headers: { ratelimit: '"a";r=0;t=60', age: "5" } }),
    ).toBeUndefined();
  });

  test("is dropped once the site stops publishing it", async () => {
    const once = (_nowMs, page) => ({
      takesMs: 100,
      headers: page ? {} : { ratelimit: '"a";r=0;t=1' },
    });
    expect((await sendPages(once, { pages: 500 })).elapsedMs).toBeLessThan(6000);
  });
});

describe("a 429", () => {
  const settings = { autoThrottle: false };
  const rateBetween = (visits, fromMs, toMs) =>
    (visits.filter(({ startMs }) => startMs >= START_MS + fromMs && startMs < START_MS + toMs)
      .length *
      1000) /
    (toMs - fromMs);

  const cases = Object.entries(LIMITERS).flatMap(([name, limiter]) =>
    SEEDS.map((seed) => [name, seed, limiter]),
  );

  describe.each(cases)("from %s (seed %d)", (_name, seed, limiter) => {
    const crawl = crawlerOf(seed);
    const told = ({ isAllowed, resetAtMs }, nowMs) =>
      isAllowed ? {} : { "retry-after": secondsTo(resetAtMs, nowMs) };

    test.each([
      ["Retry-After", told, {}],
      ["no header", () => ({}), {}],
      ["no header, far away", () => ({}), { latencyMs: 400 }],
      ["a 503 and Retry-After", told, { refusal: 503 }],
    ])(
      "with %s brings the rate under the limit, and not far under",
      async (_form, headersOf, options) => {
        const { refused, lost, perSecond } = await crawl(limiter(), headersOf, options);
        expect(lost).toBe(0);
        expect(refused).toBeLessThan(30);
        expect(perSecond).toBeGreaterThan(4.5);
      },
    );
  });

  test("from a cap on concurrency brings the load under it", async () => {
    let busyUntilMs = [];
    const server = (nowMs) => {
      busyUntilMs = busyUntilMs.filter((atMs) => atMs > nowMs);
      if (busyUntilMs.length >= 4) return { status: 429 };
      busyUntilMs.push(nowMs + 100);
      return { takesMs: 100 };
    };
    const { refused, perSecond } = await sendPages(server, { pages: 1000 });
    expect(refused).toBeLessThan(20);
    expect(perSecond).toBeGreaterThan(18);
  });

  test("halves the rate once for a burst, for ten minutes, and then it climbs back", async () => {
    const isRefused = (nowMs) => nowMs >= START_MS + 10_000 && nowMs < START_MS + 10_900;
    const server = (nowMs) => ({ status: isRefused(nowMs) ? 429 : 200, takesMs: 1000 });
    const { visits, notices, refused } = await sendPages(server, {
      pages: 12_000,
      settings: { ...settings, concurrentRequests: 4 },
    });
    expect(refused).toBe(4);
    expect(rateBetween(visits, MINUTE_MS, 10 * MINUTE_MS)).toBeCloseTo(2, 0);
    expect(rateBetween(visits, 12 * MINUTE_MS, 13 * MINUTE_MS)).toBeCloseTo(2.8, 0);
    expect(rateBetween(visits, 16 * MINUTE_MS, 17 * MINUTE_MS)).toBeCloseTo(4, 0);
    expect(notices.map(({ message }) => message)).toEqual([
      expect.stringMatching(/^status 429: pausing for 1s, then slowing to .* a second for 10m$/),
      "no refusal for 10m: speeding up again",
      "no refusal for a long time: the slowdown is over",
    ]);
  });

  test("follows the figures in slowdown, across restarts", async () => {
    let count = 0;
    const { visits } = await sendPages(() => ({ status: ++count === 30 ? 429 : 200 }), {
      pages: 200,
      restarts: true,
      settings: { downloadDelay: 0.1, slowdown: { factor: 0.25, duration: 20 } },
    });
    expect(rateBetween(visits, 4000, 24_000)).toBeCloseTo(2.5, 0);
    expect(visits.at(-1).startMs - visits.at(-2).startMs).toBeLessThan(110);
  });

  test.each([undefined, "0", "-5", "soon"])(
    "with Retry-After %j pauses 1, 4, 16, 60, 180 s",
    (value) => {
      const { stack } = throttlesOf(settings);
      let nowMs = START_MS;
      const pauses = [1, 2, 3, 4, 5].map((page) => {
        stack.onSend(nowMs);
        const answeredAtMs = nowMs + 10;
        const url = `http://a.test/${page}`;
        stack.onAnswer(
          answerOf({ url, status: 429, headers: { "retry-after": value }, nowMs: answeredAtMs }),
        );
        nowMs = stack.hold(answeredAtMs, IDLE).untilMs;
        return (nowMs - answeredAtMs) / 1000;
      });
      expect(pauses).toEqual([1, 4, 16, 60, 180]);
      expect(stack.pace(nowMs).delayMs).toBeLessThan(1000);
    },
  );

  test("for one URL alone slows the domain until its third, when that is taken back", () => {
    const { stack, notices } = throttlesOf(settings);
    let nowMs = START_MS;
    for (let count = 1; count <= 100; count++) {
      nowMs = stack.hold(nowMs, IDLE)?.untilMs ?? nowMs;
      stack.onSend(nowMs);
      const parts = count % 20 ? { url: `http://a.test/${count}`, status: 200 } : { status: 429 };
      stack.onAnswer(answerOf({ ...parts, nowMs: (nowMs += 10) }));
    }
    expect(notices.map(({ message }) => message)).toEqual([
      expect.stringContaining("slowing"),
      expect.stringContaining("slowing"),
      expect.stringContaining("taking back"),
    ]);
    expect(stack.hold(nowMs, IDLE)).toBeUndefined();
  });

  test("for one URL in fifty does not halve the rate without end", async () => {
    const server = (_nowMs, page) => ({ status: page % 50 === 49 ? 429 : 200, takesMs: 50 });
    const { visits } = await crawlPages(server, 1000);
    expect(visits.findLast(({ status }) => status === 200).startMs - START_MS).toBeLessThan(
      5 * MINUTE_MS,
    );
  });
});
