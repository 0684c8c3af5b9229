import { peakInFlight, shortestSpan, smallestGap } from "crawl-testkit";
import { describe, expect, test } from "vitest";
import { by, command, lastEndMs, on, pagesFor, sum } from "./simulate.helper.js";

describe("the strictest limit holds for all", () => {
  test("a delay, under which the spiders take turns", async () => {
    const { together, visits } = command();
    await together(on("slow", 10, { downloadDelay: 1 }), on("quick", 10), on("other", 10));
    expect(smallestGap(visits())).toBeGreaterThanOrEqual(1000);
    expect(visits()[29].startMs).toBeLessThan(29 * 1010);
    for (const name of ["quick", "slow", "other"])
      expect(by(name, visits().slice(0, 15)).length).toBeGreaterThanOrEqual(4);
  });

  test("a cap, which is kept full", async () => {
    const { together, visits } = command({ reply: () => ({ latencyMs: 100 }) });
    const results = await together(on("a", 30, { concurrentRequestsPerDomain: 3 }), on("b", 30));
    expect(peakInFlight(visits())).toBe(3);
    expect(lastEndMs(results)).toBeLessThan(2050);
  });

  test("one on a host that only the strict spider names in domains", async () => {
    const { together, visits } = command();
    const domains = { "api.a.test": { downloadDelay: 1 } };
    const results = await together(
      on("strict", 5, { domains }, "api.a.test"),
      on("lax", 5, {}, "api.a.test"),
      on("www", 50, {}, "www.a.test"),
    );
    expect(smallestGap(visits("api.a.test"))).toBeGreaterThanOrEqual(1000);
    expect(results[2].endMs).toBeLessThan(100);
  });

  test("one that setLimits has lifted no longer does", async () => {
    const { together, visits } = command();
    function parse() {
      if (this.stats.pagesCount >= 2) this.setLimits({ downloadDelay: 0 });
    }
    const results = await together(on("a", 20, { downloadDelay: 1, parse }), on("b", 20));
    expect(smallestGap(visits().slice(0, 3))).toBeGreaterThanOrEqual(1000);
    expect(lastEndMs(results)).toBeLessThan(8000);
  });
});

describe("a spider that starts after another has ended", () => {
  async function inTurn(first, second, reply) {
    const { run, all, visits } = command({ reply });
    const [result] = await all(run(first).then(() => run(second)));
    return { result, visits: visits() };
  }

  test("keeps its delay", async () => {
    const { visits } = await inTurn(on("a", 2, { downloadDelay: 5 }), on("b", 3));
    expect(smallestGap(visits)).toBeGreaterThanOrEqual(5000);
  });

  test.each(["first", "second"])("shares the quota of the %s", async (which) => {
    const quota = { rateLimitPerDomain: { requests: 5, per: 60 } };
    const [a, b] = which === "first" ? [quota, {}] : [{}, quota];
    const { visits } = await inTurn(on("a", 4, a), on("b", 8, b));
    expect(shortestSpan(visits, 6)).toBeGreaterThanOrEqual(60_000);
    expect(visits[4].startMs).toBeLessThan(1000);
  });

  test("waits out its Retry-After, or stalls if that is beyond maxWait", async () => {
    const reply = ({ spider }) =>
      spider === "a" ? { status: 429, headers: { "retry-after": "600" } } : undefined;
    const { visits } = await inTurn(on("a", 1, { maxWait: 60 }), on("b", 1), reply);
    expect(by("b", visits)[0].startMs).toBeGreaterThanOrEqual(600_000);
    const { result } = await inTurn(
      on("a", 1, { maxWait: 60 }),
      on("b", 1, { maxWait: 60 }),
      reply,
    );
    expect([result.reason, result.stats.requestsCount]).toEqual(["stalled", 0]);
  });
});

