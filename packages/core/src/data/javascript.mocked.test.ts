import { createRequire } from "node:module";
import { expect, test, vi } from "vitest";
import { Response } from "../response/response.js";

vi.mock("@crawl/html", async (original) => ({
  ...(await original<object>()),
  MAX_SCRIPT_TOKENS: 100,
}));

const pageWith = (value: string) =>
  new Response("https://a.test/", { body: `<script>x = ${value}</script>` });

test("acorn is loaded only when a script has the marker", () => {
  const isLoaded = () =>
    Object.keys(createRequire(import.meta.url).cache).some((path) => path.includes("acorn.js"));
  const page = pageWith("[]");
  page.main().markdown();
  page.structuredData();
  page.scriptData("other");
  expect(isLoaded()).toBe(false);
  page.scriptData("x");
  expect(isLoaded()).toBe(true);
});

test("a value with too many tokens is refused, whatever follows a smaller one", () => {
  const list = (length: number) => `[${"0,".repeat(length)}]`;
  expect(pageWith(`${list(40)}; y = ${list(60)}`).scriptData("x")).toHaveLength(40);
  expect(() => pageWith(list(60)).scriptData("x")).toThrow("more than 100 tokens");
});
