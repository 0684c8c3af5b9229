import { smallestGap } from "crawl-testkit";
import { expect, test } from "vitest";
import { by, command, on, sum } from "./simulate.helper.js";

const reader = (name, count, fields) => on(name, count, { obeyRobots: true, ...fields });
const isRobots = ({ path }) => path === "/robots.txt";
const serving = (robots) =>
  command({ reply: (visit) => (isRobots(visit) ? robots(visit) : undefined) });
const NO_ZERO = "User-agent: *\nDisallow: /*/0";

test("it is fetched once, and each spider reads it under its own name", async () => {
  const body = "User-agent: slow\nCrawl-delay: 2\nDisallow: /slow/0\n\nUser-agent: *\nDisallow:";
  const { together, visits } = serving(() => ({ body }));
  const results = await together(reader("quick", 3), reader("slow", 3, { userAgent: "slow/1.0" }));
  expect(visits().filter(isRobots)).toHaveLength(1);
  expect(results.map(({ stats }) => stats.pagesCount)).toEqual([3, 2]);
  expect(smallestGap(visits())).toBeGreaterThanOrEqual(2000);
});

test("a spider that comes later takes it as it is, for a day", async () => {
  const { run, all, visits } = serving(() => ({ status: 404 }));
  const later = (name, hours) => run(reader(name, 1), { afterMs: hours * 3_600_000 });
  await all(later("a", 0), later("b", 23), later("c", 25));
  expect(
    visits()
      .filter(isRobots)
      .map(({ spider }) => spider),
  ).toEqual(["a", "c"]);
});

test.each([
  ["a 403", { status: 403 }],
  ["a challenge page", { body: "<html>Are you human?" }],
  ["a 500", { status: 500 }],
])("%s to one spider does not stand for one that the site treats otherwise", async (_, refusal) => {
  const { together, visits } = serving(({ headers }) =>
    headers["user-agent"] === "unwelcome" ? refusal : { body: NO_ZERO },
  );
  await together(reader("a", 2, { userAgent: "unwelcome" }), reader("b", 2));
  expect(by("b", visits()).map(({ path }) => path)).toEqual(["/robots.txt", "/b/1"]);
});

test("a 403 stands for the spiders that ask in the same way", async () => {
  const { together, visits } = serving(() => ({ status: 403 }));
  const results = await together(reader("a", 2), reader("b", 2), reader("c", 2));
  expect([visits().filter(isRobots).length, sum(results, "pagesCount")]).toEqual([1, 6]);
});

test("a long Retry-After on it leads to one more fetch, and not one for each", async () => {
  const { together, visits } = serving(({ startMs }) =>
    startMs === 0 ? { status: 429, headers: { "retry-after": "50" } } : { body: NO_ZERO },
  );
  const results = await together(...["a", "b", "c", "d"].map((name) => reader(name, 2)));
  expect([visits().filter(isRobots).length, sum(results, "pagesCount")]).toEqual([2, 4]);
});

test.each([
  ["is killed", 1000, 1000],
  ["hangs", 60_000, 15_000],
])("another fetches it if the first %s", async (_, leavesAtMs, fetchedAtMs) => {
  const { hub, clock, run, all, visits } = serving(() => ({ body: NO_ZERO }));
  const link = hub.join();
  clock.setTimer(() => link.leave(), leavesAtMs);
  const mute = { ...link, putRobots() {}, leave() {} };
  await all(run(reader("a", 2), { link: mute }), run(reader("b", 2), { afterMs: 5 }));
  expect(by("b", visits())[0]).toMatchObject({ path: "/robots.txt", startMs: fetchedAtMs });
});
