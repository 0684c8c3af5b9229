import { SetupError } from "@crawl/core";
import type { Target } from "../output.js";
import { lockFile, type Release } from "./file-lock.js";
import { kindOf } from "./file-kind.js";
import { existingContent } from "./item-file.js";
import { identifyWritable, isFileOrMissing } from "./writable.js";

/** Whether there is a last good file to keep, which a device or a pipe does not have. */
export function isReplaced({ file, overwrite, keepsLastGood = overwrite }: Target): boolean {
  return keepsLastGood && isFileOrMissing(file);
}

export function replacedAmong(targets: readonly Target[]): string[] {
  return targets.filter(isReplaced).map(({ file }) => file);
}

/**
 * Throws a `SetupError` unless every target can be written. Touches nothing.
 * A resumed job's files may end in half a line, so leave those to `openOutput`.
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

/** Checks the targets, and keeps other runs from them. Each release is handed over as it is won. */
export async function lockTargets(
  targets: readonly Target[],
  { isSaved, onLock }: { isSaved: boolean; onLock: (release: Release) => void },
): Promise<void> {
  await checkPlaces(targets);
  for (const { file, keepsLastGood } of targets) {
    // Runs can share a file that only grows, but a saved job must find it as it left it.
    const isShared = !isSaved && !keepsLastGood && (await kindOf(file)).isPlainLines;
    onLock(await lockFile(file, isShared));
  }
}
