import type { Stats } from "node:fs";
import { mkdir, open, readlink, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import pRetry from "p-retry";
import { withDescriptor } from "../../lib/lack-of-files.js";

const RENAME_RETRIES = { minTimeout: 10, retries: 8 }; // About 2.5 s in all.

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
    await pRetry(() => rename(temporary, real), { ...RENAME_RETRIES, shouldRetry: isHeldOpen });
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
function isHeldOpen({ error }: { error: NodeJS.ErrnoException }): boolean {
  return process.platform === "win32" && /^E(PERM|ACCES|BUSY)$/.test(error.code ?? "");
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
