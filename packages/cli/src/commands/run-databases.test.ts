import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { findProgram, startRedis } from "crawl-testkit";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  initdb,
  numbersIn,
  sqliteTable,
  usePostgres,
} from "../../../engine/src/items/tables/databases.helper.js";
import { jsonLines, project, spider } from "../project.helper.js";

const postgres = usePostgres();
const SAVED = ["run", "spider.js", "--state", "job"];
const MEMBERS = `obeyRobots = false; autoThrottle = false; concurrentRequests = 4; maxAttempts = 1;
  *parse(response) {
    const n = Number(response.css("title").text());
    yield { n, ["from" + Math.floor(n / 100)]: true };
    yield* response.followAll("a");
  }`;
const files = { "spider.js": spider(MEMBERS) };

/** A tree of `shop.size` pages, of which those in `shop.broken` fail. */
const tree =
  (shop) =>
  ({ url }, response) => {
    const n = Number(url.slice(1));
    const links = [1, 2, 3, 4].map((step) => 4 * n + step).filter((child) => child < shop.size);
    response.statusCode = shop.broken?.includes(n) ? 400 : 200;
    const page = `<title>${n}</title>${links.map((child) => `<a href="/${child}"></a>`).join("")}`;
    setTimeout(() => response.end(page), n % 5);
  };
const upTo = (length) => Array.from({ length }, (_, n) => n);
const sorted = (numbers) => numbers?.toSorted((a, b) => a - b);

async function afterVisits(count, site, child) {
  const target = site.visits.length + count;
  while (child.exitCode === null && site.visits.length < target) await sleep(1);
}

test("-O changes a table only on a good night, or when a retry mends a bad one", async (context) => {
  const shop = { size: 12, broken: [] };
  const { cwd, crawl } = await project(context, files, tree(shop));
  const table = sqliteTable(cwd);
  const night = async (...flags) => {
    const { code } = await crawl(...SAVED, "-O", "shop.sqlite", ...flags);
    return [code, sorted(await numbersIn(table)), sorted(await numbersIn(table, "_new"))];
  };
  expect(await night()).toEqual([0, upTo(12), undefined]);
  Object.assign(shop, { size: 14, broken: [12, 13, 11] });
  expect(await night("--recrawl")).toEqual([3, upTo(12), upTo(11)]);
  shop.broken = [];
  expect(await night("--retry-failed")).toEqual([0, upTo(14), undefined]);
  expect(await night("--recrawl", "-s", "incremental=true")).toEqual([2, upTo(14), undefined]);
});

test("a driver is loaded only for its own database", async (context) => {
  const tell = `onClose() { console.log(Object.keys(createRequire("/").cache).join("\\n")); }`;
  const source = `import { createRequire } from "node:module"; ${spider(MEMBERS + tell)}`;
  const { crawl } = await project(context, { "spider.js": source }, tree({ size: 1 }));
  const driversFor = async (target) => {
    const { stdout } = await crawl("run", "spider.js", "-o", target);
    return ["libsql", "pg"].filter((name) => stdout.includes(join("node_modules", name, "/")));
  };
  expect([await driversFor("a.jsonl"), await driversFor("a.db")]).toEqual([[], ["libsql"]]);
});

test("a mistyped URL is refused without its password", async (context) => {
  const { crawl } = await project(context, files);
  const runs = ["postgress://", "postgres//", ""].map((scheme) =>
    crawl("run", "spider.js", "-o", `${scheme}me:coffee@127.0.0.1:1/shop`),
  );
  for (const { code, stderr } of await Promise.all(runs))
    expect([code, stderr.includes("coffee")]).toEqual([2, false]);
});

