import type { RunOptions } from "@crawl/core";
import { lockFile } from "../items/files/file-lock.js";
import { type CsvOptions, lockTargets, STANDARD_OUTPUT } from "../items/open-output.js";
import type { Output } from "../items/output.js";
import type { Storage } from "../saved/storage.js";
import type { Closers } from "./closers.js";
import { targetsOf } from "./options.js";

/** Locks a run's files, and opens its outputs. Those of a finished pass can only be counted and accepted. */
export async function openFiles(
  options: RunOptions,
  { storage, csv, closers }: { storage: Storage; csv: CsvOptions; closers: Closers },
): Promise<{ outputs: Output; hasFiles: boolean }> {
  const { isFinished } = storage.pass;
  const targets = targetsOf(options)
    .filter(({ file, overwrite }) => file !== STANDARD_OUTPUT && (overwrite || !isFinished))
    .map(({ file, overwrite }) => ({
      file,
      overwrite: overwrite && !isFinished,
      keepsLastGood: overwrite,
    }));
  await lockTargets(targets, {
    isSaved: Boolean(options.state),
    onLock: (release) => closers.add(release),
  });
  if (options.failures !== undefined && !isFinished)
    closers.add(await lockFile(options.failures, false));

  const outputs = await storage.begin(targets, csv);
  closers.add(() => outputs.close());
  return { outputs, hasFiles: targets.length > 0 };
}
