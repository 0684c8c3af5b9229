import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startCrawl } from "crawl-testkit";
import { expect, test, vi } from "vitest";
import { jsonLines, project, spider } from "../project.helper.js";

vi.setConfig({ testTimeout: 120_000 }); // Each starts the command many times.

const RUN = ["run", "spider.js", "--state", "job", "-o", "o.jsonl", "--failures", "failed.jsonl"];
const PATHS = Array.from({ length: 30 }, (_, page) => `/${page}`);
const SMALL_HEAP = { ...process.env, NODE_OPTIONS: "--max-old-space-size=64" };
const KILL = 'process.kill(process.pid, "SIGKILL");';

const hub = ({ url }, response) =>
  response.end(url === "/" ? PATHS.map((path) => `<a href="${path}"></a>`).join("") : "");

/** Every callback waits a little, so that many are under way when the one for /7 does its deed. */
const spiderThat = (deed, members = "") =>
  spider(`obeyRobots = false; autoThrottle = false; ${members}
    async *parse(response) {
      const path = new URL(response.url).pathname;
      await new Promise((resolve) => setTimeout(resolve, 20));
      if (path === "/7") { ${deed} }
      if (path !== "/") yield { path };
      yield* response.followAll("a");
    }`);

const pathsIn = (text) =>
  jsonLines(text)
    .map(({ path }) => path)
    .sort((a, b) => a.slice(1) - b.slice(1));

test.for<[string, string, number]>([
  ["a callback that kills the process", spiderThat(KILL), 4],
  ["a callback that fills the heap", spiderThat("for (const a = []; ; ) a.push([a.length]);"), 4],
  ["a callback and an onError that both do", spiderThat(KILL, `onError() { ${KILL} }`), 6],
  ["isBlocked", spiderThat("", `isBlocked({ url }) { if (url.endsWith("/7")) ${KILL} }`), 4],
  [
    "a middleware",
    spiderThat(
      "",
      `middleware = [({ url }, next) => { if (url.endsWith("/7")) ${KILL} return next(); }];`,
    ),
    4,
  ],
])("%s fails its own request, and no other", async ([, source, expected], context) => {
  const { cwd, read, site } = await project(context, { "spider.js": source }, hub);
  let [crashes, last] = [-1, undefined];
  do last = await startCrawl(RUN, { cwd, env: SMALL_HEAP }).ended;
  while (++crashes < 10 && (last.code === null || last.code > 3));
  expect(crashes).toBe(expected);
  expect(last.stderr).toContain(`times while it handled ${site.url("/7")}`);
  expect(jsonLines(read("failed.jsonl")).map(({ url }) => url)).toEqual([site.url("/7")]);
  expect(pathsIn(read("o.jsonl"))).toEqual(PATHS.filter((path) => path !== "/7"));
});

test.for([
  ["with nothing left to wait for", ""],
  ["beside a timer", "maxWait = 2; timeout = 2; onStart() { setInterval(() => {}, 1000); }"],
])("a callback that never returns, %s, holds up its pass twice", async ([, members], context) => {
  const source = spiderThat("await new Promise(() => {});", members);
  const { read, crawl, site } = await project(context, { "spider.js": source }, hub);
  const night = () => crawl(...RUN, "--log-file", "crawl.log");
  const codes = [(await night()).code, (await night()).code, (await night()).code];
  expect(codes).toEqual([1, 1, 0]);
  expect(read("crawl.log")).toMatch(/"level":50.*The callback for \S+\/7 (awaits|has not)/);
  expect(jsonLines(read("failed.jsonl")).map(({ url }) => url)).toEqual([site.url("/7")]);
  expect(pathsIn(read("o.jsonl"))).toEqual(PATHS.filter((path) => path !== "/7"));
});

test("a request is not blamed for kills that find it waiting", async (context) => {
  const waits = `if (process.env.WAIT) {
    setTimeout(() => process.getBuiltinModule("node:fs").writeFileSync("waiting", ""), 50);
    await new Promise((resolve) => setTimeout(resolve, 50_000));
  }`;
  const { cwd, read, crawl } = await project(context, { "spider.js": spiderThat(waits) }, hub);
  for (let kills = 0; kills < 7; kills++) {
    const { child, ended } = startCrawl(RUN, { cwd, env: { ...process.env, WAIT: "1" } });
    while (child.exitCode === null && !existsSync(join(cwd, "waiting"))) await sleep(5);
    await sleep(100);
    child.kill("SIGKILL");
    expect((await ended).code).toBe(null);
    rmSync(join(cwd, "waiting"));
  }
  expect((await crawl(...RUN)).code).toBe(0);
  expect(pathsIn(read("o.jsonl"))).toEqual(PATHS);
});

test("an endless site ends in good order before the heap does", async (context) => {
  let count = 0;
  const endless = (_, response) =>
    response.end(Array.from({ length: 500 }, () => `<a href="/${count++}"></a>`).join(""));
  const source = spiderThat("", 'onClose() { console.error("closed"); }');
  const { cwd, read } = await project(context, { "spider.js": source }, endless);
  const args = ["run", "spider.js", "-o", "o.json"];
  const { code, stderr } = await startCrawl(args, { cwd, env: SMALL_HEAP }).ended;
  expect(code).toBe(1);
  for (const text of ["running out of memory", "--state", "CrawlStats", "closed"])
    expect(stderr).toContain(text);
  expect(JSON.parse(read("o.json")).length).toBeGreaterThan(10);
});

test("garbage that awaits collection is no reason to end", async (context) => {
  const litters = `const kept = Array.from({ length: 3 }, () => Array(1e6).fill(0));
    for (let round = 0; round < 30; round++) {
      kept[round % 3] = Array(1e6).fill(round);
      await new Promise((resolve) => setTimeout(resolve, 30));
    }`;
  const { cwd } = await project(context, { "spider.js": spiderThat(litters) }, hub);
  const { code, stdout } = await startCrawl(["run", "spider.js"], { cwd, env: SMALL_HEAP }).ended;
  expect([code, pathsIn(stdout)]).toEqual([0, PATHS]);
});
