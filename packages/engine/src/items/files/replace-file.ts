import type { Stats } from "node:fs";
import { mkdir, open, readlink, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { withDescriptor } from "../../lib/lack-of-files.js";

const LONGEST_RENAME_WAIT_MS = 2000;

/**
 * Has `write` fill a temporary file, which then takes the file's place in one step. Both must be
 * closed by then, since Windows replaces no file that is open.
 */
export async function replaceFile<Result>(
  file: string,
  write: (temporary: string) => Promise<Result>,
): Promise<Result> {
  const real = await realPathOf(file);
  // Always the same name, so that what a killed process left is used up by the next.
  const temporary = await hiddenBeside(real, "tmp");
  const old = await stat(real).catch(() => undefined);
  await mkdir(dirname(real), { recursive: true });
  await rm(temporary, { force: true });
  const mode = old && (old.mode & 0o777) | 0o600;
  await withDescriptor(() => writeFile(temporary, "", { flag: "wx", mode }));
  try {
    const result = await write(temporary);
    await finish(temporary, old);
    await renamePatiently(temporary, real);
    return result;
  } finally {
    await rm(temporary, { force: true });
  }
}

/** Puts the file on the disk, with the owner and mode of the one that it replaces. */
async function finish(file: string, old: Stats | undefined): Promise<void> {
  const handle = await withDescriptor(() => open(file, "r+"));
  try {
    await handle.datasync();
    if (old) await handle.chown(old.uid, old.gid).catch(() => {}); // Not everybody may.
    if (old) await handle.chmod(old.mode);
  } finally {
    await handle.close();
  }
}

/** On Windows, a virus scanner or an indexer holds a file open for a moment after it is written. */
async function renamePatiently(from: string, to: string): Promise<void> {
  for (let waitMs = 10; ; waitMs *= 2) {
    try {
      return await rename(from, to);
    } catch (error: any) {
      const mayPass = process.platform === "win32" && /^E(PERM|ACCES|BUSY)$/.test(error.code);
      if (!mayPass || waitMs > LONGEST_RENAME_WAIT_MS) throw error;
      await setTimeout(waitMs);
    }
  }
}

/** The name of a hidden file of ours that belongs to this one. */
export async function hiddenBeside(file: string, use: string): Promise<string> {
  const real = await realPathOf(file);
  return join(dirname(real), `.${basename(real)}.crawl-${use}`);
}

/** Where a path leads, through any links, whether or not the file exists yet. */
export async function realPathOf(file: string): Promise<string> {
  const path = resolve(file);
  try {
    return await realpath(path);
  } catch (error: any) {
    if (error.code !== "ENOENT" || path === dirname(path)) throw error;
    const folder = await realPathOf(dirname(path));
    const link = await readlink(path).catch(() => undefined);
    return link ? realPathOf(resolve(folder, link)) : join(folder, basename(path));
  }
}
