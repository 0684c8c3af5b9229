import { Request } from "@crawl/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { pagesOf, simulate } from "../../crawl/simulate.helper.js";
import { page, parse, teasIn, walled, WALLS } from "./walls.helper.js";

const [ONE_PAGE] = WALLS["one page for every URL"];

test.each(Object.entries(WALLS))(
  "%s takes no page whose answer comes after it has lifted",
  async (_name, [wall]) => {
    const late = (request) => ({
      ...wall(request),
      latencyMs: request.path === "/22" ? 20_000 : 50,
    });
    const world = walled(late, { after: 20, forMs: 3000 });
    const spider = { startUrls: pagesOf("a.com", 40), concurrentRequests: 8, parse };
    const result = await simulate(spider, world);
    expect([teasIn(result), result.stats.failedRequestsCount]).toEqual([40, 0]);
  },
);

test("a good answer that overtakes the test does not prove the wall's first page real", async () => {
  const world = walled(ONE_PAGE, { after: 5, forMs: 3000 });
  const seen = new Set();
  const reply = (request) => {
    const isTest = seen.has(request.path);
    seen.add(request.path);
    if (request.path === "/7") return { ...page("/7"), latencyMs: 500 };
    return { ...world.reply(request), latencyMs: isTest ? 1000 : 50 };
  };
  const spider = { startUrls: pagesOf("a.com", 20), downloadDelay: 0.1, parse };
  expect(teasIn(await simulate(spider, { ...world, reply }))).toBe(20);
});

test("a wall takes no page however unevenly the site answers", async () => {
  const latencies = fc.array(fc.constantFrom(5, 50, 50, 400, 9000), { minLength: 7, maxLength: 7 });
  const walls = fc.constantFrom(...Object.keys(WALLS));
  const property = fc.asyncProperty(walls, latencies, async (name, latenciesMs) => {
    const world = walled(WALLS[name][0], { after: 20, forMs: 20_000 });
    let count = 0;
    const reply = (request) => ({ ...world.reply(request), latencyMs: latenciesMs[count++ % 7] });
    const result = await simulate({ startUrls: pagesOf("a.com", 80), parse }, { ...world, reply });
    expect([teasIn(result), result.stats.failedRequestsCount]).toEqual([80, 0]);
  });
  await fc.assert(property, { seed: 1, numRuns: Number(process.env.SEEDS ?? 60) });
});

test("a wall's first page that this.fetch has returned counts as lost", async () => {
  async function* fetchEach() {
    for (const url of pagesOf("a.com", 20).slice(1))
      yield { h1: (await this.fetch(url)).css("h1").text() };
  }
  const world = walled(ONE_PAGE, { after: 5, forMs: 60_000 });
  const result = await simulate({ startUrls: ["http://a.com/0"], parse: fetchEach }, world);
  const lost = result.logs.filter(({ kind }) => kind === "blocked").map(({ url }) => url);
  expect(lost[0]).toBe("http://a.com/5");
  expect([result.stats.lostRequestsCount, teasIn(result)]).toEqual([lost.length, 19 - lost.length]);
  expect(result.missed).toHaveLength(1);
});

test("so does one that a POST got, which is not sent again", async () => {
  const posts = pagesOf("a.com", 20).map((url) => new Request(url, { method: "POST" }));
  const startRequests = () => ["http://a.com/home", ...posts];
  const world = walled(ONE_PAGE, { after: 5, forMs: 20_000 });
  const result = await simulate({ startRequests, concurrentRequests: 2, parse }, world);
  expect(teasIn(result) + result.stats.lostRequestsCount).toBe(21);
  expect(result.visits.filter(({ method }) => method === "POST")).toHaveLength(20);
});
