import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "crawl-testkit";
import { expect, onTestFinished, test, vi } from "vitest";
import { Turns } from "./turns.js";

test("a turn spares its spider a new pass for twelve hours, and then only puts it last", async () => {
  const folder = tempFolder(onTestFinished);
  const spiders = [{ name: "a" }, { name: "b" }];
  mkdirSync(join(folder, "a"));
  const turns = await Turns.open(["spiders"], join(folder, "{name}"), {});
  const another = await Turns.open(["spiders/a.ts", "c.ts"], join(folder, "{name}"), {});
  turns.note("a");
  expect([turns.isTaken("a"), turns.isTaken("b"), another.isTaken("a")]).toEqual([
    true,
    false,
    false,
  ]);

  vi.setSystemTime(Date.now() + 12.1 * 3_600_000);
  onTestFinished(() => void vi.useRealTimers());
  expect([turns.isTaken("a"), turns.inOrder(spiders)]).toEqual([false, spiders.toReversed()]);
  turns.clear(["a", "b"]);
  expect(turns.inOrder(spiders)).toEqual(spiders);
});
