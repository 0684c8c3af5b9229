import { expect, test } from "vitest";
import { command, gapsOf, pagesFor, peakOf } from "./simulate.helper.js";

const on = (name, count, fields, host = "a.test") => ({
  name,
  startUrls: pagesFor(name, host, count),
  ...fields,
});

test("the longest delay holds for all from the first send, and the spiders take turns", async () => {
  const { together, visits } = command();
  await together(on("slow", 10, { downloadDelay: 1 }), on("quick", 10), on("other", 10));
  const gaps = gapsOf(visits());
  expect(gaps).toHaveLength(29);
  expect(Math.min(...gaps)).toBeGreaterThanOrEqual(1000);
  expect(Math.max(...gaps)).toBeLessThan(1010);
  const early = visits().slice(0, 15);
  for (const name of ["quick", "slow", "other"])
    expect(early.filter(({ spider }) => spider === name).length).toBeGreaterThanOrEqual(4);
});

test("the lowest cap holds for all, and is kept full", async () => {
  const { together, visits } = command({ reply: () => ({ latencyMs: 100 }) });
  const results = await together(on("a", 30, { concurrentRequestsPerDomain: 3 }), on("b", 30));
  expect(peakOf(visits())).toBe(3);
  expect(Math.max(...results.map(({ endMs }) => endMs))).toBeLessThan(2050);
});

test("robots.txt is fetched once, and each spider reads it under its own name", async () => {
  const body = "User-agent: slow\nCrawl-delay: 2\nDisallow: /slow/0\n\nUser-agent: *\nDisallow:";
  const { together, visits } = command({
    reply: ({ path }) => (path === "/robots.txt" ? { body } : undefined),
  });
  await together(
    on("quick", 3, { obeyRobots: true }),
    on("slow", 3, { obeyRobots: true, userAgent: "slow/1.0" }),
  );
  expect(
    visits()
      .map(({ path }) => path)
      .sort((a, b) => a.localeCompare(b)),
  ).toEqual(["/quick/0", "/quick/1", "/quick/2", "/robots.txt", "/slow/1", "/slow/2"]);
  expect(Math.min(...gapsOf(visits()))).toBeGreaterThanOrEqual(2000);
});
