import { VirtualClock } from "crawl-testkit";
import { describe, expect, test } from "vitest";
import { pagesOf, simulate } from "../crawl/simulate.helper.js";
import { fixedWindow, leakyBucket, slidingLog, START_MS } from "./simulation.helper.js";

/** Skips the gentle start. */
const DECLARED = { concurrentRequestsPerDomain: 16 };

/** Crawls one site with the default settings. Its pages take 20 ms, and its refusals 1 ms. */
async function crawl(pages, server, robots = () => ({ status: 404 }), limits = {}) {
  const clock = new VirtualClock();
  const zeroMs = clock.now();
  let refused = 0;
  const reply = ({ path }) => {
    if (path === "/robots.txt") return robots();
    const answer = server(clock.now(), Number(path.slice(1)), START_MS + clock.now() - zeroMs);
    if (answer.status) refused++;
    return { latencyMs: answer.status ? 1 : 20, ...answer };
  };
  const fields = { startUrls: pagesOf("a.com", pages), autoThrottle: true, obeyRobots: true };
  const { stats, tookMs, reason } = await simulate({ ...fields, ...limits }, { clock, reply });
  expect(reason).toBe("finished");
  return { refused, lost: pages - stats.pagesCount, seconds: tookMs / 1000 };
}

describe("a published budget is used to the full, and never overdrawn", () => {
  const rounded = ({ remaining, resetAtMs }, limit) => ({
    "x-ratelimit-limit": String(limit),
    "x-ratelimit-remaining": String(remaining),
    "x-ratelimit-reset": String(Math.ceil(resetAtMs / 1000)),
  });

  test.each([
    ["a reset that is rounded up", fixedWindow(10, 1000), rounded, 1],
    ["three units a request", fixedWindow(30, 1000, true), rounded, 3],
    ["a policy alone", slidingLog(10, 1000), () => ({ "ratelimit-policy": '"a";q=10;w=1' }), 1],
    ["an old policy alone", slidingLog(10, 1000), () => ({ "ratelimit-limit": "10;w=1" }), 1],
  ])("given %s", async (_name, limiter, headersOf, cost) => {
    const { refused, seconds } = await crawl(100, (nowMs) => {
      const verdict = Array.from({ length: cost }, () => limiter(nowMs)).at(-1);
      return { headers: headersOf(verdict, 10 * cost), ...(!verdict.isAllowed && { status: 429 }) };
    });
    expect(refused).toBe(0);
    expect(seconds).toBeLessThan(12);
  });
});

describe("URLs that always answer 429", () => {
  test.each([
    ["three", (page) => page % 100 === 50, 3, 45],
    ["five in a row", (page) => page >= 50 && page < 55, 5, 90],
    ["one in ten", (page) => page % 10 === 9, 30, 120],
  ])("do not hold the others up for long: %s", async (_name, isRefused, count, mostSeconds) => {
    const { lost, seconds } = await crawl(
      300,
      (_nowMs, page) => (isRefused(page) ? { status: 429 } : {}),
      undefined,
      DECLARED,
    );
    expect(lost).toBe(count);
    expect(seconds).toBeLessThan(mostSeconds);
  });
});

test("a limiter with no burst is not taken for URLs that are always refused", async () => {
  const limiter = leakyBucket(5.5, 1);
  const { refused, lost } = await crawl(100, (_nowMs, _page, limiterMs) =>
    limiter(limiterMs).isAllowed
      ? { latencyMs: 70 }
      : { status: 429, latencyMs: 64, headers: { "retry-after": "1" } },
  );
  expect(lost).toBe(0);
  expect(refused).toBeLessThan(10);
});

test.each([
  [3, 1, 45],
  [0.44, 5, 225],
  [0.22, 4, 200],
])(
  "nor is a bucket of %d a second, which serves one page after each pause",
  async (perSecond, burst, latencyMs) => {
    const limiter = leakyBucket(perSecond, burst);
    const { refused, lost } = await crawl(150, (_nowMs, _page, limiterMs) => {
      const { isAllowed, resetAtMs } = limiter(limiterMs);
      const headers = { "retry-after": String(Math.ceil((resetAtMs - limiterMs) / 1000)) };
      return isAllowed ? { latencyMs } : { status: 429, latencyMs, headers };
    });
    expect(lost).toBe(0);
    expect(refused).toBeLessThan(20);
  },
);

test("a 429 on robots.txt is waited out, and sets no rate", async () => {
  const replies = [{ status: 429, headers: { "retry-after": "1" } }, { status: 404 }];
  const { seconds } = await crawl(
    300,
    () => ({}),
    () => replies.shift(),
    DECLARED,
  );
  expect(seconds).toBeGreaterThan(1);
  expect(seconds).toBeLessThan(3);
});

test.each([
  ["a slow bucket", leakyBucket(8, 5), 25],
  ["a long window", fixedWindow(100, 10_000), 45],
])("%s behind a bare 503 is found, and no page is lost", async (_name, limiter, mostRefused) => {
  const { refused, lost } = await crawl(300, (_nowMs, _page, limiterMs) =>
    limiter(limiterMs).isAllowed ? {} : { status: 503 },
  );
  expect(lost).toBe(0);
  expect(refused).toBeLessThan(mostRefused);
});

test("a site whose every page fails once is not slowed without end", async () => {
  const tried = new Set();
  const { lost, seconds } = await crawl(100, (_nowMs, page) =>
    tried.has(page) ? {} : (tried.add(page), { status: 500 }),
  );
  expect(lost).toBe(0);
  expect(seconds).toBeLessThan(90);
});
