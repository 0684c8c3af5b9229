import { setTimeout as sleep } from "node:timers/promises";
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { jsonLines, project, spider } from "../project.helper.js";

const [PAGES, PER_PAGE] = [40, 100];
const COMMAND = "run spider.js --state job --recrawl -o items.jsonl --changes changes.jsonl".split(
  " ",
);
const SHOP = `obeyRobots = false;
  autoThrottle = false;
  concurrentRequests = 2;
  itemKey = "sku";
  *parse(response) {
    const { links, items } = response.json();
    yield* items;
    for (const link of links) yield response.follow(link);
  }`;

test("killed among its items and among its removals, a crawl reports each change once", async (context) => {
  let [price, count] = [1, PER_PAGE];
  const handle = ({ url }, response) => {
    const links = url === "/" ? Array.from({ length: PAGES }, (_, n) => `/${n}`) : [];
    const own = Array.from({ length: url === "/" ? 0 : count }, (_, n) => ({
      sku: `${url}-${n}`,
      price,
    }));
    response.end(JSON.stringify({ links, items: [...own, { sku: "on every page", price: 1 }] }));
  };
  const { cwd, site, start, crawl, read } = await project(
    context,
    { "spider.js": spider(SHOP) },
    handle,
  );
  const file = join(cwd, "changes.jsonl");
  async function killWhen(isTime) {
    const { child, ended } = start(...COMMAND);
    while (child.exitCode === null && !isTime()) await sleep(1);
    child.kill("SIGKILL");
    await ended;
  }
  const afterVisits =
    (more, from = site.visits.length) =>
    () =>
      site.visits.length >= from + more;

  await killWhen(afterVisits(12));
  await killWhen(afterVisits(12));
  expect((await crawl(...COMMAND)).code).toBe(0);
  [price, count] = [2, 0.6 * PER_PAGE];
  await killWhen(afterVisits(15));
  let size;
  await killWhen(
    () =>
      existsSync(file) &&
      size !== (size = statSync(file).size) &&
      read("changes.jsonl").includes("removed"),
  );
  expect((await crawl(...COMMAND.filter((word) => word !== "--recrawl"))).code).toBe(0);

  const told = jsonLines(read("changes.jsonl")).map(({ change, key }) => `${change} ${key}`);
  const countOf = (change) => told.filter((line) => line.startsWith(change)).length;
  expect(new Set(told).size).toBe(told.length);
  expect(["added", "changed", "removed"].map(countOf)).toEqual([4001, 2400, 1600]);
  expect(jsonLines(read("items.jsonl"))).toHaveLength(4001 + 2401);
});
