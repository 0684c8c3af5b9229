import { join } from "node:path";
import { tempFolder } from "crawl-testkit";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { abandon } from "./abandon.helper.js";
import { openOutput } from "./open-output.js";
import type { Output, OutputItem } from "./output.js";

/** An empty place for an output to write to. */
export interface Place {
  /** What a user would give with `-o`. */
  readonly target: string;
  /** The field `n` of each item there, in order. Throws unless what is there is valid. */
  read(): number[] | Promise<number[]>;
  /** The same for the result that is kept while it is being replaced, if there is one. */
  readLastGood(): number[] | undefined | Promise<number[] | undefined>;
  /** Crashes its server and starts that again, if it has one. */
  readonly restart?: () => Promise<void>;
}

const csv = { bom: false, escapeFormulas: true };

function item(n: number, text = '],"\n<item>\\\u2028é'): OutputItem {
  return { value: { n, text }, json: JSON.stringify({ n, text }) };
}

async function writeAll(output: Output, numbers: readonly number[]): Promise<void> {
  for (const n of numbers) await output.write(item(n));
}

/** What every `Output` must do. `placeIn` is given an empty folder, which it need not use. */
export function outputContract(placeIn: (folder: string) => Place | Promise<Place>): void {
  async function setUp(isSaved: boolean) {
    const root = tempFolder(onTestFinished);
    const place = await placeIn(root);
    let committed: string | undefined;
    let passes = 0;

    /** Opens a run of a new pass, or resumes at a checkpoint. `replaces` is `-O`. */
    async function open({ replaces = false, checkpoint = undefined as string | undefined } = {}) {
      const overwrite = replaces && checkpoint === undefined;
      const job = isSaved ? { folder: join(root, "state"), checkpoint } : undefined;
      const targets = [{ file: place.target, overwrite, keepsLastGood: replaces }];
      const pass = { id: String(checkpoint === undefined ? ++passes : passes), isRetrying: false };
      const output = await openOutput(targets, { csv, job, pass });
      await output.begin();
      return output;
    }

    async function run(numbers, { replaces = false, resumes = false, isKilled = false } = {}) {
      const output = await open({ replaces, checkpoint: resumes ? committed : undefined });
      await writeAll(output, numbers);
      committed = await output.checkpoint();
      if (isKilled) abandon(output);
      else expect(await output.close()).toBe(true);
      return output;
    }
    return { ...place, open, run };
  }

  describe.each([false, true])("saved: %s", (isSaved) => {
    test("items are added in order, pass after pass", async () => {
      const { run, read } = await setUp(isSaved);
      const many = Array.from({ length: 3000 }, (_, n) => (n * 7919) % 3000);
      expect((await run([])).replaces).toBe(false);
      expect(await read()).toEqual([]);
      await run(many);
      await run([]);
      await run([1, 1]);
      expect(await read()).toEqual([...many, 1, 1]);
    });

    test("close stores what is left, and nothing is taken after it", async () => {
      const { open, read } = await setUp(isSaved);
      const output = await open();
      await writeAll(output, [1, 2]);
      expect([await output.close(), await output.close()]).toEqual([true, true]);
      await expect(output.write(item(3))).rejects.toThrow("closed");
      expect(await read()).toEqual([1, 2]);
    });

    test("a writer that outruns it is asked to wait, and can then go on", async () => {
      const { open, read } = await setUp(isSaved);
      const output = await open();
      const large = "x".repeat(100_000);
      const written: number[] = [];
      let wait: Promise<void> | undefined;
      for (let n = 0; !wait && n < 100; n++) {
        wait = output.write(item(n, large));
        written.push(n);
      }
      expect(wait).toBeInstanceOf(Promise);
      await wait;
      expect(output.write(item(1))).toBeUndefined();
      await output.close();
      expect(await read()).toEqual([...written, 1]);
    });

    test("the last good result outlives bad runs, and gives way to a good one", async () => {
      const { run, read, readLastGood } = await setUp(isSaved);
      await run([1, 2, 3]);
      const empty = await run([], { replaces: true });
      expect([empty.replaces, await empty.lastGoodItemsCount()]).toEqual([true, 3]);
      expect([await read(), await readLastGood()]).toEqual([[1, 2, 3], undefined]);

      await run([4], { replaces: true, isKilled: true });
      await run([5], { replaces: true });
      const good = await run([6, 7], { replaces: true });
      expect([await good.lastGoodItemsCount(), await readLastGood()]).toEqual([3, [1, 2, 3]]);
      await good.accept();
      expect([await read(), await readLastGood()]).toEqual([[6, 7], undefined]);
    });

    test("a good run with no items leaves an empty result", async () => {
      const { run, read, readLastGood } = await setUp(isSaved);
      await run([1]);
      await (await run([], { replaces: true })).accept();
      expect([await read(), await readLastGood()]).toEqual([[], undefined]);
      expect(await (await run([], { replaces: true })).lastGoodItemsCount()).toBe(0);
    });

    test("a pass does not take its own items for the last good ones", async () => {
      const { run, read, readLastGood } = await setUp(isSaved);
      await run([4], { replaces: true });
      const second = await run([5], { replaces: true, resumes: true });
      expect(await second.lastGoodItemsCount()).toBeUndefined();
      expect([await read(), await readLastGood()]).toEqual([[4, 5], undefined]);
    });
  });

  test("without a saved job, it is valid and current while the crawl runs", async () => {
    const { open, read } = await setUp(false);
    const output = await open();
    await output.write(item(1));
    await vi.waitFor(async () => expect(await read()).toEqual([1]), 10_000);
    await output.write({ value: { n: 2, late: true }, json: '{"n":2,"late":true}' });
    await output.checkpoint();
    expect(await read()).toEqual([1, 2]);
    await output.close();
  });

  test("a checkpoint leaves out what is written while it is awaited", async () => {
    const { open, read } = await setUp(true);
    const output = await open();
    void output.write(item(1));
    const checkpoint = output.checkpoint();
    void output.write(item(2));
    await output.close();
    await (await open({ checkpoint: await checkpoint })).close();
    expect(await read()).toEqual([1]);
  });

  test("a run outlives a restart of the server, and is resumed after another", async () => {
    const { open, read, restart } = await setUp(true);
    const output = await open();
    await writeAll(output, [1, 2]);
    await Promise.all([output.checkpoint(), restart?.()]);
    await writeAll(output, [3]);
    const checkpoint = await output.checkpoint();
    await writeAll(output, [4]);
    await output.checkpoint();
    abandon(output);
    await restart?.();
    await (await open({ checkpoint })).close();
    expect(await read()).toEqual([1, 2, 3]);
  });

  test("each item is there exactly once, whichever checkpoint a run is resumed from", async () => {
    const runs = fc.record({
      batches: fc.array(fc.nat(3), { maxLength: 3 }),
      committed: fc.nat(),
      isKilled: fc.boolean(),
    });
    const stories = fc.array(runs, { minLength: 1, maxLength: 4 });
    const property = fc.asyncProperty(stories, fc.boolean(), async (story, replaces) => {
      const { open, run, read } = await setUp(true);
      await run([0]);
      let last = { checkpoint: undefined as string | undefined, numbers: replaces ? [] : [0] };
      let count = 0;
      for (const { batches, committed, isKilled } of story) {
        const output = await open({ replaces, checkpoint: last.checkpoint });
        const points = [{ ...last, checkpoint: await output.checkpoint() }];
        for (const length of batches) {
          const batch = Array.from({ length }, () => ++count);
          await writeAll(output, batch);
          const numbers = [...points.at(-1)!.numbers, ...batch];
          points.push({ numbers, checkpoint: await output.checkpoint() });
        }
        if (isKilled) abandon(output);
        else await output.close();
        last = points[committed % points.length]!;
      }
      const output = await open({ replaces, checkpoint: last.checkpoint });
      await output.close();
      await output.accept();
      expect(await read()).toEqual(last.numbers);
    });
    await fc.assert(property, { seed: 1, numRuns: 8 });
  });
}
