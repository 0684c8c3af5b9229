import type { RunOptions } from "@crawl/core";
import { STANDARD_OUTPUT } from "../outputs/check-outputs.js";
import type { CsvOptions } from "../outputs/formats/format.js";
import type { Outputs } from "../outputs/outputs.js";
import type { Storage } from "../saved/storage.js";
import type { Closers } from "./closers.js";
import { targetsOf } from "./options.js";

/** Opens a run's output files. Those of a finished pass can only be counted and accepted. */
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
  const outputs = await storage.begin(targets, csv);
  closers.add(() => outputs.close());
  return { outputs, hasFiles: targets.length > 0 };
}
