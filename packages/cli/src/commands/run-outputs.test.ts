import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CRAWL_BIN } from "crawl-testkit";
import { expect, test, vi } from "vitest";
import { jsonLines, PARSE, project, spider } from "../project.helper.js";

const until = (check) => vi.waitFor(check, { timeout: 30_000, interval: 20 });
const titles = (text) => jsonLines(text).map(({ title }) => title);

/** With `-a hold=1`, gives its items and then waits for the file `go`. */
const holding = (items = `yield { title: "first" };`) =>
  spider(`async *parse() {
    const fs = await import("node:fs");
    if (!this.args.hold) return yield { title: "second" };
    ${items}
    fs.writeFileSync("held", String(process.pid));
    while (!fs.existsSync("go")) await new Promise((resolve) => setTimeout(resolve, 20));
  }
  async onClose(reason) { (await import("node:fs")).writeFileSync("closed", reason); }`);
const HOLD = ["run", "s.ts", "-a", "hold=1"];

test.for([
  ["-o o.csv", "-o ./o.csv"],
  ["-o o.jsonl", "-O o.jsonl"],
  ["-o o.jsonl --state job", "-o o.jsonl"],
  ["--failures o.jsonl", "--failures o.jsonl"],
])("a run with %s keeps out one with %s, until it is killed", async ([first, second], context) => {
  const { start, crawl, read } = await project(context, { "s.ts": holding() });
  const running = start(...HOLD, ...first.split(" "));
  await until(() => read("held"));
  const refused = await crawl("run", "s.ts", ...second.split(" "));
  expect(refused.stderr).toContain(`Another run is writing to ${second.split(" ")[1]}`);
  expect(refused.code).toBe(2);
  running.child.kill("SIGKILL");
  await running.ended;
  expect((await crawl("run", "s.ts", ...second.split(" "))).code).toBe(0);
});

test("two runs append to one JSON Lines file", async (context) => {
  const { start, crawl, read, cwd } = await project(context, { "s.ts": holding() });
  const running = start(...HOLD, "-o", "o.jsonl");
  await until(() => expect(read("o.jsonl")).toContain("first"));
  expect((await crawl("run", "s.ts", "-o", "o.jsonl")).code).toBe(0);
  writeFileSync(join(cwd, "go"), "");
  expect([(await running.ended).code, titles(read("o.jsonl"))]).toEqual([0, ["first", "second"]]);
});

test("the next run mends the header of a large CSV that was killed", async (context) => {
  const items = `for (let n = 0; n < 600; n++) yield { title: "x".repeat(1000) };
    yield { title: "wide", late: 1 };`;
  const { start, crawl, read, cwd } = await project(context, { "s.ts": holding(items) });
  const running = start(...HOLD, "-o", "o.csv");
  await until(() => expect(read("o.csv").slice(-8)).toBe("wide,1\r\n"));
  running.child.kill("SIGKILL");
  await running.ended;
  expect(read("o.csv").slice(0, 7)).toBe("title\r\n");

  expect((await crawl("run", "s.ts", "-o", "o.csv")).code).toBe(0);
  const rows = Array(600).fill(`${"x".repeat(1000)},`);
  expect(read("o.csv").split("\r\n")).toEqual(["title,late", ...rows, "wide,1", "second,", ""]);
  expect(readdirSync(cwd).filter((name) => name.includes("o.csv"))).toEqual(["o.csv"]);
});

const MANY = spider(`*parse(response) {
    yield { title: response.url, text: "x".repeat(4000) };
    if (response.url.endsWith("/")) for (let n = 1; n < 300; n++) yield response.follow("/" + n);
  }`);
const anyPage = (_, response) => void response.end("page");
const SAVED = ["run", "s.ts", "--state", "job"];

test("a saved job that is killed while its reader stalls loses no item", async (context) => {
  const { start, crawl, site } = await project(context, { "s.ts": MANY }, anyPage);
  const running = start(...SAVED);
  running.child.stdout.pause();
  // Wherever the kill falls, nothing may be lost. It is telling once the pipe is full.
  let seen = 0;
  await vi.waitUntil(() => seen === (seen = site.visits.length) && seen > 20, {
    timeout: 30_000,
    interval: 500,
  });
  running.child.kill("SIGKILL");
  running.child.stdout.resume();
  const whole = (await running.ended).stdout.replace(/[^\n]*$/, "");
  expect(new Set(titles(whole + (await crawl(...SAVED)).stdout)).size).toBe(300);
});

test.for([
  [SAVED, 1],
  [["run", "s.ts"], 0],
])("when its reader dies, %j exits with %i", async ([args, wanted], context) => {
  const { start } = await project(context, { "s.ts": MANY }, anyPage);
  const { child, ended } = start(...args);
  child.stdout.once("data", () => child.stdout.destroy());
  const { code, stderr } = await ended;
  expect([code, stderr.includes("Cannot write the items to standard output")]).toEqual([
    wanted,
    wanted === 1,
  ]);
});

test("SIGHUP stops a run in good order, and keeps the last good file", async (context) => {
  const files = { "s.ts": holding(), "o.json": "[1]" };
  const { start, read } = await project(context, files);
  const running = start(...HOLD, "-O", "o.json");
  await until(() => read("held"));
  running.child.kill("SIGHUP");
  expect([(await running.ended).code, read("closed")]).toEqual([129, "stopped"]);
  expect([JSON.parse(read("o.json")), read("o.json.previous")]).toEqual([
    [{ title: "first" }],
    "[1]",
  ]);
});

test.runIf(existsSync("/bin/bash")).for(["nohup", "0>/dev/null"])(
  "SIGHUP is ignored after %s",
  async (prefix, context) => {
    const { read, cwd } = await project(context, { "s.ts": holding() });
    const args = ["-c", `${prefix} "$@"; exit $?`, "-", process.execPath, CRAWL_BIN, ...HOLD];
    const ended = once(
      spawn("/bin/bash", args, { cwd, stdio: "ignore", timeout: 60_000 }),
      "close",
    );
    await until(() => expect(read("held")).not.toBe(""));
    process.kill(Number(read("held")), "SIGHUP");
    writeFileSync(join(cwd, "go"), "");
    expect([(await ended)[0], read("closed")]).toEqual([0, "finished"]);
  },
);

test("-o - is standard output, beside a file", async (context) => {
  const { crawl, read, cwd } = await project(context, { "s.ts": spider(PARSE) });
  const { code, stdout } = await crawl(...SAVED, "-o", "-", "-o", "o.jsonl");
  expect([code, new Set(titles(stdout))]).toEqual([0, new Set(["/", "/a", "/b"])]);
  expect(new Set(titles(read("o.jsonl")))).toEqual(new Set(titles(stdout)));
  expect(readdirSync(cwd)).toEqual(["job", "o.jsonl", "s.ts"]);
});

test.for(["-o", "-O", "--failures"])("%s refuses a URL", async (flag, context) => {
  const { crawl, cwd } = await project(context, { "s.ts": spider(PARSE) });
  const { code, stderr } = await crawl("run", "s.ts", flag, "s3://b/k.jsonl");
  expect(stderr).toContain("s3://b/k.jsonl: it is a URL");
  expect([code, readdirSync(cwd)]).toEqual([2, ["s.ts"]]);
});
