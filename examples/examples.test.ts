import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { findProgram, startCrawl, tempFolder } from "crawl-testkit";
import { describe, expect, test, type TestContext } from "vitest";

const cwd = import.meta.dirname;

async function run(name: string, { onTestFinished }: TestContext) {
  const file = join(tempFolder(onTestFinished), "stats.json");
  const { code, stdout } = await startCrawl(["run", `spiders/${name}.ts`, "--stats", file], { cwd })
    .ended;
  expect(code).toBe(0);
  const items = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  return { items, domains: JSON.parse(readFileSync(file, "utf8")).domains };
}

describe.concurrent("the examples", () => {
  test("polite finds every book, at its delay", async (t) => {
    const { items, domains } = await run("polite", t);
    expect(items).toHaveLength(12);
    expect(items).toContainEqual({ title: "The Patient Spider", price: "£7.50" });
    expect(domains["books.localhost"].minGap).toBeGreaterThanOrEqual(0.25);
  });

  test("polite can write to a named pipe", async (t) => {
    const pipe = join(tempFolder(t.onTestFinished), "items.jsonl");
    await promisify(execFile)("mkfifo", [pipe]);
    const { ended } = startCrawl(
      ["run", "spiders/polite.ts", "-s", "downloadDelay=0", "-o", pipe],
      { cwd },
    );
    const { stdout } = await promisify(execFile)("cat", [pipe], { timeout: 50_000 });
    expect([stdout.trim().split("\n").length, (await ended).code]).toEqual([12, 0]);
  });

  test("per-domain fills the slow site's cap and no more", async (t) => {
    const { items, domains } = await run("per-domain", t);
    expect(items).toHaveLength(36);
    expect(domains["news.localhost"].peakConcurrency).toBe(2);
  });

  test("mixed-limits holds each site to its own limit", async (t) => {
    const { items, domains } = await run("mixed-limits", t);
    expect(items).toHaveLength(41);
    expect(domains["books.localhost"].minGap).toBeGreaterThanOrEqual(0.2);
    expect(domains["weather.localhost"].minGap).toBeGreaterThanOrEqual(0.5);
    expect(domains["news.localhost"].peakConcurrency).toBeLessThanOrEqual(3);
  });

  test.skipIf(!findProgram("chromium"))("scripted finds every tea, at its delay", async (t) => {
    const { items, domains } = await run("scripted", t);
    expect(items).toHaveLength(6);
    expect(items).toContainEqual({ id: 6, name: "Fukamushi", price: "£6.50" });
    expect(domains["teas.localhost"].minGap).toBeGreaterThanOrEqual(0.1);
  });

  test("read-stats prints the stats and exits by itself", async () => {
    const { stdout } = await promisify(execFile)(process.execPath, ["dist/read-stats.js"], { cwd });
    expect(stdout).toMatch(/^41 items from 41 requests.*\ndownloadDelay: 0\.2 s\n[^]*Crawl-delay/);
  });
});
