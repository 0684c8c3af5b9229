import { Request } from "@crawl/core";
import { peakInFlight, shortestSpan, smallestGap, UnevenWeb } from "crawl-testkit";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { linksTo, pagesOf, redirectTo, simulate } from "../crawl/simulate.helper.js";

const hostOf = (index) => `site${index}.com`;
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const check = (property) => fc.assert(property, { seed: 7, numRuns: 50 });

const limits = fc.record({
  delayMs: fc.constantFrom(0, 40, 250, 3000),
  concurrentRequests: fc.integer({ min: 1, max: 8 }),
  concurrentRequestsPerDomain: fc.integer({ min: 0, max: 3 }),
});
const siteOf = (page) =>
  fc.record({
    latencyMs: fc.constantFrom(1, 30, 200, 1500),
    handshakeMs: fc.constantFrom(0, 0, 15, 700),
    pages: fc.array(page, { minLength: 1, maxLength: 10 }),
  });
const sitesOf = (page) => fc.array(siteOf(page), { minLength: 1, maxLength: 6 });
const anyPage = fc.record({
  kind: fc.constantFrom("page", "page", "page", "redirect", "flaky", "gone", "fetches", "throws"),
  links: fc.array(fc.tuple(fc.nat(), fc.nat()), { minLength: 1, maxLength: 3 }),
});

function fieldsFor({ delayMs, ...caps }, sites) {
  const startUrls = sites.flatMap(({ pages }, index) => pagesOf(hostOf(index), pages.length));
  return { startUrls, downloadDelay: `${delayMs}ms`, ...caps };
}

/** Sites whose pages link, redirect and fail across each other, and a record of how each request ended. */
async function crawlTangle(settings, sites, more = {}) {
  const siteAt = (host) => sites[Number(/\d+/.exec(host)[0])];
  const urlOf = ([site, page]) =>
    `http://${hostOf(site % sites.length)}/${page % sites[site % sites.length].pages.length}`;
  const pageAt = (url) => siteAt(new URL(url).host).pages[Number(new URL(url).pathname.slice(1))];
  const failedOnce = new Set();
  const ends = [];
  const run = await simulate(
    {
      ...fieldsFor(settings, sites),
      ...more,
      async *parse(response) {
        ends.push(response.request.redirects[0] ?? response.url);
        const page = pageAt(response.url);
        if (page?.kind === "fetches") await this.fetch(`${urlOf(page.links[0])}/detail`);
        if (page?.kind === "throws") throw new Error("A fault in the spider");
        yield* response.followAll("a");
      },
      onError({ kind, request }) {
        if (kind !== "spider") ends.push(request.url);
      },
    },
    {
      // Every other handshake is slow, so a quick one can overtake it.
      connect: (host) => (siteAt(host).isWarm = !siteAt(host).isWarm) * siteAt(host).handshakeMs,
      reply({ host, path }) {
        const { latencyMs } = siteAt(host);
        const url = `http://${host}${path}`;
        const page = pageAt(url);
        if (page?.kind === "redirect")
          return { latencyMs, ...redirectTo(`${urlOf(page.links[0])}/from/${host}${path}`) };
        if (page?.kind === "gone") return { latencyMs, status: 404 };
        if (page?.kind === "flaky" && !failedOnce.has(url) && failedOnce.add(url))
          return { latencyMs, status: 500 };
        return { latencyMs, ...linksTo(...(page?.links.map(urlOf) ?? [])) };
      },
    },
  );
  return { ...run, ends };
}

