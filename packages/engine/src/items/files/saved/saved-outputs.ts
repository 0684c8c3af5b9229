import { resolve } from "node:path";
import { checkOutputs, checkPlaces, isReplaced, replacedAmong } from "../check-outputs.js";
import type { SavedJob, Target } from "../../output.js";
import type { CsvOptions } from "../formats/format.js";
import { allSinks, type CheckedFiles, openEach, settleAll, type Sink } from "../sink.js";
import type { Mark } from "./journal.js";
import { Pass } from "./pass.js";

/** Checks a saved job's outputs, which then open as they were at its marks. */
export async function checkSavedOutputs(
  targets: readonly Target[],
  job: SavedJob,
  csv: CsvOptions,
): Promise<CheckedFiles> {
  const folder = resolve(job.folder, "outputs");
  if (job.isFinished) return finishedFiles(await Pass.last(folder, targets), targets, csv);
  await checkPlaces(targets);
  const pass = await (job.checkpoint
    ? Pass.resume(folder, targets)
    : beginPass(folder, targets, csv));

  // The marks are an earlier pass's if this one was killed before it committed its first.
  const [id, ...marks]: [string?, ...Mark[]] = JSON.parse(job.checkpoint ?? "[]");
  for (const [index, journal] of pass.journals.entries()) {
    await journal.check(id === pass.id ? marks[index] : undefined);
  }
  if (job.checkpoint) for (const file of pass.rendered) await file.check();
  return {
    checkpoint: checkpointOf(pass),
    replaced: replacedAmong(targets),
    open: () => open(pass, csv),
    isUntouched: (file) => pass.isUntouched(file),
    emptyUntouched: () => emptyUntouched(pass.outputs, csv),
  };
}

function finishedFiles(
  pass: Pass | undefined,
  targets: readonly Target[],
  csv: CsvOptions,
): CheckedFiles {
  const given = targets.map(({ file }) => resolve(file));
  const outputs = pass?.outputs.filter(({ file }) => given.includes(file)) ?? [];
  return {
    replaced: replacedAmong(targets).filter((name) =>
      outputs.some(({ file }) => file === resolve(name)),
    ),
    open: async () => allSinks([]),
    isUntouched: async (file) => pass?.isUntouched(file) ?? false,
    emptyUntouched: () => emptyUntouched(outputs, csv),
  };
}

async function emptyUntouched(outputs: Pass["outputs"], csv: CsvOptions): Promise<void> {
  for (const output of outputs) if (await output.isUntouched()) await output.empty(csv);
}

function checkpointOf({ id, journals }: Pass): string {
  return JSON.stringify([id, ...journals.map((journal) => journal.mark)]);
}

async function open(pass: Pass, csv: CsvOptions): Promise<Sink> {
  const journals = allSinks(await openEach(pass.journals, (journal) => journal.open()));
  return {
    append: journals.append,
    checkpoint: () => checkpointOf(pass),
    async close(timeUp) {
      await journals.close();
      const { source, rendered } = pass;
      await settleAll(rendered.map((file) => file.render(source.file, source.mark, csv, timeUp)));
    },
  };
}

async function beginPass(
  folder: string,
  targets: readonly Target[],
  csv: CsvOptions,
): Promise<Pass> {
  const last = await Pass.last(folder, targets);
  // A retry adds to what its pass wrote. If that was nothing, the file is still an earlier pass's.
  const withOverwrite = async (target: Target): Promise<Target> =>
    isReplaced(target) && (await last?.isUntouched(target.file))
      ? { ...target, overwrite: true }
      : target;
  await checkOutputs(await Promise.all(targets.map(withOverwrite)));
  for (const file of last?.rendered ?? []) await file.catchUp(last!.source.file, csv);
  return Pass.begin(folder, await Promise.all(targets.map(withOverwrite)));
}
