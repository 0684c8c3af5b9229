import { hash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startDemo } from "crawl-demo";
import { startCrawl, tempFolder } from "crawl-testkit";
import { describe, expect, test, type TestContext, vi } from "vitest";
import { sqliteTable } from "../packages/engine/src/items/tables/databases.helper.js";

const WEEK_MS = 7 * 86_400_000;
const A_WEEK_LATER = `const { now } = Date; Date.now = () => now() + ${WEEK_MS};
  Object.defineProperty(performance, "timeOrigin", { value: performance.timeOrigin + ${WEEK_MS} });`;

/** The demo sites, and a folder in which to run one of the jobs against them. */
async function setUp(job: string, { onTestFinished }: TestContext) {
  const demo = await startDemo();
  onTestFinished(() => demo.server.close().closeAllConnections());
  const cwd = tempFolder(onTestFinished);
  const read = (name) => readFileSync(join(cwd, name), "utf8");
  const start = (flags: string, env = {}) =>
    startCrawl(
      ["run", join(import.meta.dirname, "jobs", job), "--stats", "stats.json", ...flags.split(" ")],
      { cwd, env: { ...process.env, ...env } },
    );
  return {
    demo,
    cwd,
    port: new URL(demo.url("books")).port,
    read,
    start,
    lines: (name) =>
      read(name)
        .split("\n")
        .slice(0, -1)
        .map((line) => JSON.parse(line)),
    /** Runs the job to its end, and gives its stats and what the sites have seen since last asked. */
    async run(flags: string, env = {}) {
      const { code, stderr } = await start(flags, env).ended;
      expect(code, stderr).toBe(0);
      return { stats: JSON.parse(read("stats.json")), hits: demo.hits.splice(0) };
    },
  };
}

const addressOf = ({ host, path }) => host + path;

