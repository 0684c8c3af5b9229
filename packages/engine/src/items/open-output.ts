import { SetupError } from "@crawl/core";
import type { Release } from "./files/file-lock.js";
import { openFileOutput } from "./files/file-output.js";
import type { CsvOptions } from "./files/formats/format.js";
import { lockTargets as lockFiles } from "./files/targets.js";
import { joinOutputs, splitCheckpoint } from "./joined-output.js";
import type { Output, SavedJob, TableOptions, Target } from "./output.js";
import { isTable } from "./tables/address.js";

export { STANDARD_OUTPUT } from "./files/writable.js";
export type { CsvOptions, SavedJob, Target };

export interface OutputOptions extends TableOptions {
  readonly csv: CsvOptions;
}

/**
 * One output for all of a run's targets. Throws a `SetupError` unless each can be written, and
 * changes no item that they hold. This is where a target's kind of output is chosen.
 */
export async function openOutput(
  targets: readonly Target[],
  options: OutputOptions,
): Promise<Output> {
  const { files, tables } = byKind(targets);
  const checkpoints = splitCheckpoint(options.job?.checkpoint);
  const at = (checkpoint: string | undefined): OutputOptions => ({
    ...options,
    job: options.job && { ...options.job, checkpoint },
  });
  if (tables.length === 0 && !checkpoints.tables) return openFileOutput(files, options);

  // Tables go first, since opening a saved job's files begins its pass.
  const { openTableOutput } = await import("./tables/table-output.js");
  const inTables = await openTableOutput(
    tables,
    at(checkpoints.files && (checkpoints.tables ?? "{}")),
  );
  return joinOutputs(await openFileOutput(files, at(checkpoints.files)), inTables);
}

/** Checks the targets, and keeps other runs from them. `onLock` is given each lock's release. */
export async function lockTargets(
  targets: readonly Target[],
  options: { isSaved: boolean; isShared: boolean; onLock: (release: Release) => void },
): Promise<void> {
  const { files, tables } = byKind(targets);
  await lockFiles(files, options);
  // Any number of runs can add to a table, but only the workers of one job can fill its successor.
  for (const { file } of tables.filter(({ overwrite }) => overwrite && !options.isShared)) {
    const { lockTable } = await import("./tables/table-output.js");
    options.onLock(await lockTable(file));
  }
}

/** Throws a `SetupError` if a table would be replaced by only the items that have changed. */
export function checkIncremental(targets: readonly Target[]): void {
  if (!byKind(targets).tables.some(({ overwrite }) => overwrite)) return;
  throw new SetupError(
    "With incremental, -O would replace the table with only the items of the pages that changed. " +
      "Use -o, with itemKey to update the rows in place.",
  );
}

function byKind(targets: readonly Target[]): { files: Target[]; tables: Target[] } {
  return {
    files: targets.filter(({ file }) => !isTable(file)),
    tables: targets.filter(({ file }) => isTable(file)),
  };
}
