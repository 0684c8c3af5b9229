import fs from "node:fs";
import { join } from "node:path";
import { tempFolder } from "crawl-testkit";
import { describe, expect, onTestFinished, test } from "vitest";
import { abandon } from "../abandon.helper.js";
import { openOutput } from "../open-output.js";
import { csv, itemOf, NAMES, numbersIn } from "./read-back.helper.js";
import { saveItems } from "./save-items.js";

/** Runs with `-O`, over a file that holds the numbers `old`. */
async function nights(name, isSaved, old = [1, 2, 3]) {
  const root = tempFolder(onTestFinished);
  const file = join(root, name);
  const items = old.map((n) => ({ n, text: '],"\n<item>\\' }));
  if (old.length > 0) await saveItems(items, file, csv);
  let checkpoint;
  async function run(numbers, { resumes = false, adds = resumes, isFinished, isKilled } = {}) {
    const job = {
      folder: join(root, "state"),
      checkpoint: resumes ? checkpoint : undefined,
      isFinished,
    };
    const targets = [{ file, overwrite: !adds, keepsLastGood: true }];
    const outputs = await openOutput(targets, { csv, job: isSaved ? job : undefined });
    if (!isFinished) await outputs.begin();
    for (const n of numbers) await outputs.write(itemOf(JSON.stringify({ n })));
    checkpoint = await outputs.checkpoint();
    if (isKilled) abandon(outputs);
    else await outputs.close();
    return outputs;
  }
  const left = () => fs.readdirSync(root).filter((entry) => entry !== "state");
  return { root, file, previous: `${file}.previous`, run, left };
}

describe.each(NAMES.flatMap((name) => [false, true].map((isSaved) => ({ name, isSaved }))))(
  "$name, saved: $isSaved",
  ({ name, isSaved }) => {
    test("the last good file is kept byte for byte, and the new one takes its mode", async () => {
      const { file, previous, run, left } = await nights(name, isSaved);
      fs.chmodSync(file, 0o640);
      const good = fs.readFileSync(file);
      await run([]);
      expect([left(), fs.readFileSync(file)]).toEqual([[name], good]);

      await run([4], { isKilled: true });
      const last = await run([6, 7]);
      expect(fs.readFileSync(previous)).toEqual(good);
      await last.accept();
      expect([left(), numbersIn(file)]).toEqual([[name], [6, 7]]);
      expect(fs.statSync(file).mode & 0o777).toBe(0o640);
    });

    test("a kill just after the file gained its second name loses nothing", async () => {
      const { file, previous, run } = await nights(name, isSaved);
      const good = fs.readFileSync(file);
      fs.linkSync(file, previous);
      await run([4]);
      expect([fs.readFileSync(previous), numbersIn(file)]).toEqual([good, [4]]);
    });
  },
);

describe.each(["a.jsonl", "a.csv"])("a saved job's %s", (name) => {
  test.each([{ resumes: true }, { adds: true }])(
    "is replaced by a resume or a retry that gives the pass's first item: %j",
    async (how) => {
      const { file, previous, run } = await nights(name, true);
      const good = fs.readFileSync(file);
      await run([]);
      await run([4], how);
      await run([5], how);
      expect([fs.readFileSync(previous), numbersIn(file)]).toEqual([good, [4, 5]]);
    },
  );

  test.each([[[]], [[4]]])("is accepted when the finished job is run again: %j", async (items) => {
    const { file, run, left } = await nights(name, true);
    await run(items);
    const again = await run([], { adds: true, isFinished: true });
    expect(await again.lastGoodItemsCount()).toBe(3);
    await again.accept();
    expect([left(), numbersIn(file)]).toEqual([[name], items]);

    fs.rmSync(file);
    await (await run([], { adds: true, isFinished: true })).accept();
    expect(left()).toEqual([]);
  });
});

test("a link stays a link, and the last good file lies beside what it leads to", async () => {
  const { root, file, run } = await nights("a.jsonl", false);
  const real = join(root, "real");
  fs.renameSync(file, real);
  fs.symlinkSync(real, file);
  expect(await (await run([4])).lastGoodItemsCount()).toBe(3);
  expect([fs.readlinkSync(file), numbersIn(file)]).toEqual([real, [4]]);
  expect(fs.existsSync(`${real}.previous`)).toBe(true);
});

test.runIf(fs.existsSync("/dev/null"))("a device is written as it is", async () => {
  const { file, run, left } = await nights("a.jsonl", false, []);
  fs.symlinkSync("/dev/null", file);
  const outputs = await run([4]);
  expect([outputs.replaces, await outputs.lastGoodItemsCount()]).toEqual([false, undefined]);
  await outputs.accept();
  expect([left(), fs.readlinkSync(file)]).toEqual([["a.jsonl"], "/dev/null"]);
});

test("somebody else's layout of JSON is counted by its items", async () => {
  const { file, run } = await nights("a.json", false);
  fs.writeFileSync(file, JSON.stringify([{ a: [1, 2], b: {} }, "x,y", 3, []], undefined, 2));
  expect(await (await run([])).lastGoodItemsCount()).toBe(4);
});