describe.skipIf(!initdb)("with PostgreSQL", () => {
  test("through kills and a server's crash, each output has each item once", async (context) => {
    const { site, cwd, start, read } = await project(context, files, tree({ size: 400 }));
    const [server, table] = [postgres.server(), postgres.table()];
    const outputs = ["-o", "items.jsonl", "-o", "shop.sqlite", "-O", table.target];
    const command = [...SAVED, ...outputs, "--report", "report.html", "--log-level", "trace"];
    for (const count of fc.sample(fc.noBias(fc.integer({ min: 1, max: 60 })), {
      seed: 1,
      numRuns: 4,
    })) {
      const { child, ended } = start(...command);
      await afterVisits(count, site, child);
      child.kill("SIGKILL");
      expect((await ended).code).toBeNull();
    }

    const { child, output, ended } = start(...command);
    await afterVisits(20, site, child);
    await server.kill();
    await expect.poll(() => output.stderr, { timeout: 20_000 }).toContain("The crawl waits for it");
    await server.restart();
    expect((await ended).code).toBe(0);

    const inFile = jsonLines(read("items.jsonl")).map(({ n }) => n);
    const all = [inFile, await numbersIn(sqliteTable(cwd)), await numbersIn(table)];
    expect(all.map(sorted)).toEqual([upTo(400), upTo(400), upTo(400)]);
    const written = readdirSync(cwd, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1"));
    expect([output.stderr, ...written].filter((text) => text.includes(server.password))).toEqual(
      [],
    );
  });

  test.for([
    ["a signal", ["SIGTERM"], 1],
    ["a forced end", ["SIGINT", "SIGINT"], 130],
  ] as const)(
    "with no saved job, the items that wait for it outlive %s",
    async ([, signals, exitCode], context) => {
      const { site, start, read } = await project(context, files, tree({ size: 4000 }));
      const [server, table] = [postgres.server(), postgres.table()];
      const { child, output, ended } = start(
        "run",
        "spider.js",
        "-o",
        table.target,
        "-o",
        "all.jsonl",
      );
      await afterVisits(40, site, child);
      await server.kill();
      await expect
        .poll(() => output.stderr, { timeout: 20_000 })
        .toContain("The crawl waits for it");
      const [first, second] = signals;
      child.kill(first);
      await expect.poll(() => output.stderr, { timeout: 20_000 }).toContain("Stopping on");
      // Repeated, since signals that are close together count as one.
      const forcing = second && setInterval(() => child.kill(second), 200);
      const { code, stderr } = await ended.finally(() => clearInterval(forcing));
      await server.restart();

      const numbersOf = (file) => jsonLines(read(file)).map(({ n }) => n);
      const kept = numbersOf(/kept in .*(crawl-unstored-\w+\.jsonl)/.exec(stderr)[1]);
      const found = new Set([...((await numbersIn(table)) ?? []), ...kept]);
      expect([code, sorted([...found])]).toEqual([exitCode, sorted(numbersOf("all.jsonl"))]);
    },
  );

  test("a wrong password is named before any request, and is not shown", async (context) => {
    const { site, crawl } = await project(context, files);
    const { url, password } = postgres.server();
    const { code, stderr } = await crawl("run", "spider.js", "-o", url.replace(password, "coffee"));
    expect([code, site.visits.length]).toEqual([2, 0]);
    expect(stderr).toContain("password authentication failed");
    expect(stderr).not.toContain("coffee");
  });

  test.skipIf(!findProgram("redis-server"))(
    "a farm's workers replace one table together",
    async (context) => {
      const keyed = { "spider.js": spider(`itemKey = "n"; ${MEMBERS}`) };
      const { site, start, crawl } = await project(context, keyed, tree({ size: 200 }));
      const [redis, table] = [await startRedis(), postgres.table()];
      context.onTestFinished(() => redis.close());
      const command = ["run", "spider.js", "--redis", redis.url, "-O", table.target];
      const first = start(...command);
      await afterVisits(30, site, first.child);
      first.child.kill("SIGTERM");
      const [, ...others] = await Promise.all([first.ended, crawl(...command), crawl(...command)]);
      expect(others.map(({ code }) => code)).toEqual([0, 0]);
      expect([sorted(await numbersIn(table)), await numbersIn(table, "_new")]).toEqual([
        upTo(200),
        undefined,
      ]);
    },
  );
});
