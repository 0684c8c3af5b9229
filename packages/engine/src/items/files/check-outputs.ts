import { statSync } from "node:fs";
import { access, constants, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { SetupError } from "@crawl/core";
import { kindOf } from "./file-kind.js";
import { existingContent } from "./item-file.js";
import { realPathOf } from "./replace-file.js";

/** Given in place of a file's name. */
export const STANDARD_OUTPUT = "-";

export interface Target {
  readonly file: string;
  readonly overwrite: boolean;
  /** It was given with `-O`, even if this run adds to what the pass has written. Default: `overwrite`. */
  readonly keepsLastGood?: boolean;
}

/** Whether there is a last good file to keep, which a device or a pipe does not have. */
export function isReplaced({ file, overwrite, keepsLastGood = overwrite }: Target): boolean {
  return keepsLastGood && isFileOrMissing(file);
}

export function replacedAmong(targets: readonly Target[]): string[] {
  return targets.filter(isReplaced).map(({ file }) => file);
}

export function isFileOrMissing(file: string): boolean {
  try {
    // As a bigint, because once a plain statSync has seen a pipe, Node's next import ignores symlinks.
    return statSync(file, { bigint: true }).isFile();
  } catch {
    return true;
  }
}

/**
 * Throws a `SetupError` unless every target can be written. Touches nothing.
 * A resumed job's files may end in half a line, so leave those to `openOutputs`.
 */
export async function checkOutputs(targets: readonly Target[]): Promise<void> {
  await checkPlaces(targets);
  for (const { file, overwrite } of targets) if (!overwrite) await checkAppendable(file);
}

/** The checks that do not look at what the files hold. */
export async function checkPlaces(targets: readonly Target[]): Promise<void> {
  const seen = new Map<string, string>();
  for (const target of targets) {
    const { file } = target;
    const staysInPlace = (await kindOf(file)).isPlainLines && !isReplaced(target);
    const identity = await identifyWritable(file, staysInPlace).catch((cause) => {
      const problem = `Cannot write to the output ${file}: ${cause.message}.`;
      throw new SetupError(`${problem} Choose another place, or change its permissions.`, {
        cause,
      });
    });
    if (seen.has(identity)) {
      throw new SetupError(`The outputs ${seen.get(identity)} and ${file} are one file. Drop one.`);
    }
    seen.set(identity, file);
  }
}

export async function checkAppendable(file: string): Promise<void> {
  const { format, gzip } = await kindOf(file);
  try {
    format(await existingContent(file, gzip), { bom: false, escapeFormulas: false });
  } catch (cause: any) {
    throw new SetupError(
      `Cannot append to ${file}: ${cause.message}. ` +
        "Repair it, choose another file, or replace it with -O.",
      { cause },
    );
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
