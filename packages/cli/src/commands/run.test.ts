import { startCrawl } from "crawl-testkit";
import { describe, expect, test, vi } from "vitest";
import { jsonLines, PARSE, project, spider } from "../project.helper.js";

const until = (condition: () => boolean) => vi.waitUntil(condition, { timeout: 30_000 });

describe.concurrent("crawl run", () => {
  test("its flags reach the crawl, and the stats go to stderr", async (t) => {
    const members = `constructor() { super(); }
      *parse() { yield { colour: this.args.colour }; setInterval(() => {}, 1000); }`;
    const { crawl, read } = await project(t, {
      "shop.ts": spider(members),
      "a.json": "[0]",
      "b.jsonl": "{}\n",
    });
    const flags =
      "-O a.json -o b.jsonl --stats s.json -s downloadDelay=20ms -a colour=a=b -a timeout=1";
    const { code, stdout, stderr } = await crawl("run", "shop.ts", ...flags.split(" "));

    expect({ code, stdout }).toEqual({ code: 0, stdout: "" });
    expect(JSON.parse(read("a.json"))).toEqual([{ colour: "a=b" }]);
    expect(jsonLines(read("b.jsonl"))).toEqual([{}, { colour: "a=b" }]);
    expect(JSON.parse(read("s.json"))).toMatchObject({ downloadDelay: 0.02, requestsCount: 1 });
    expect(stderr).toMatch(/CrawlStats: Shop finished[^]*\n127\.0\.0\.1 +1 +1 /);
    expect(stderr.match(/warning: .*/g)).toEqual([expect.stringMatching(/never read.*-s timeout/)]);
  });

  test.for<[string, string, string[], RegExp]>([
    ["a missing file", "", ["gone.ts"], /no file gone\.ts/],
    ["an unknown flag", "", ["shop.ts", "--ouput", "a"], /Did you mean --output/],
    ["a misspelt setting", "download_delay = 1;", ["shop.ts"], /Rename it to downloadDelay/],
    ["no start URLs", "", ["shop.ts", "-s", "startUrls="], /no start URLs/],
    [
      "a URL that is not http(s)",
      "",
      ["shop.ts", "-s", "startUrls=ftp://a/"],
      /startUrls\[0\].*http/,
    ],
    [
      "an unwritable output",
      "",
      ["shop.ts", "-o", "shop.ts/a.json"],
      /Cannot write .*shop\.ts\/a\.json/,
    ],
  ])("%s exits 2, with nothing sent or overwritten", async ([, members, args, message], t) => {
    const { crawl, read, site } = await project(t, {
      "shop.ts": spider(members + PARSE),
      "kept.json": "[1]",
    });
    const { code, stderr } = await crawl("run", "-O", "kept.json", ...args);
    expect(stderr).toMatch(message);
    expect(stderr).not.toContain("    at ");
    expect([code, site.visits, read("kept.json")]).toEqual([2, [], "[1]"]);
  });

  test("a spider's errors show its own line and are counted, and the crawl goes on", async (t) => {
    const members = `async *parse(response: any): any {
      if (response.url.endsWith("a")) throw new Error("boom");
      if (response.url.endsWith("b")) yield new Request(response.url);
      void Promise.reject(new Error("stray"));
      yield* response.followAll("a");
    }`;
    const { crawl, read } = await project(t, { "shop.ts": spider(members) });
    const { code, stderr } = await crawl("run", "shop.ts", "--stats", "s.json");
    const errors = jsonLines(stderr)
      .map(({ err }) => err?.stack)
      .join();
    expect(errors).toMatch(/boom\n.*shop\.ts:5:45/);
    expect(errors).toMatch(/fetch's global Request/);
    expect(errors).toMatch(/stray\n.*shop\.ts:7:/);
    expect(JSON.parse(read("s.json"))).toMatchObject({ pagesCount: 3, spiderErrorsCount: 4 });
    expect(code).toBe(3);
  });

  test.for<[string, string, number, RegExp]>([
    [
      "too few items",
      "expect = { minItems: 4 };",
      3,
      /error: The items came to 3, and at least 4 must/,
    ],
    ["a cap", "maxItems = 1;", 0, /reached maxItems/],
    [
      "nothing but failures",
      `startRequests() { return ["SITE/gone"]; }`,
      1,
      /Every request failed\. Failures: status × 1\. Statuses: .*404 × \d/,
    ],
    [
      "a failure after a this.fetch that succeeded",
      `async startRequests() { await this.fetch("SITE/"); return ["SITE/gone"]; }`,
      1,
      /No start request gave a page/,
    ],
    [
      "a fatal error",
      `onStart() { throw new Error("no key"); }`,
      1,
      /error: no key\n.*shop\.ts:4:/,
    ],
    [
      "an error thrown from a timer",
      `downloadDelay = 30; onStart() { setTimeout(() => { throw new Error("late"); }); }`,
      1,
      /Shop failed[^]*error: late/,
    ],
  ])("%s has its exit code", async ([, members, expected, message], t) => {
    const { crawl } = await project(t, { "shop.ts": spider(members + PARSE) });
    const { code, stderr } = await crawl("run", "shop.ts");
    expect(stderr).toMatch(message);
    expect(code).toBe(expected);
  });

  test("a terminal gets logs in words, and no escape sequence from a site", async (t) => {
    const members = `*parse({ text }) { this.log.info("Saw " + text); yield { text }; }`;
    const { cwd } = await project(
      t,
      {
        "shop.ts": spider(members),
        "tty.cjs":
          "for (const s of [process.stdout, process.stderr]) s.isTTY = s.getColorDepth = () => 1;",
      },
      (_, response) =>
        response.setHeader("content-type", "text/plain; charset=utf-8").end("\x1b[2J\x9b2J"),
    );
    const env = { NODE_OPTIONS: "--require ./tty.cjs", TERM: "dumb" };
    const { stdout, stderr } = await startCrawl(["run", "shop.ts"], { cwd, env }).ended;
    expect(stderr).toMatch(/^[\d:]{8} info {2}Saw \\u001b\[2J\\u009b2J$/m);
    expect(stdout).toBe('{"text":"\\u001b[2J\\u009b2J"}\n');
  });

  test.for([
    ["SIGINT", 130],
    ["SIGTERM", 143],
  ] as const)("%s ends a long delay, with the output whole", async ([signal, expected], t) => {
    const members = `downloadDelay = "1h"; obeyRobots = false; onItem() { console.log("item"); }`;
    const { start, read } = await project(t, { "shop.ts": spider(members + PARSE) });
    const { child, output, ended } = start("run", "shop.ts", "-O", "items.json");
    await until(() => output.stdout.includes("item"));
    child.kill(signal);
    const { code, stderr } = await ended;
    expect(stderr).toContain("CrawlStats: Shop stopped");
    expect(JSON.parse(read("items.json"))).toEqual([{ title: "/" }]);
    expect(code).toBe(expected);
  });

  test("a second signal ends a spider that will not close", async (t) => {
    const members = `downloadDelay = "1h";
      onClose() { return new Promise(() => setInterval(() => console.log("stuck"), 200)); }`;
    const { start, site } = await project(t, { "shop.ts": spider(members + PARSE) });
    const { child, output, ended } = start("run", "shop.ts");
    await until(() => site.visits.length > 0);
    child.kill("SIGINT");
    await until(() => output.stdout.includes("stuck"));
    child.kill("SIGINT");
    expect(await ended).toMatchObject({ code: 130, stderr: expect.stringContaining("Forced") });
  });

  test("an endless crawl stops when its reader goes away", async (t) => {
    const members = `*parse(response) { yield {}; yield response.follow("/", { dontFilter: true }); }`;
    const { start } = await project(t, { "shop.ts": spider(members) });
    const { child, ended } = start("run", "shop.ts");
    child.stdout.once("data", () => child.stdout.destroy());
    const { code, stderr } = await ended;
    expect(stderr).toContain("CrawlStats: Shop stopped");
    expect(stderr).not.toContain("EPIPE");
    expect(code).toBe(0);
  });
});