test("concurrentRequests and rateLimit stay each spider's own", async () => {
  const { together, visits } = command({ reply: () => ({ latencyMs: 100 }) });
  const results = await together(
    on("a", 20, { concurrentRequests: 2 }),
    on("b", 20, { concurrentRequests: 3 }),
    on("c", 3, { rateLimit: { requests: 1, per: 10 } }),
  );
  expect(peakInFlight(visits())).toBe(6);
  expect(results[0].endMs).toBeLessThan(1050);
});

test("a wait for a shared limit holds no slot", async () => {
  const { together, visits } = command();
  const startUrls = [...pagesFor("b", "a.test", 5), ...pagesFor("b", "free.test", 100)];
  await together(on("a", 5, { downloadDelay: 30 }), { startUrls, concurrentRequests: 1 });
  expect(visits("free.test")[99].endMs).toBeLessThan(1050);
});

test("a spider whose slots are busy elsewhere still gets its turns", async () => {
  const reply = ({ host }) => ({ latencyMs: host === "slow.test" ? 1900 : 10 });
  const { together, visits } = command({ reply });
  const startUrls = [...pagesFor("b", "a.test", 5), ...pagesFor("b", "slow.test", 100)];
  await together(on("a", 200, { downloadDelay: 0.5 }), {
    name: "b",
    startUrls,
    concurrentRequests: 1,
  });
  expect(by("b", visits("a.test"))[4].startMs).toBeLessThan(50_000);
});

test("a spider that has its domains to itself sends as it would with no hub", async () => {
  async function sendsWith(link) {
    const reply = ({ path }) => (path.endsWith("/30") ? { status: 429 } : { latencyMs: 80 });
    const { run, all, visits } = command({ reply });
    await all(run(on("a", 60, { autoThrottle: true, obeyRobots: true }), { link }));
    return visits().map(({ startMs }) => startMs);
  }
  expect(await sendsWith(undefined)).toEqual(await sendsWith(null));
});

describe("a spider that is gone in mid-request", () => {
  /** Its calls stop reaching the hub once it has a ticket, as when its thread hangs. */
  function hanging(link) {
    const lost = () => {};
    return { ...link, sent: lost, answered: lost, release: lost, renew: lost, leave: lost };
  }
  const limits = { concurrentRequestsPerDomain: 1, downloadDelay: 0.5 };

  test("frees its slot when its owner says so, and counts as having sent", async () => {
    const { hub, clock, run, all, visits } = command();
    const link = hub.join();
    clock.setTimer(() => link.leave(), 3000);
    await all(run(on("a", 1, limits), { link: hanging(link) }), run(on("b", 1), { afterMs: 100 }));
    expect(visits()[1].startMs).toBeCloseTo(3500, -1);
  });

  test("loses its slot after ten seconds of silence, while a slow answer keeps its own", async () => {
    const reply = ({ path }) => (path === "/b/0" ? { latencyMs: 25_000 } : undefined);
    const { hub, run, all, visits } = command({ reply });
    await all(
      run(on("a", 1, limits), { link: hanging(hub.join()) }),
      run(on("b", 1), { afterMs: 100 }),
      run(on("c", 1), { afterMs: 200 }),
    );
    expect(visits()[1].startMs).toBeGreaterThan(10_000);
    expect(visits()[1].startMs).toBeLessThan(12_000);
    expect(peakInFlight(visits())).toBe(1);
  });
});

test("a published budget is spent as one", async () => {
  let [windowAt, used, refused] = [0, 0, 0];
  function reply({ startMs }) {
    if (startMs >= windowAt) [windowAt, used] = [startMs + 10_000, 0];
    const [left, reset] = [20 - ++used, Math.ceil((windowAt - startMs) / 1000)];
    if (left < 0) refused++;
    const headers = { ratelimit: `limit=20, remaining=${Math.max(0, left)}, reset=${reset}` };
    return { status: left < 0 ? 429 : 200, headers, latencyMs: 50 };
  }
  const spiders = ["a", "b", "c", "d"].map((name) => on(name, 25, { autoThrottle: true }));
  const results = await command({ reply }).together(...spiders);
  expect([sum(results, "pagesCount"), refused]).toEqual([100, 0]);
  expect(lastEndMs(results)).toBeLessThan(55_000);
});
