import type { RunOptions } from "@crawl/core";
import {
  checkPlaces,
  isFileOrMissing,
  STANDARD_OUTPUT,
  type Target,
} from "../items/files/check-outputs.js";
import { kindOf } from "../items/files/file-kind.js";
import { lockFile } from "../items/files/file-lock.js";
import type { CsvOptions } from "../items/files/formats/format.js";
import type { Outputs } from "../items/files/outputs.js";
import type { Storage } from "../saved/storage.js";
import type { Closers } from "./closers.js";
import { targetsOf } from "./options.js";

/** Locks a run's files, and opens its outputs. Those of a finished pass can only be counted and accepted. */
export async function openFiles(
  options: RunOptions,
  { storage, csv, closers }: { storage: Storage; csv: CsvOptions; closers: Closers },
): Promise<{ outputs: Outputs; hasFiles: boolean }> {
  const { isFinished } = storage.pass;
  const targets = targetsOf(options)
    .filter(({ file, overwrite }) => file !== STANDARD_OUTPUT && (overwrite || !isFinished))
    .map(({ file, overwrite }) => ({
      file,
      overwrite: overwrite && !isFinished,
      keepsLastGood: overwrite,
    }));
  await checkPlaces(targets);
  const lock = async (file: string, isShared: boolean): Promise<void> => {
    if (isFileOrMissing(file)) closers.add(await lockFile(file, isShared));
  };
  // A job in a folder must find each file as it left it.
  for (const target of targets)
    await lock(target.file, !options.state && (await onlyGrows(target)));
  if (options.failures !== undefined && !isFinished) await lock(options.failures, false);

  const outputs = await storage.begin(targets, csv);
  closers.add(() => outputs.close());
  return { outputs, hasFiles: targets.length > 0 };
}

async function onlyGrows({ file, keepsLastGood }: Target): Promise<boolean> {
  return !keepsLastGood && (await kindOf(file)).isPlainLines;
}
