import { execSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { jsonLines, project, spider } from "../project.helper.js";

const PAGES = 150;
const ALL = Array.from({ length: PAGES }, (_, page) => page);
const RUN = ["run", "spider.js", "--state", "job", "-o", "o.jsonl", "-o", "o.csv"];

/** A job that two runs have left unfinished, so that its store has a table and a long log. */
async function halfDone(context) {
  const source = spider(`obeyRobots = false; autoThrottle = false; concurrentRequests = 2;
    *parse(response) {
      yield { page: Number(response.css("title::text").get()) };
      yield* response.followAll("a");
    }`);
  const folder = await project(context, { "spider.js": source }, ({ url }, response) => {
    const page = Number(url.slice(1));
    const links = [1, 2, 3].map((n) => 3 * page + n).filter((child) => child < PAGES);
    response.end(`<title>${page}</title>${links.map((n) => `<a href="/${n}"></a>`).join("")}`);
  });
  for (const cap of [10, 90]) await folder.crawl(...RUN, "-s", `maxPages=${cap}`);
  const store = join(folder.cwd, "job/crawl-store");
  const file = (pattern) =>
    join(
      store,
      fs.readdirSync(store).findLast((n) => pattern.test(n)),
    );
  const sorted = (pages) => pages.sort((a, b) => a - b);
  const pages = () => [
    sorted(jsonLines(folder.read("o.jsonl")).map(({ page }) => page)),
    sorted(folder.read("o.csv").match(/\d+/g).map(Number)),
  ];
  return { ...folder, file, pages, sorted };
}

function zero(file, at, length) {
  fs.writeFileSync(file, fs.readFileSync(file).fill(0, at, at + length));
}

test("zeros in the log are named, and the way on gives each item once", async (context) => {
  const { crawl, file, pages, cwd } = await halfDone(context);
  zero(file(/\.log$/), 12_288, 4096);
  const before = pages();
  const [refused, again] = [await crawl(...RUN), await crawl(...RUN)];
  expect(refused).toMatchObject({ code: 2, stderr: again.stderr });
  expect(refused.stderr).toMatch(/damaged: the log \d+\.log is unreadable/);
  expect(pages()).toEqual(before);

  execSync(/Cut the log there, with: (.+)/.exec(refused.stderr)[1], { cwd });
  expect((await crawl(...RUN)).code).toBe(0);
  expect(pages()).toEqual([ALL, ALL]);
});

test("a log whose end never reached the disk needs no help", async (context) => {
  const { crawl, file, pages } = await halfDone(context);
  const log = file(/\.log$/);
  fs.writeFileSync(log, fs.readFileSync(log).fill(0, fs.statSync(log).size - 4096));
  expect((await crawl(...RUN)).code).toBe(0);
  expect(pages()).toEqual([ALL, ALL]);
});

test.for<[string, (file) => void]>([
  ["log \\S+ is unreadable at byte 0", (file) => zero(file(/\.log$/), 0, 4096)],
  [
    "log \\S+ is unreadable at byte 0",
    (file) => fs.writeFileSync(file(/\.log$/), Buffer.alloc(4096)),
  ],
  ["log .* is missing", (file) => fs.rmSync(file(/\.log$/))],
  ["table \\S+ has 100 of", (file) => fs.truncateSync(file(/\.ldb$/), 100)],
  ["table \\S+ is missing", (file) => fs.rmSync(file(/\.ldb$/))],
  ["MANIFEST\\S+ is unreadable", (file) => fs.writeFileSync(file(/MANIFEST/), "x".repeat(99))],
  ["CURRENT is missing", (file) => fs.rmSync(file(/CURRENT/))],
])("damage is named (%s), and the way on keeps the items", async ([cause, harm], context) => {
  const { crawl, file, pages, sorted, cwd } = await halfDone(context);
  const [before] = pages();
  harm(file);
  const { code, stderr } = await crawl(...RUN);
  expect(code).toBe(2);
  expect(stderr).toMatch(new RegExp(`is damaged: .*${cause}`));
  expect(stderr).not.toContain("full");

  for (const path of /delete only (\S+) and (\S+),/.exec(stderr).slice(1))
    fs.rmSync(join(cwd, path), { recursive: true });
  expect((await crawl(...RUN)).code).toBe(0);
  const both = sorted([...before, ...ALL]);
  expect(pages()).toEqual([both, both]);
});

test("a damaged marker can be deleted, and the job carries on", async (context) => {
  const { crawl, pages, cwd } = await halfDone(context);
  fs.writeFileSync(join(cwd, "job/crawl-job.json"), "\0\0\0");
  expect((await crawl(...RUN)).stderr).toContain("crawl-job.json is damaged. Delete it");
  fs.rmSync(join(cwd, "job/crawl-job.json"));
  expect((await crawl(...RUN)).code).toBe(0);
  expect(pages()).toEqual([ALL, ALL]);
});
