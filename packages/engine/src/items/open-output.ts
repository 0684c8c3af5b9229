import { openFileOutput } from "./files/file-output.js";
import type { CsvOptions } from "./files/formats/format.js";
import type { Output, SavedJob, Target } from "./output.js";

export { lockTargets } from "./files/targets.js";
export { STANDARD_OUTPUT } from "./files/writable.js";
export type { CsvOptions, SavedJob, Target };

export interface OutputOptions {
  readonly csv: CsvOptions;
  readonly job?: SavedJob;
}

/**
 * One output for all of a run's targets. Throws a `SetupError` unless each can be written, and
 * changes no item that they hold. This is where a target's kind of output is chosen: so far, each
 * is a file.
 */
export function openOutput(targets: readonly Target[], options: OutputOptions): Promise<Output> {
  return openFileOutput(targets, options);
}
