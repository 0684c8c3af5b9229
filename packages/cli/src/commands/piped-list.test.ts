import { expect, test } from "vitest";
import { project, spider } from "../project.helper.js";

const COMMAND = "run shop.js --urls - --state job -o items.jsonl".split(" ");

test("a saved job knows a piped list by its content", async (context) => {
  const { site, start, read } = await project(context, { "shop.js": spider() });
  const codeFor = async (path) => {
    const { child, ended } = start(...COMMAND);
    child.stdin.end(site.url(path));
    return (await ended).code;
  };
  expect([await codeFor("/a"), await codeFor("/a"), await codeFor("/b")]).toEqual([0, 0, 2]);
  expect(read("items.jsonl")).toBe('{"title":"/a"}\n');
});

test("a saved job begins on a pipe that has not ended, and misses none of it", async (context) => {
  const { site, start, read } = await project(context, { "shop.js": spider() });
  const { child, ended } = start(...COMMAND);
  child.stdin.write(`${site.url("/a")}\n`);
  await expect.poll(() => site.visits.at(-1)?.path, { timeout: 30_000 }).toBe("/a");
  child.stdin.end(site.url("/b"));
  expect((await ended).code).toBe(0);
  expect(read("items.jsonl")).toBe('{"title":"/a"}\n{"title":"/b"}\n');

  const again = await start(...COMMAND).ended;
  expect([again.code, again.stderr]).toEqual([0, expect.stringContaining("cannot be compared")]);
});
