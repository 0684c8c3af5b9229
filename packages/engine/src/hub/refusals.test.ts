import { describe, expect, test } from "vitest";
import { generatedSite } from "../throttles/hidden-limits.helper.js";
import { SEEDS, START_MS } from "../throttles/simulation.helper.js";
import { by, command, lastEndMs, on, sum } from "./simulate.helper.js";

/** The same pages, divided among this many spiders with no settings. */
const split = (pages, count, fields) =>
  Array.from({ length: count }, (_, n) =>
    on(`s${n}`, pages / count, { autoThrottle: true, ...fields }),
  );

test("one spider's Retry-After pauses the other", async () => {
  let asked = 0;
  const reply = () => (++asked === 5 ? { status: 429, headers: { "retry-after": "30" } } : {});
  const { together, visits } = command({ reply });
  const results = await together(on("a", 8, { downloadDelay: 0.2 }), on("b", 8));
  expect(sum(results, "pagesCount")).toBe(16);
  expect(visits()[5].startMs - visits()[4].endMs).toBeGreaterThanOrEqual(30_000);
});

async function meetHiddenLimit(seed, spiders) {
  const { limiter, status, namesWait, latencyMs, ...site } = generatedSite(seed);
  let refusals = 0;
  function reply({ path, startMs }) {
    const { isAllowed, resetAtMs } = limiter(START_MS + startMs);
    if (isAllowed) return { latencyMs, body: path };
    refusals++;
    const wait = String(Math.ceil((resetAtMs - START_MS - startMs) / 1000));
    return { status, latencyMs, headers: namesWait ? { "retry-after": wait } : {} };
  }
  const pages = 8 * Math.ceil(site.pages / 8);
  const results = await command({ reply }).together(...split(pages, spiders, { parse() {} }));
  return { refusals, lost: pages - sum(results, "pagesCount"), tookMs: lastEndMs(results) };
}

test.each(SEEDS)("eight spiders find a hidden limit as one crawl does (seed %i)", async (seed) => {
  const [one, eight] = [await meetHiddenLimit(seed, 1), await meetHiddenLimit(seed, 8)];
  expect(eight.lost).toBeLessThanOrEqual(one.lost);
  expect(eight.refusals).toBeLessThanOrEqual(1.5 * one.refusals + 4);
  expect(eight.tookMs).toBeLessThan(1.5 * one.tookMs);
});

describe("a wall", () => {
  const BAN_MS = 600_000;
  function* parse({ url, text }) {
    if (text.startsWith("<p>")) yield { url };
  }
  const scraped = (results) =>
    new Set(results.flatMap(({ items }) => items.map(({ url }) => url))).size;

  /** After 40 pages, it shuts out those whom it minds for ten minutes. */
  function siteWith(wall, minds = (_spider) => true) {
    let [served, fromMs] = [0, Infinity];
    const refusedAtMs = [];
    function reply({ path, spider, startMs }) {
      if (served === 40) fromMs = Math.min(fromMs, startMs);
      if (startMs < fromMs || startMs >= fromMs + BAN_MS || !minds(spider))
        return { latencyMs: 50, body: `<p>${path.repeat(1 + (served++ % 17))}` };
      refusedAtMs.push(startMs - fromMs);
      return { latencyMs: 50, ...wall };
    }
    return { ...command({ reply }), refusedAtMs };
  }

  test.each([
    ["403", { status: 403 }],
    ["429", { status: 429 }],
    ["one page for every URL", { body: "<h1>Not for robots</h1>" }],
  ])("of %s is probed by eight spiders as by one, and costs no page", async (_, wall) => {
    async function probesOf(spiders) {
      const { together, refusedAtMs } = siteWith(wall);
      const results = await together(...split(120, spiders, { parse }));
      expect(scraped(results)).toBe(120);
      expect(lastEndMs(results)).toBeLessThan(BAN_MS + 200_000);
      return refusedAtMs.filter((atMs) => atMs > 5000).length;
    }
    expect(await probesOf(8)).toBeLessThanOrEqual((await probesOf(1)) + 1);
  });

  test("is waited out by a spider that starts behind it, with no page to test it by", async () => {
    const { run, all } = siteWith({ status: 403 });
    const late = run(on("late", 3, { parse }), { afterMs: 100_000 });
    expect(scraped(await all(run(on("a", 80, { parse })), late))).toBe(83);
  });

  test("that only one spider meets does not hold the other up", async () => {
    const { together, visits } = siteWith({ status: 403 }, (spider) => spider === "a");
    const fields = { parse, concurrentRequests: 1 };
    const results = await together(on("a", 60, fields), on("b", 200, fields));
    expect(scraped(results)).toBe(260);
    expect(by("b", visits())).toHaveLength(200);
    expect(results[1].endMs).toBeLessThan(200 * 50 + 2000);
  });

  test("that never lifts stalls them all, with their pages pending", async () => {
    const { together } = siteWith({ status: 403 });
    const results = await together(...split(120, 3, { parse, maxWait: 120 }));
    expect(results.map(({ reason }) => reason)).toEqual(["stalled", "stalled", "stalled"]);
    expect(sum(results, "failedRequestsCount")).toBe(0);
  });
});

test("a block page that an async isBlocked finds slows all the spiders", async () => {
  async function sendsIn(isBlocked) {
    const reply = ({ startMs }) => ({
      body: startMs > 300 && startMs < 60_000 ? "wait" : `${startMs}`,
    });
    const { together, visits } = command({ reply });
    await together(...split(400, 4, { isBlocked, parse() {} }));
    return visits().filter(({ startMs }) => startMs > 300 && startMs < 60_000).length;
  }
  const isBlocked = ({ text }) => text === "wait";
  const atOnce = await sendsIn(isBlocked);
  expect(await sendsIn(async (response) => isBlocked(response))).toBeLessThanOrEqual(atOnce + 4);
});

test.each([429, 503, 403])(
  "a spider that always gets %i costs the other no page",
  async (status) => {
    const reply = ({ spider, path }) =>
      spider === "s0" ? { status } : { body: path, latencyMs: 50 };
    const results = await command({ reply }).together(...split(400, 2, { parse() {} }));
    expect([results[1].reason, results[1].stats.pagesCount]).toEqual(["finished", 200]);
  },
);
