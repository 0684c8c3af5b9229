import { existsSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startCrawl } from "crawl-testkit";
import { describe, expect, test, vi } from "vitest";
import { jsonLines, PARSE, project, spider } from "../project.helper.js";

const until = (condition) => vi.waitUntil(condition, { timeout: 50_000 });

/** The files of a folder `spiders`, from each spider's name and members. */
const spiders = (membersByName: Record<string, string>) =>
  Object.fromEntries(
    Object.entries(membersByName).map(([name, members]) => [
      `spiders/${name}.ts`,
      spider(`name = "${name}"; ${members}`),
    ]),
  );

/** Each row of the closing table, as its items and its verdict. */
const tableOf = (stderr: string) =>
  Object.fromEntries(
    [...stderr.matchAll(/^(\S+) +([\d,-]+) +[\d-]+ +[\d-]+ +\S+ {2}(.+)$/gm)].map(
      ([, name, items, verdict]) => [name, `${items} ${verdict}`],
    ),
  );

describe.concurrent("crawl run with a project", () => {
  test("no fault of one spider takes another down, and the table names each", async (t) => {
    const { cwd, read } = await project(t, {
      ...spiders({
        a_good: PARSE,
        exits: "onStart() { process.exit(0); } parse() {}",
        hoards: "onStart() { for (const all = []; ; ) all.push({ all }); } parse() {}",
        loops: `maxWait = 1; timeout = 1; onStart() { /(a+)+$/.test("a".repeat(99) + "!"); } parse() {}`,
        timer: `onStart() { setTimeout(() => { throw new Error("tick"); }); return new Promise(() => {}); } parse() {}`,
        waits: "onStart() { return new Promise(() => {}); } parse() {}",
        z_good: `onClose() { setTimeout(() => { for (;;); }, 60_000); } ${PARSE}`,
      }),
      "spiders/ends.ts": "export {}; process.exit(0);",
      "spiders/never.ts": "export {}; await new Promise(() => {});",
      "spiders/typo.ts": "export default class {",
    });
    const env = { ...process.env, NODE_OPTIONS: "--max-old-space-size=96" };
    const args = [
      "run",
      "spiders",
      "-O",
      "{name}.json",
      "--state",
      "state/{name}",
      "--log-file={name}.log",
    ];
    const { code, stderr } = await startCrawl(args, { cwd, env, timeout: 120_000 }).ended;

    expect(tableOf(stderr), stderr).toEqual({
      a_good: "3 finished",
      exits: "0 failed",
      hoards: "- failed",
      loops: "- failed",
      "spiders/ends.ts": "- cannot be loaded",
      "spiders/never.ts": "- cannot be loaded",
      "spiders/typo.ts": "- cannot be loaded",
      timer: "0 failed",
      waits: "0 stalled",
      z_good: "3 finished",
    });
    expect(stderr.match(/^error: .*/gm)).toEqual(
      [
        /exits: It called process\.exit\(0\)/,
        /hoards: It ran out of memory/,
        /loops: Its code has kept its thread busy/,
        /ends\.ts\. It called process\.exit/,
        /never\.ts\. It awaits something that can never happen/,
        /typo\.ts\. Expected/,
        /timer: tick/,
        /waits: The opening of the spider .* can never happen/,
      ].map((cause) => expect.stringMatching(cause)),
    );
    expect(stderr).toMatch(/tick\n +at .*timer\.ts:4:/);
    expect(read("loops.log")).toContain("kept its thread busy");
    expect(read("hoards.log")).toContain("ran out of memory");
    expect([code, JSON.parse(read("z_good.json")).length]).toEqual([1, 3]);
  }, 130_000);

  test("process.exit() ends its spider with whole outputs, and loses no request", async (t) => {
    const leaves = `async *parse(response) {
      if (response.url.endsWith("/b") && !existsSync("go")) { exit(7); yield { isPastExit: true }; }
      yield { url: response.url };
      yield* response.followAll("a");
    }`;
    const files = spiders({ a: `concurrentRequests = 1; ${leaves}` });
    files["spiders/a.ts"] +=
      `import { existsSync } from "node:fs"; import { exit } from "node:process";`;
    const { cwd, crawl, read, site } = await project(t, files);
    const args = "run spiders -o a.json --state s".split(" ");
    const urls = () => JSON.parse(read("a.json")).map(({ url }) => url);

    const { code, stderr } = await crawl(...args);
    expect(stderr).toMatch(/error: a: It called process\.exit\(7\).*\n +at .*a\.ts:5:/);
    expect([code, urls()]).toEqual([1, [site.url("/"), site.url("/a")]]);

    writeFileSync(join(cwd, "go"), "");
    expect((await crawl(...args)).code).toBe(0);
    expect(urls()).toEqual(["/", "/a", "/b"].map((path) => site.url(path)));
  });

  test("a file that hangs as it is imported gets 30 s, and the others run", async (t) => {
    // The command counts a thread's silence in ticks of a second. Here they race once it hangs.
    const clock = `const { existsSync, rmSync } = require("node:fs");
      const every = setInterval;
      if (require("node:worker_threads").isMainThread) globalThis.setInterval = (tick, ms) => {
        if (ms !== 1000) return every(tick, ms);
        rmSync("hangs", { force: true });
        return every(() => existsSync("hangs") && tick(), 5);
      };`;
    const { cwd } = await project(t, {
      ...spiders({ a: PARSE, z: PARSE }),
      "spiders/hangs.ts": `import fs from "node:fs"; export {}; fs.writeFileSync("hangs", ""); for (;;);`,
      "clock.cjs": clock,
    });
    const env = { ...process.env, NODE_OPTIONS: "--require ./clock.cjs" };
    const { code, stderr } = await startCrawl(["run", "spiders"], { cwd, env }).ended;

    expect(stderr).toMatch(/error: .*hangs\.ts\. It took longer than 30s\./);
    expect([code, tableOf(stderr)]).toEqual([
      1,
      { a: "3 finished", "spiders/hangs.ts": "- cannot be loaded", z: "3 finished" },
    ]);
  });

  test("items share stdout by whole lines, the log names each spider, and a miss is exit 3", async (t) => {
    const many = `*parse() { this.log.info("hello " + this.name);
      for (let n = 0; n < 20; n++) yield { text: this.name.repeat(100_000) }; }`;
    const { crawl } = await project(
      t,
      spiders({ a: `colour = this.args.colour; ${many}`, b: `expect = { minItems: 21 }; ${many}` }),
    );
    const { code, stdout, stderr } = await crawl("run", "spiders", "-acolour=red", "-asize=9");

    const texts: string[] = stdout.split(/(?<=\n)/).map((line) => JSON.parse(line).text);
    expect(texts.toSorted().join("")).toBe("a".repeat(2e6) + "b".repeat(2e6));
    const greetings = jsonLines(stderr).filter(({ msg }) => msg.startsWith("hello"));
    expect(greetings.map((line) => `${line.spider}: ${line.msg}`).toSorted()).toEqual([
      "a: hello a",
      "b: hello b",
    ]);
    expect([code, tableOf(stderr)]).toEqual([3, { a: "20 finished", b: "20 missed minItems" }]);
    expect(stderr).toContain("To accept that, run only spiders/b.ts with -s expect.minItems=0");
    expect(stderr.match(/warning: .*/g)).toEqual([expect.stringMatching(/-a size was never read/)]);
  });

  test.runIf(existsSync("/dev/full"))(
    "the table counts what is written, and no text has the wrong advice or a secret",
    async (t) => {
      const keyed = `headers = { "x-code": "hush-12345" };`;
      const error = `new Error("No use: " + Object.values(this.headers))`;
      const { cwd, crawl, read } = await project(
        t,
        spiders({
          few: `expect = { minItems: 9 }; ${PARSE}`,
          full: PARSE,
          leaks: `${keyed} parse() { Promise.reject(${error}); } onClose() { throw ${error}; }`,
        }),
      );
      symlinkSync("/dev/full", join(cwd, "full.jsonl"));
      const files = ["-o{name}.jsonl", "--log-file={name}.log", "--report={name}.html"];
      const { stderr } = await crawl("run", "spiders", ...files);

      expect(tableOf(stderr)).toEqual({
        few: "3 missed minItems",
        full: "0 failed",
        leaks: "0 failed",
      });
      for (const text of [stderr, read("few.log"), read("few.html")])
        expect(text).toContain("run only spiders/few.ts with -s expect.minItems=0");
      expect(stderr).toContain("leaks: No use: ***");
      expect(read("leaks.log")).toMatch(/No use: \*\*\*.*nothing awaits/);
      expect(stderr + read("leaks.log")).not.toContain("hush");
    },
  );

  test("a signal stops all, and the same command carries on before it begins anew", async (t) => {
    const held = `async *parse(response) {
      if (response.url.endsWith("/b") && !existsSync("go")) await new Promise((r) => setTimeout(r, 1e6));
      yield { url: response.url };
      yield* response.followAll("a");
    }`;
    const files = spiders({ a: PARSE, b: held, c: PARSE });
    files["spiders/b.ts"] += `\nimport { existsSync } from "node:fs";`;
    const { cwd, start, crawl, read } = await project(t, files);
    const args = "run spiders --parallel 1 -o {name}.json --state s/{name} --recrawl".split(" ");
    const counts = () =>
      ["a", "b", "c"].map((name) =>
        existsSync(join(cwd, `${name}.json`)) ? JSON.parse(read(`${name}.json`)).length : 0,
      );

    const first = start(...args, "--metrics", "0");
    const url = await until(() => /Serving metrics at (\S+?)"/.exec(first.output.stderr)?.[1]);
    const metrics = await until(async () => {
      const text = await (await fetch(url)).text();
      return text.includes('crawl_items_total{spider="b"} 2\n') && text;
    });
    expect(metrics).toContain('crawl_items_total{spider="a"} 3\n');
    expect(metrics).toContain('crawl_exit_code{spider="a"} 0\n');
    expect(metrics).toContain('crawl_spiders{state="waiting"} 1\n');
    expect(metrics.match(/^# TYPE crawl_items_total/gm)).toHaveLength(1);

    const overlapping = await crawl(...args);
    expect([overlapping.code, overlapping.stderr]).toEqual([2, expect.stringMatching(/Another/)]);

    first.child.kill("SIGINT");
    const { code, stderr } = await first.ended;
    expect(tableOf(stderr)).toEqual({ a: "3 finished", b: "2 stopped", c: "- not begun" });
    expect([code, counts()]).toEqual([130, [3, 2, 0]]);

    writeFileSync(join(cwd, "go"), "");
    const second = await crawl(...args);
    expect(tableOf(second.stderr).a).toBe("3 already finished");
    expect([second.code, counts()]).toEqual([0, [3, 3, 3]]);
    expect([(await crawl(...args)).code, counts()]).toEqual([0, [6, 6, 6]]);
  }, 130_000);

  test("it is exit 2 if no spider can be opened, as for one alone", async (t) => {
    const { crawl, site } = await project(t, spiders({ a: PARSE, b: PARSE }));
    const { code, stderr } = await crawl("run", "spiders", "-O{name}.json", "--stats={name}.json");
    expect(tableOf(stderr)).toEqual({ a: "- failed", b: "- failed" });
    expect([code, site.visits]).toEqual([2, []]);
  });

  test.for<[string, RegExp]>([
    ["-O out.json", /must have \{name\}/],
    ["-s downloadDelay=soon", /downloadDelay/],
    ["-O {name.json", /Did you mean \{name\}/],
    ["--recrawl", /Add --state/],
    ["--parallel 0", /1 or more/],
  ])("%s is exit 2, said once, with nothing sent", async ([flags, message], t) => {
    const { crawl, site } = await project(t, spiders({ a: PARSE, b: PARSE }));
    const { code, stderr } = await crawl("run", "spiders", ...flags.split(" "));
    expect(stderr.match(/^error: .*/gm)).toEqual([expect.stringMatching(message)]);
    expect([code, site.visits]).toEqual([2, []]);
  });
});
