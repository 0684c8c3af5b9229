import { constants, existsSync } from "node:fs";
import { copyFile, link, rm, stat } from "node:fs/promises";
import { realPathOf, replaceFile } from "./replace-file.js";

// What a file held before `-O` wrote to it is kept as FILE.previous, until a run ends well.
// The file gains that second name before it is replaced, so a kill never finds it without one.

/** Beside the file itself, so that every link to it finds the same one. */
export async function previousOf(file: string): Promise<string> {
  return `${await realPathOf(file)}.previous`;
}

/** Keeps the file as the last good one, unless an earlier one is kept. It must then be replaced. */
export async function keepLastGood(file: string): Promise<void> {
  const [real, previous] = [await realPathOf(file), await previousOf(file)];
  if (existsSync(previous) || !existsSync(real)) return;
  // Some file systems have no hard links, and a file that is mounted by itself can have none.
  await link(real, previous).catch(() =>
    replaceFile(previous, (temporary) => copyFile(real, temporary, constants.COPYFILE_FICLONE)),
  );
}

/** Like `keepLastGood`, for a file that is then written over where it lies. */
export async function setLastGoodAside(file: string): Promise<void> {
  await keepLastGood(file);
  const stats = await stat(file).catch(() => undefined);
  if (stats && stats.nlink > 1) await replaceFile(file, async () => {});
}

export async function dropLastGood(file: string): Promise<void> {
  await rm(await previousOf(file), { force: true });
}
