import { SetupError } from "@crawl/core";
import type { Target } from "../output.js";
import { sampleOf } from "./content.js";
import { lockFile, type Release } from "./file-lock.js";
import { isPlainLines, loadFormat } from "./formats/file-kind.js";
import { identifyWritable, isFileOrMissing } from "./writable.js";

/** Whether there is a last good file to keep, which a device or a pipe does not have. */
export function isReplaced({ file, overwrite, keepsLastGood = overwrite }: Target): boolean {
  return keepsLastGood && isFileOrMissing(file);
}

/** Throws a `SetupError` unless each target has a format and a writable place of its own. */
export async function checkPlaces(targets: readonly Target[]): Promise<void> {
  const seen = new Map<string, string>();
  for (const target of targets) {
    const { file } = target;
    await loadFormat(file);
    const identity = await identifyWritable(file, onlyGrows(target)).catch((cause) => {
      const fix = "Choose another place, or change its permissions.";
      throw new SetupError(`Cannot write to the output ${file}: ${cause.message}. ${fix}`, {
        cause,
      });
    });
    if (seen.has(identity)) {
      throw new SetupError(`The outputs ${seen.get(identity)} and ${file} are one file. Drop one.`);
    }
    seen.set(identity, file);
  }
}

/** Throws a `SetupError` unless items can be added to what the file holds. */
export async function checkAppendable(file: string): Promise<void> {
  const format = await loadFormat(file);
  try {
    format.encoder(await sampleOf(file), { csv: { bom: false, escapeFormulas: false } });
  } catch (cause: any) {
    const fix = "Repair it, choose another file, or replace it with -O.";
    throw new SetupError(`Cannot append to ${file}: ${cause.message}. ${fix}`, { cause });
  }
}

/** Checks the targets, and keeps other runs from them. `onLock` is given each lock's release. */
export async function lockTargets(
  targets: readonly Target[],
  { isSaved, onLock }: { isSaved: boolean; onLock: (release: Release) => void },
): Promise<void> {
  await checkPlaces(targets);
  // Runs can share a file that only grows, but a saved job must find it as it left it.
  for (const target of targets) onLock(await lockFile(target.file, !isSaved && onlyGrows(target)));
}

function onlyGrows(target: Target): boolean {
  return isPlainLines(target.file) && !isReplaced(target);
}