describe.concurrent("whole jobs", () => {
  test("the weekly survey is killed, resumes, and asks for every listed URL a week later", async (t) => {
    const { demo, cwd, port, start, run, lines } = await setUp("weekly-survey.ts", t);
    const list = readFileSync(join(import.meta.dirname, "jobs/sites.txt"), "utf8");
    writeFileSync(join(cwd, "sites.txt"), list.replaceAll("8900", port));
    const flags = "--urls sites.txt --state job --recrawl -O pages.jsonl --failures dead.jsonl";
    const dead = ["books/book/out-of-print", "news/story/withdrawn"];

    const killed = start(flags);
    await vi.waitUntil(() => demo.hits.length >= 45, { timeout: 30_000, interval: 5 });
    killed.child.kill("SIGKILL");
    expect((await killed.ended).code).toBe(null);
    const beforeKill = new Set(demo.hits.map(addressOf));
    const hitsBeforeKill = demo.hits.length;

    const first = await run(flags);
    const pages = lines("pages.jsonl");
    const pagesOn = (host) => pages.filter(({ url }) => url.startsWith(demo.url(host)));
    expect(new Set(pages.map(({ url }) => url)).size).toBe(pages.length);
    expect(
      ["books", "news", "weather", "calendar", "down"].map((host) => pagesOn(host).length),
    ).toEqual([15, 21, 5, 25, 0]);
    expect(["kyoto", "volga", "bistro"].map((host) => pagesOn(host)[0].title)).toEqual([
      "京都の天気",
      "Новости Волги",
      "Café à 2 €",
    ]);
    // Only what was under way at the kill is fetched again.
    const repeats = first.hits
      .slice(hitsBeforeKill)
      .filter((hit) => hit.path !== "/robots.txt" && beforeKill.has(addressOf(hit)));
    expect(repeats.length).toBeLessThanOrEqual(10);
    expect(first.stats.domains["weather.localhost"].minGap).toBeGreaterThanOrEqual(0.5);
    const weather = first.hits.filter(({ host }) => host === "weather");
    expect(weather.at(-1).atMs - weather[0].atMs).toBeGreaterThan(2000);
    expect(new Set(lines("dead.jsonl").map(({ url }) => url))).toEqual(
      new Set([
        demo.url("books", "/book/out-of-print"),
        demo.url("news", "/story/withdrawn"),
        demo.url("down"),
      ]),
    );
    expect(first.hits.map(addressOf)).toEqual(expect.arrayContaining(dead));

    const second = await run(flags, {
      NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(A_WEEK_LATER)}`,
    });
    expect(second.hits.map(addressOf)).toEqual(expect.arrayContaining(dead));
    expect(second.hits.some(({ host }) => host === "down")).toBe(true);
    expect(lines("pages.jsonl")).toHaveLength(pages.length);
  });

  const login = { ORDERS_USER: "demo", ORDERS_PASSWORD: "demo" };

  test("the order export gets no 429, and each id once", async (t) => {
    const { port, run, read } = await setUp("order-export.ts", t);
    const { hits, stats } = await run(`-a port=${port} -O orders.csv`, login);
    const count = (path, status) =>
      hits.filter((hit) => hit.path.startsWith(path) && hit.status === status).length;

    expect(count("/", 429)).toBe(0);
    expect(count("/login", 303)).toBe(1);
    expect(count("/v1/orders/search", 200)).toBe(8);
    expect(count("/v1/refunds/", 200)).toBe(67);
    // A token lasts for 30 of those 75 calls, so two expire, and each is replaced just once.
    expect(count("/token", 200)).toBe(3);
    expect(count("/v1/", 401)).toBeGreaterThan(2);
    expect(Object.keys(stats.domains)).toEqual(["provider"]);

    const [header, ...rows] = read("orders.csv")
      .trim()
      .split(/\r?\n/)
      .map((line) => line.split(","));
    expect(header).toEqual(["id", "total", "refunded", "reason"]);
    expect(rows.map(([id]) => Number(id)).sort((a, b) => a - b)).toEqual(
      Array.from({ length: 200 }, (_, index) => index + 1),
    );
    expect(rows.filter(([, , , reason]) => reason)).toHaveLength(67);
  });

  test("the order export's hourly limit counts both hosts", async (t) => {
    const { demo, port, start } = await setUp("order-export.ts", t);
    const limits = '[{"requests":20,"per":"1s"},{"requests":24,"per":"1h"}]';
    const { child, output, ended } = start(
      `-a port=${port} -s rateLimitPerDomain=${limits}`,
      login,
    );
    const isWaiting = () => /waiting .*\d[hms] for rateLimitPerDomain/.test(output.stderr);
    await vi.waitUntil(() => isWaiting() && demo.hits.length >= 24, { timeout: 50_000 });
    child.kill();
    await ended;
    expect(demo.hits).toHaveLength(24);
    expect(new Set(demo.hits.map(({ host }) => host))).toEqual(new Set(["orders", "refunds"]));
  });

  test("the order export fails on a wrong password, before it calls the API", async (t) => {
    const { demo, port, start } = await setUp("order-export.ts", t);
    const { code, stderr } = await start(`-a port=${port}`, { ...login, ORDERS_PASSWORD: "no" })
      .ended;
    expect([code, stderr]).toEqual([1, expect.stringContaining("The login failed.")]);
    expect(demo.hits.map(({ path }) => path)).toEqual(["/robots.txt", "/login", "/login"]);
  });

  test("the post export saves each attachment once, and keeps a post that lacks one", async (t) => {
    const { cwd, port, run, lines } = await setUp("post-export.ts", t);
    const night = async () => {
      const { hits } = await run(`-a port=${port} --state job --recrawl -O posts.jsonl`);
      const files = hits.filter(({ path }) => /files|download/.test(path));
      const posts = lines("posts.jsonl").sort((a, b) => a.url.localeCompare(b.url));
      return { statuses: files.map(({ status }) => status!).sort((a, b) => a - b), posts };
    };

    const { statuses, posts } = await night();
    expect(statuses).toEqual([200, 200, 200, 200, 206, 404]);
    expect(
      posts.map(({ attachments }) => attachments.map(({ bytes, error }) => bytes ?? error)),
    ).toEqual([
      [20_000],
      [30_000, 20_000],
      [40_000, "The server answered 404 Not Found."],
      [3_000_000],
      [],
    ]);
    for (const { path, sha256 } of posts.flatMap(({ attachments }) => attachments))
      if (path) expect(hash("sha256", readFileSync(join(cwd, path)))).toBe(sha256);
    const names = readdirSync(join(cwd, "attachments")).map((name) => name.replace(/-\w+/, ""));
    expect(names.sort()).toEqual(["download.mp4", "menu.pdf", "menu.pdf", "rules.pdf"]);

    expect(await night()).toEqual({ statuses: [304, 304, 304, 304, 404], posts });
  });

  test("the price monitor keeps a row for each book, and tells what a restock changed", async (t) => {
    const { demo, cwd, port, run, lines } = await setUp("price-monitor.ts", t);
    const night = async () => {
      await run(`-a port=${port} --state job --recrawl -o shop.sqlite --changes changes.jsonl`);
      return lines("changes.jsonl").map(({ change, key }) => `${change} ${new URL(key).pathname}`);
    };
    const first = await night();
    expect(first.filter((line) => line.startsWith("added"))).toHaveLength(12);
    expect(await night()).toEqual(first);

    demo.hosts.books.reply(new URL(demo.url("books", "/restock")), { method: "POST" });
    expect((await night()).slice(12).sort()).toEqual([
      "added /book/13",
      "changed /book/2",
      "removed /book/1",
    ]);
    const rows = await sqliteTable(cwd).query("SELECT title, price FROM items");
    expect(rows).toHaveLength(13);
    expect(rows).toContainEqual({ title: "The Patient Harbour", price: 7.75 });
  });

  test("the nightly recrawl fetches only what has changed", async (t) => {
    const { demo, port, run, lines } = await setUp("nightly-changes.ts", t);
    const night = async () => {
      const { hits } = await run(`-a port=${port} --state job --recrawl -O changed.jsonl`);
      return { paths: hits.map(({ path }) => path).sort(), items: lines("changed.jsonl") };
    };
    const parts = [0, 1, 2, 3].map((part) => `/sitemap-${part}.xml.gz`);
    const listings = ["/robots.txt", ...parts, "/sitemap-index.xml"];

    expect((await night()).items).toHaveLength(1000);
    expect(await night()).toEqual({ paths: listings, items: [] });

    const edited = demo.hosts.wiki.edit();
    const { paths, items } = await night();
    expect(edited).toHaveLength(100);
    expect(items.map(({ url }) => new URL(url).pathname).sort()).toEqual(edited.sort());
    expect(items.every(({ revision }) => revision === 2)).toBe(true);
    expect(paths).toEqual([...edited, ...listings]);
  });
});
