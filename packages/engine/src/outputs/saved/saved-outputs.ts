import { resolve } from "node:path";
import { checkOutputs, checkPlaces, type Target } from "../check-outputs.js";
import type { CsvOptions } from "../formats/format.js";
import { allSinks, type CheckedFiles, openEach, settleAll, type Sink } from "../sink.js";
import type { Mark } from "./journal.js";
import { Pass } from "./pass.js";

export interface SavedJob {
  readonly folder: string;
  /** The last marks that were committed, or `undefined` to begin a pass. */
  readonly marks: string | undefined;
}

/** Checks a saved job's outputs, which then open as they were at its marks. */
export async function checkSavedOutputs(
  targets: readonly Target[],
  job: SavedJob,
  csv: CsvOptions,
): Promise<CheckedFiles> {
  const folder = resolve(job.folder, "outputs");
  await checkPlaces(targets);
  const pass = await (job.marks ? Pass.resume(folder, targets) : beginPass(folder, targets, csv));

  // The marks are an earlier pass's if this one was killed before it committed its first.
  const [id, ...marks]: [string?, ...Mark[]] = JSON.parse(job.marks ?? "[]");
  for (const [index, journal] of pass.journals.entries()) {
    await journal.check(id === pass.id ? marks[index] : undefined);
  }
  if (job.marks) for (const file of pass.rendered) await file.check();
  return { marks: marksOf(pass), open: () => open(pass, csv) };
}

function marksOf({ id, journals }: Pass): string {
  return JSON.stringify([id, ...journals.map((journal) => journal.mark)]);
}

async function open(pass: Pass, csv: CsvOptions): Promise<Sink> {
  const journals = allSinks(await openEach(pass.journals, (journal) => journal.open()));
  return {
    append: journals.append,
    marks: () => marksOf(pass),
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
  await checkOutputs(targets);
  const last = await Pass.last(folder, targets);
  for (const file of last?.rendered ?? []) await file.catchUp(last!.source.file, csv);
  return Pass.begin(folder, targets);
}
