import { execFile } from "node:child_process";
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CRAWL_BIN } from "crawl-testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { jsonLines, project, spider } from "../project.helper.js";

const SAVED = ["run", "spider.js", "--state", "job"];

/** A tree of this many pages, in which every seventh is behind a redirect. */
const tree =
  (size) =>
  ({ url }, response) => {
    const page = Number(/\d+/.exec(url) ?? 0);
    if (url.startsWith("/moved")) return response.writeHead(301, { location: `/${page}` }).end();
    const links = [1, 2, 3, 4]
      .map((n) => 4 * page + n)
      .filter((child) => child < size)
      .map((child) => `<a href="${child % 7 ? "" : "/moved"}/${child}"></a>`);
    setTimeout(() => response.end(`<title>${page}</title>${links.join("")}`), page % 5);
  };

/** It tells new from old by its state, and awaits between changing that and yielding. */
const STATEFUL = `obeyRobots = false;
  autoThrottle = false;
  concurrentRequests = 4;
  state = { seen: new Set() };
  async *parse(response) {
    const page = Number(response.css("title::text").get());
    if (this.state.seen.has(page)) return;
    this.state.seen.add(page);
    yield { page, text: 'é, "and" ' + "x".repeat(page) };
    if (page % 3 === 0) await new Promise((resolve) => setTimeout(resolve, 3));
    if (page % 2 === 0) yield { page, text: "", late: page };
    yield* response.followAll("a");
  }`;

async function until(isSo, child) {
  while (child.exitCode === null && !isSo()) await sleep(1);
}

const sorted = (values) => values.map((value) => JSON.stringify(value)).sort();

test.concurrent("killed at many points, a crawl gives the files of a clean run", async (context) => {
  const PAGES = 600;
  const files = { "spider.js": spider(STATEFUL) };
  const { site, cwd, start, crawl, read } = await project(context, files, tree(PAGES));
  const outputs = (stem) => ["jsonl", "json", "csv"].flatMap((end) => ["-O", `${stem}.${end}`]);
  const command = [...SAVED, ...outputs("killed"), "--stats", "stats.json"];
  const sizeOf = (name) => statSync(join(cwd, name), { throwIfNoEntry: false })?.size;
  const afterVisits = (count) => {
    const target = site.visits.length + count;
    return () => site.visits.length >= target;
  };
  const onNextWrite = (isLateEnough) => {
    let size;
    return () => isLateEnough() && (size ??= sizeOf("killed.jsonl")) !== sizeOf("killed.jsonl");
  };
  const counts = fc.sample(fc.noBias(fc.integer({ min: 1, max: 60 })), { seed: 1, numRuns: 10 });
  const killPoints = [
    () => () => existsSync(join(cwd, "job")),
    () => () => existsSync(join(cwd, "job/outputs")),
    ...counts.map(
      (count, n) => () => (n % 2 ? onNextWrite(afterVisits(count)) : afterVisits(count)),
    ),
    // While the other formats are being rendered.
    () => () =>
      readdirSync(cwd).some((name) => name.includes("killed.json.") || name === "killed.json"),
  ];

  const codes = [];
  for (const killPoint of killPoints) {
    const { child, ended } = start(...command);
    await until(killPoint(), child);
    child.kill("SIGKILL");
    codes.push((await ended).code);
  }
  expect(codes.slice(0, -1)).toEqual(killPoints.slice(1).map(() => null));
  expect(await crawl(...command)).toMatchObject({ code: 0 });
  const repeats = site.visits.length - new Set(site.visits.map(({ path }) => path)).size;
  expect(repeats).toBeLessThanOrEqual(16 * killPoints.length);

  await crawl("run", "spider.js", ...outputs("clean"));
  const contents = (stem) => ({
    jsonl: read(`${stem}.jsonl`).split("\n").sort(),
    json: sorted(JSON.parse(read(`${stem}.json`))),
    csv: read(`${stem}.csv`).split("\r\n").sort(),
  });
  expect(contents("clean").json).toHaveLength(1.5 * PAGES);
  expect(contents("killed")).toEqual(contents("clean"));
  expect(JSON.parse(read("stats.json"))).toMatchObject({
    itemsScraped: 1.5 * PAGES,
    pagesCount: PAGES,
  });
  expect(readdirSync(cwd).filter((name) => name.startsWith("."))).toEqual([]);
}, 120_000);

