import { VirtualClock } from "crawl-testkit";
import { expect, test } from "vitest";
import {
  brokenConnection,
  pagesOf,
  refusedConnection,
  simulate,
} from "../crawl/simulate.helper.js";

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
  "a host that has never answered fails within seconds (obeyRobots: %s)",
  async (obeyRobots) => {
    const fields = { startUrls: pagesOf("a.com", 500), downloadDelay: 1, obeyRobots };
    const { reason, stats, tookMs } = await simulate(fields, outage("refused", 0, Infinity));
    expect({ reason, failures: stats.failures }).toEqual({
      reason: "finished",
      failures: { refused: 500 },
    });
    expect(tookMs).toBeLessThan(15_000);
  },
);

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
  const { reason, tookMs, stats } = await simulate(
    { startUrls: pagesOf("a.com", 3), concurrentRequests: 1 },
    { reply },
  );
  expect({ reason, pending: stats.pendingRequestsCount }).toEqual({
    reason: "stalled",
    pending: 3,
  });
  expect(tookMs).toBeLessThan(1000);
});