describe("for any sites and settings", () => {
  test("no gap is under the delay, and no cap is passed", () =>
    check(
      fc.asyncProperty(
        limits,
        sitesOf(anyPage),
        fc.boolean(),
        async (settings, sites, autoThrottle) => {
          const rateLimit = { requests: 7, per: "2s" };
          const run = await crawlTangle(settings, sites, {
            autoThrottle,
            rateLimit,
            obeyRobots: true,
          });
          expect(peakInFlight(run.visits)).toBeLessThanOrEqual(settings.concurrentRequests);
          expect(shortestSpan(run.visits, 8)).toBeGreaterThanOrEqual(2000);
          for (const visits of sites.map((_, index) => run.on(hostOf(index)))) {
            expect(smallestGap(visits)).toBeGreaterThanOrEqual(settings.delayMs);
            expect(peakInFlight(visits)).toBeLessThanOrEqual(
              settings.concurrentRequestsPerDomain || Infinity,
            );
          }
        },
      ),
    ));

  test("every request ends exactly once", () =>
    check(
      fc.asyncProperty(limits, sitesOf(anyPage), async (settings, sites) => {
        const { ends, reason, stats, visits } = await crawlTangle(settings, sites);
        expect(reason).toBe("finished");
        expect(ends.toSorted((a, b) => a.localeCompare(b))).toEqual(
          fieldsFor(settings, sites).startUrls.toSorted((a, b) => a.localeCompare(b)),
        );
        expect(stats).toMatchObject({ pendingRequestsCount: 0, requestsCount: visits.length });
      }),
    ));

  test("page caps are exact", () =>
    check(
      fc.asyncProperty(
        limits,
        sitesOf(anyPage),
        fc.integer({ min: 1, max: 20 }),
        async (settings, sites, maxPages) => {
          const whole = await crawlTangle(settings, sites);
          const capped = await crawlTangle(settings, sites, { maxPages });
          expect(capped.stats.pagesCount).toBe(Math.min(maxPages, whole.stats.pagesCount));
        },
      ),
    ));

  test("no slot idles while a domain is ready", () =>
    check(
      fc.asyncProperty(limits, sitesOf(fc.constant({})), async (settings, sites) => {
        const reply = ({ host }) => ({ latencyMs: sites[Number(/\d+/.exec(host)[0])].latencyMs });
        const run = await simulate(fieldsFor(settings, sites), { reply });
        // A gap may carry a small margin for the time that a request spends on its way.
        const gapMs = settings.delayMs && settings.delayMs * 1.01 + 2;
        const moments = run.visits.flatMap(({ startMs, endMs }) => [endMs, startMs + gapMs]);
        for (const nowMs of [0, ...moments]) {
          const openAt = (visits) =>
            visits.filter(({ startMs, endMs }) => startMs <= nowMs && nowMs < endMs).length;
          const isReady = (visits) =>
            visits.some(({ startMs }) => startMs > nowMs) &&
            visits.every(({ startMs }) => startMs > nowMs || startMs + gapMs <= nowMs) &&
            openAt(visits) < (settings.concurrentRequestsPerDomain || Infinity);
          const hasFreeSlot = openAt(run.visits) < settings.concurrentRequests;
          expect(hasFreeSlot && sites.some((_, index) => isReady(run.on(hostOf(index))))).toBe(
            false,
          );
        }
        expect(run.visits).toHaveLength(sum(sites.map(({ pages }) => pages.length)));
      }),
    ));
});

test("a long queue that waits holds no slot", async () => {
  const { on } = await simulate({
    startUrls: [...pagesOf("slow.com", 500), ...pagesOf("quick.com", 100)],
    concurrentRequests: 8,
    domains: { "slow.com": { downloadDelay: 1 } },
  });
  expect(on("quick.com").at(-1).endMs).toBeLessThan(200);
});

test("a delay does not force one request at a time", async () => {
  const fields = {
    startUrls: pagesOf("a.com", 20),
    downloadDelay: 0.1,
    concurrentRequestsPerDomain: 4,
  };
  const { visits } = await simulate(fields, { reply: () => ({ latencyMs: 1000 }) });
  expect(peakInFlight(visits)).toBe(4);
  expect(smallestGap(visits)).toBeGreaterThanOrEqual(100);
});

test("higher priorities go first, within a domain and across them", async () => {
  const priorities = { "a.com/low": -1, "a.com/high": 5, "b.com/middle": 2, "b.com/plain": 0 };
  const startRequests = () =>
    Object.entries(priorities).map(([url, priority]) => new Request(`http://${url}`, { priority }));
  const { paths } = await simulate({ startRequests, concurrentRequests: 1 });
  expect(paths).toEqual(["/high", "/middle", "/plain", "/low"]);
});

test("the domain with the most waiting ahead goes first", async () => {
  const small = Array.from({ length: 50 }, (_, n) => pagesOf(`small${n}.com`, 2)).flat();
  const fields = {
    startUrls: [...small, ...pagesOf("big.com", 20)],
    downloadDelay: 1,
    concurrentRequests: 1,
  };
  const { tookMs } = await simulate(fields, { reply: () => ({ latencyMs: 100 }) });
  expect(tookMs).toBeLessThan(20_500);
});

