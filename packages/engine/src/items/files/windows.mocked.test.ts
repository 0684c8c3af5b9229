import fs from "node:fs";
import { join } from "node:path";
import { tempFolder } from "crawl-testkit";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { openOutput } from "../open-output.js";
import { csv, itemOf, numbersIn, textOf } from "./read-back.helper.js";

const scanner = vi.hoisted(() => ({ refusals: 0 }));

// What Windows refuses: to truncate a handle that appends, and to rename over an open file.
vi.mock("node:fs/promises", async (original) => {
  const real = await original<typeof import("node:fs/promises")>();
  const opened = new Map<{ fd: number }, number>();
  const refuse = () => Promise.reject(Object.assign(new Error("EPERM"), { code: "EPERM" }));
  return {
    ...real,
    async open(path, flags, mode) {
      const handle = await real.open(path, flags, mode);
      opened.set(handle, (await handle.stat()).ino);
      return flags === "a" ? Object.assign(handle, { truncate: refuse }) : handle;
    },
    async rename(from, to) {
      const stats = await real.stat(to).catch(() => undefined);
      const isOpen = [...opened].some(([{ fd }, ino]) => fd >= 0 && ino === stats?.ino);
      return isOpen || scanner.refusals-- > 0 ? refuse() : real.rename(from, to);
    },
  };
});

const { platform } = process;
beforeEach(() => void Object.defineProperty(process, "platform", { value: "win32" }));
afterEach(() => void Object.defineProperty(process, "platform", { value: platform }));

/** Gives the checkpoint that followed the first item. */
async function run(file, items, job?: { folder: string; checkpoint?: string }) {
  const output = await openOutput([{ file, overwrite: false }], { csv, job });
  await output.begin();
  const checkpoints: string[] = [];
  for (const item of items) {
    await output.write(itemOf(JSON.stringify(item)));
    checkpoints.push(await output.checkpoint());
  }
  await output.close();
  return checkpoints[0];
}

test.each(["a.jsonl", "a.csv", "a.json.gz"])("%s is put back to its checkpoint", async (name) => {
  const root = tempFolder(onTestFinished);
  const [file, folder] = [join(root, name), join(root, "job")];
  const checkpoint = await run(file, [{ n: 1 }, { n: 2 }], { folder });
  await run(file, [{ n: 3, late: 1 }], { folder, checkpoint });
  expect(numbersIn(file)).toEqual([1, 3]);
});

test("a CSV is begun and gains a column, while a scanner holds it for a moment", async () => {
  const file = join(tempFolder(onTestFinished), "a.csv");
  fs.writeFileSync(file, "\n");
  scanner.refusals = 2;
  await run(file, [{ n: 1 }, { n: 2, late: 1 }, { n: 3 }]);
  expect(textOf(file)).toBe("n,late\r\n1,\r\n2,1\r\n3,\r\n");
});
