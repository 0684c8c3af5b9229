import { constants, existsSync } from "node:fs";
import { copyFile, link, rm, stat, truncate } from "node:fs/promises";
import { readContent } from "./content.js";
import { isGzipped, loadFormat } from "./formats/file-kind.js";
import type { OutputFile } from "./output-file.js";
import { realPathOf, replaceFile } from "./replace-file.js";

// What a file held before `-O` wrote to it is kept as FILE.previous, until a run ends well.
// The file gains that second name before it is replaced, so a kill never finds it without one.

/** Keeps the file as the last good one, unless an earlier one is kept. It must then be replaced. */
export async function keepLastGood(file: string): Promise<void> {
  const [real, previous] = [await realPathOf(file), await previousOf(file)];
  if (existsSync(previous) || !existsSync(real)) return;
  // Some file systems have no hard links, and a file that is mounted by itself can have none.
  await link(real, previous).catch(() =>
    replaceFile(previous, (temporary) => copyFile(real, temporary, constants.COPYFILE_FICLONE)),
  );
}

export async function emptyKeepingLastGood(file: string): Promise<void> {
  await keepLastGood(file);
  const stats = await stat(file).catch(() => undefined);
  // Cutting a file that has a second name would empty that one too.
  await (stats?.nlink === 1 ? truncate(file) : replaceFile(file, async () => {}));
}

export async function dropLastGood(file: string): Promise<void> {
  await rm(await previousOf(file), { force: true });
}

/** How many items the last good file has, if there is one. Damage ends the count. */
export async function countLastGood(file: OutputFile): Promise<number | undefined> {
  const places = [await previousOf(file.path)];
  if (await file.isWaiting()) places.push(file.path);
  const lastGood = places.find(existsSync);
  if (!lastGood) return undefined;

  const { countItems } = await loadFormat(file.path);
  let count = 0;
  try {
    for await (const more of countItems(readContent(lastGood, isGzipped(file.path)))) count += more;
  } catch (error: any) {
    if (!/^(Z_|CSV_)/.test(error.code)) throw error;
  }
  return count;
}

/** Beside the file itself, so that every link to it finds the same one. */
async function previousOf(file: string): Promise<string> {
  return `${await realPathOf(file)}.previous`;
}