test("no domain starves behind another's priority", async () => {
  const urgent = pagesOf("a.com", 200).map((url) => new Request(url, { priority: 1 }));
  const { paths } = await simulate({
    startRequests: () => [...urgent, "http://b.com/plain"],
    concurrentRequests: 1,
  });
  expect(paths.indexOf("/plain")).toBeLessThan(64);
});

describe("domains", () => {
  test.each([
    ["www.a.co.uk", "shop.a.co.uk", true],
    ["a.com:8080", "a.com", true],
    ["a.com.", "a.com", true],
    ["a.co.uk", "b.co.uk", false],
    ["x.github.io", "y.github.io", false],
    ["10.0.0.1", "11.0.0.1", false],
    ["[::1]", "[::2]", false],
    ["localhost", "intranet", false],
  ])("%s and %s share limits: %s", async (first, second, isShared) => {
    const { visits } = await simulate({
      startUrls: [`http://${first}/`, `http://${second}/`],
      downloadDelay: 1,
    });
    expect(smallestGap(visits) >= 1000).toBe(isShared);
  });

  test("a host named in domains has limits of its own", async () => {
    const startUrls = [...pagesOf("www.a.com", 3), ...pagesOf("cdn.a.com", 3)];
    const { on, stats } = await simulate({
      startUrls,
      downloadDelay: 1,
      domains: { "cdn.a.com": { downloadDelay: 0 } },
    });
    expect(on("cdn.a.com").map(({ startMs }) => startMs)).toEqual([0, 0, 0]);
    expect(stats.domains["a.com"]).toMatchObject({
      requests: 3,
      limitedBy: "downloadDelay",
      peakConcurrency: 1,
    });
  });

  test("throttleKey gives two hosts one budget", async () => {
    const startUrls = [...pagesOf("a.com", 3), ...pagesOf("b.com", 3)];
    const { visits, stats } = await simulate({
      startUrls,
      downloadDelay: 1,
      throttleKey: () => "account",
    });
    expect(smallestGap(visits)).toBeGreaterThanOrEqual(1000);
    expect(Object.keys(stats.domains)).toEqual(["account"]);
  });

  test("idle ones are forgotten, but never while their delay runs", async () => {
    const others = Array.from({ length: 16_000 }, (_, n) => `http://other${n}.com/`);
    const startRequests = () => ["http://a.com/first", ...others];
    const { on, stats } = await simulate({
      startRequests,
      domains: { "a.com": { downloadDelay: "1h" } },
      parse: (response) =>
        response.url === others.at(-1) ? new Request("http://a.com/second") : undefined,
    });
    expect(smallestGap(on("a.com"))).toBeGreaterThanOrEqual(3_600_000);
    expect(on("a.com")).toHaveLength(2);
    expect(Object.keys(stats.domains)).toHaveLength(1000);
  });
});

test("limits change on a running crawl, and those left out stay", async () => {
  const { on } = await simulate({
    startUrls: [...pagesOf("a.com", 4), ...pagesOf("b.com", 4)],
    domains: { "a.com": { downloadDelay: "1h" }, "b.com": { downloadDelay: 10 } },
    parse(response) {
      if (response.url === "http://b.com/1")
        this.setLimits({ domains: { "a.com": { downloadDelay: 1 } } });
    },
  });
  expect(on("a.com").at(-1).startMs).toBeLessThan(13_000);
  expect(smallestGap(on("a.com"))).toBeGreaterThanOrEqual(1000);
  expect(smallestGap(on("b.com"))).toBeGreaterThanOrEqual(10_000);
});

test("80 uneven domains with Crawl-delays and quotas end within 2% of the shortest time", async () => {
  const uneven = new UnevenWeb(10_000, 60_000);
  const fields = { ...uneven.settings, obeyRobots: true, autoThrottle: true };
  const { visits, tookMs, reason } = await simulate(fields, { reply: uneven.replier() });
  expect(reason).toBe("finished");
  expect(uneven.offended(visits)).toEqual([]);
  expect(tookMs / uneven.shortestMs).toBeGreaterThanOrEqual(1);
  expect(tookMs / uneven.shortestMs).toBeLessThan(1.02);
});
