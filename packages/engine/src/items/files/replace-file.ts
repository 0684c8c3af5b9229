import { chmod, mkdir, open, readlink, realpath, rename, rm, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";

/** Has `write` fill a temporary file, which then takes the file's place in one step. */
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
  const handle = await open(temporary, "wx", old && (old.mode & 0o777) | 0o600);
  try {
    const result = await write(temporary);
    await handle.datasync();
    if (old) await handle.chown(old.uid, old.gid).catch(() => {}); // Not everybody may.
    if (old) await chmod(temporary, old.mode);
    await rename(temporary, real);
    return result;
  } finally {
    await handle.close();
    await rm(temporary, { force: true });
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
