import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { startDemo } from "crawl-demo";
import { startCrawl, tempFolder } from "crawl-testkit";
import { expect, onTestFinished, test } from "vitest";

const SPIDERS = join(import.meta.dirname, "project/spiders");

test("the example project is listed, and runs as one crawler", async () => {
  const demo = await startDemo();
  onTestFinished(() => demo.server.close().closeAllConnections());
  const cwd = tempFolder(onTestFinished);
  const crawl = (command, ...flags) =>
    startCrawl([command, SPIDERS, "-a", `port=${new URL(demo.url("books")).port}`, ...flags], {
      cwd,
    }).ended;

  const listed = await crawl("list");
  expect(listed.stdout.match(/^\S+/gm)).toEqual(["name", "catalogue", "news", "prices"]);
  expect([listed.code, demo.hits]).toEqual([0, []]);

  const flags = ["-O", "out/{date}/{name}.jsonl", "--state", "state/{name}", "--recrawl"];
  const { code, stderr } = await crawl("run", ...flags);
  expect(code, stderr).toBe(0);
  // There are two days if midnight came between two spiders.
  const files = readdirSync(join(cwd, "out"), { recursive: true, encoding: "utf8" });
  const itemsOf = (name) =>
    readFileSync(
      join(
        cwd,
        "out",
        files.find((file) => file.endsWith(`${name}.jsonl`)),
      ),
      "utf8",
    )
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  expect(["catalogue", "news", "prices"].map((name) => itemsOf(name).length)).toEqual([3, 20, 12]);
  expect(itemsOf("prices")).toContainEqual({
    title: "The Patient Spider",
    price: 7.5,
    source: "prices",
  });

  const books = demo.hits.filter(({ host }) => host === "books");
  expect(books.filter(({ path }) => path === "/robots.txt")).toHaveLength(1);
  // A busy machine can shift one arrival, but hardly the span of them all.
  const pages = books.filter(({ path }) => path !== "/robots.txt");
  expect(pages.at(-1).atMs - pages[0].atMs).toBeGreaterThan((pages.length - 2) * 100);
});
