import { statSync } from "node:fs";
import { access, constants, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { realPathOf } from "./replace-file.js";

/** Given in place of a file's name. */
export const STANDARD_OUTPUT = "-";

export function isFileOrMissing(file: string): boolean {
  try {
    // As a bigint, because once a plain statSync has seen a pipe, Node's next import ignores symlinks.
    return statSync(file, { bigint: true }).isFile();
  } catch {
    return true;
  }
}

/** Gives a text that is the same for all the names of one file. */
export async function identifyWritable(file: string, staysInPlace: boolean): Promise<string> {
  if (file === STANDARD_OUTPUT) return file;
  if (/^[a-z][a-z\d+.-]+:\/\//i.test(file)) {
    throw new Error("it is a URL, and only local files can be written");
  }
  const stats = await stat(file, { bigint: true }).catch(() => undefined);
  if (stats?.isDirectory()) throw new Error("it is a folder");
  if (stats && !stats.isFile() && !staysInPlace) throw new Error("it is not a regular file");
  if (stats) await access(file, constants.W_OK);
  // Any other may be replaced, through a temporary file beside it.
  if (!stats || !staysInPlace) await checkFolder(dirname(await realPathOf(file)));
  return stats ? `${stats.dev}:${stats.ino}` : realPathOf(file);
}

/** A missing folder will be made, if the nearest one that exists allows it. */
async function checkFolder(folder: string): Promise<void> {
  try {
    await access(folder, constants.W_OK | constants.X_OK);
  } catch (error: any) {
    if (error.code !== "ENOENT" || folder === dirname(folder)) throw error;
    await checkFolder(dirname(folder));
  }
}