test.concurrent("a crash loop cannot overspend a quota", async (context) => {
  const members = `obeyRobots = false; rateLimitPerDomain = { requests: 3, per: "1h", burst: 3 };
    parse(response) { return response.followAll("a"); }`;
  let running;
  const { site, start, crawl } = await project(context, { "spider.js": spider(members) }, () =>
    running.child.kill("SIGKILL"),
  );
  for (let crashes = 0; crashes < 3; crashes++) {
    running = start(...SAVED);
    expect((await running.ended).code).toBeNull();
  }
  expect(await crawl(...SAVED, "-s", "maxTime=2s")).toMatchObject({ code: 0 });
  expect(site.visits).toHaveLength(3);
});

test.concurrent("a held folder refuses a second crawl, and tells its status", async (context) => {
  let isHanging = true;
  const handle = ({ url }, response) => {
    if (url === "/slow" && isHanging) return;
    response.writeHead(url === "/gone" ? 404 : 200).end('<a href="/slow"></a><a href="/gone"></a>');
  };
  const { site, start, crawl, read } = await project(
    context,
    { "spider.js": spider().replace("async", "autoThrottle = false; async") },
    handle,
  );
  const command = [...SAVED, "-o", "items.json"];
  const status = async () => JSON.parse((await crawl("status", "job", "--json")).stdout);
  const { child, ended } = start(...command);
  await until(() => site.visits.length === 4, child);

  expect(await crawl(...command)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("in use"),
  });
  const counts = { pages: 1, items: 1, pending: 1, failures: { status: 1 } };
  await context.expect
    .poll(status, { timeout: 30_000 })
    .toMatchObject({ phase: "running", ...counts });

  child.kill("SIGTERM");
  expect((await ended).code).toBe(143);
  expect(JSON.parse(read("items.json"))).toHaveLength(1);
  expect(await status()).toMatchObject({ phase: "unfinished", ...counts });

  isHanging = false;
  await crawl(...command);
  const { stdout } = await crawl("status", "job");
  expect(stdout).toMatch(
    /Pass 1 is finished.*\ngood .*\ndone +2 pages, 2 items, 0 lost\npending +0\nfailed +1/,
  );
  expect(stdout).toContain(`${site.url("/gone")}  The server answered 404`);
});

test.concurrent("status refuses a folder that holds no job, and leaves it alone", async (context) => {
  const { cwd, crawl } = await project(context, {});
  expect(await crawl("status", ".")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("no saved job"),
  });
  expect(readdirSync(cwd)).toEqual([]);
});

// A limit on the size of files stands in for a full disk: a write fails part of the way through.
test.concurrent.for([
  ["the output", "Cannot write to", 5000],
  ["the job", "Cannot save the job", 0],
])(
  "a disk with no room for %s stops the run, and loses nothing",
  async ([, problem, padding], context) => {
    const members = `obeyRobots = false; autoThrottle = false;
    *parse(response) {
      yield { url: response.url, padding: "x".repeat(${padding}) };
      yield* response.followAll("a", { meta: { padding: "x".repeat(${5000 - padding}) } });
    }`;
    const { cwd, crawl, read } = await project(
      context,
      { "spider.js": spider(members) },
      tree(100),
    );
    const command = [...SAVED, "-o", "items.jsonl"];
    const limited = [
      "-c",
      'ulimit -f 200; exec "$@"',
      "sh",
      process.execPath,
      CRAWL_BIN,
      ...command,
    ];
    const error = await new Promise((resolve) => execFile("sh", limited, { cwd }, resolve));
    expect(error).toMatchObject({ code: 1, message: expect.stringContaining(problem) });

    expect(await crawl(...command)).toMatchObject({ code: 0 });
    const urls = jsonLines(read("items.jsonl")).map(({ url }) => url);
    expect([urls.length, new Set(urls).size]).toEqual([100, 100]);
  },
);
