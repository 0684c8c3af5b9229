import fs from "node:fs";
import { join } from "node:path";
import { tempFolder } from "crawl-testkit";
import { expect, onTestFinished, test } from "vitest";
import { lockFile } from "./file-lock.js";

test.each([
  [false, false],
  [false, true],
  [true, false],
])("a file is locked under every spelling (shared: %s, then %s)", async (first, second) => {
  const root = tempFolder(onTestFinished);
  fs.symlinkSync(join(root, "new/a.jsonl"), join(root, "link.jsonl"));
  const release = await lockFile(join(root, "new/a.jsonl"), first);
  for (const name of ["link.jsonl", "new/../new/a.jsonl"]) {
    await expect(lockFile(`${root}/${name}`, second)).rejects.toThrow(`${root}/${name}.`);
  }
  (await lockFile(join(root, "new/b.jsonl"), second))();
  release();
  (await lockFile(join(root, "link.jsonl"), second))();
  expect(fs.readdirSync(join(root, "new"))).toEqual([]);
});

test("a shared file is taken until the last who shares it has left", async () => {
  const file = join(tempFolder(onTestFinished), "a.jsonl");
  const releases = await Promise.all([1, 2, 3].map(() => lockFile(file, true)));
  for (const release of releases) {
    await expect(lockFile(file, false)).rejects.toThrow("Another run");
    release();
  }
  (await lockFile(file, false))();
});

test("of several who start together, one gets the file", async () => {
  const file = join(tempFolder(onTestFinished), "a.csv");
  const tries = await Promise.allSettled([1, 2, 3].map(() => lockFile(file, false)));
  const releases = tries.flatMap((one) => (one.status === "fulfilled" ? [one.value] : []));
  expect(releases).toHaveLength(1);
  releases[0]();
});
