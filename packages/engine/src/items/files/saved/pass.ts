import { randomBytes } from "node:crypto";
import { mkdir, readdir, rm } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import type { SavedJob, Target } from "../../output.js";
import { isPlainLines } from "../formats/file-kind.js";
import type { CsvOptions } from "../formats/format.js";
import type { FileSet } from "../output-file.js";
import { readRecord, writeRecord } from "../record-file.js";
import { checkAppendable, isReplaced } from "../targets.js";
import { writingTo } from "../write-error.js";
import { Journal, type Position } from "./journal.js";
import { RenderedFile } from "./rendered-file.js";

// A saved job must be able to take its files back to a checkpoint. Plain JSON Lines can be cut
// short, so such an output is its own journal. Any other is rendered from a journal of the job's.
//
// The layout of a job's outputs/ folder, which every later version must be able to read:
//
//   pass.json         the current pass: its id and its outputs. Writing it begins the pass
//   ID/N.guard        what output N is expected to hold
//   ID/N.base         what a rendered output held before the pass, if that is kept
//   ID/items.jsonl    the journal of all the rendered outputs, with its items.guard
//
// A checkpoint is a JSON array: the pass's id, then the position of each journal.

const PLAN = "pass.json";

interface Plan {
  id: string;
  /** Both paths are kept, so that the job's folder can move with its outputs or without them. */
  outputs: { absolute: string; relative: string }[];
}

/** The files of one pass over a job. */
interface Pass {
  readonly id: string;
  readonly named: readonly (Journal | RenderedFile)[];
  readonly journals: readonly Journal[];
  readonly rendered: readonly RenderedFile[];
}

/** Checks a saved job's files, which then open as they were at its checkpoint. */
export async function savedFiles(
  targets: readonly Target[],
  job: SavedJob,
  csv: CsvOptions,
): Promise<FileSet> {
  const folder = resolve(job.folder, "outputs");
  const paths = targets.map(({ file }) => resolve(file));
  const plan = await readRecord<Plan>(join(folder, PLAN));
  const last = plan && passOf(folder, plan.id, locate(plan, folder, paths), csv);
  if (job.isFinished) {
    const named = last?.named.filter(({ path }) => paths.includes(path)) ?? [];
    return { named, written: [], checkpoint: () => "" };
  }

  const { id, named, journals, rendered } = job.checkpoint
    ? checkSameOutputs(last, folder, paths)
    : await beginPass(last, folder, targets, csv);
  // The checkpoint is an earlier pass's if this one was killed before it committed its first.
  const [itsId, ...positions]: [string?, ...Position[]] = JSON.parse(job.checkpoint ?? "[]");
  for (const [index, journal] of journals.entries()) {
    await journal.check(itsId === id ? positions[index] : undefined);
  }
  if (job.checkpoint) for (const file of rendered) await file.check();
  const checkpoint = (): string =>
    JSON.stringify([id, ...journals.map(({ position }) => position)]);
  return { named, written: [...journals, ...rendered], checkpoint };
}

function passOf(folder: string, id: string, paths: readonly string[], csv: CsvOptions): Pass {
  const at = (name: string): string => join(folder, id, name);
  const source = new Journal(at("items.jsonl"), at("items.guard"));
  const named = paths.map((path, index) => {
    const [guardFile, baseFile] = [at(`${index}.guard`), at(`${index}.base`)];
    if (isPlainLines(path)) return new Journal(path, guardFile);
    return new RenderedFile(path, { guardFile, baseFile, source, csv });
  });
  const journals = named.filter((file) => file instanceof Journal);
  const rendered = named.filter((file) => file instanceof RenderedFile);
  if (rendered.length > 0) journals.push(source);
  return { id, named, journals, rendered };
}

/** Where a plan's outputs are now. */
function locate(plan: Plan, folder: string, given: readonly string[]): string[] {
  return plan.outputs.map((output) => {
    const moved = resolve(folder, output.relative);
    return given.includes(moved) ? moved : output.absolute;
  });
}

/** Completes the files of the last pass, begins a new one, and clears the earlier ones away. */
async function beginPass(
  last: Pass | undefined,
  folder: string,
  targets: readonly Target[],
  csv: CsvOptions,
): Promise<Pass> {
  const isToReplace = async (target: Target): Promise<boolean> => {
    const before = last?.named.find(({ path }) => path === resolve(target.file));
    // A retry adds to what its pass wrote. If that was nothing, the file is still an earlier pass's.
    return target.overwrite || (isReplaced(target) && Boolean(await before?.isWaiting()));
  };
  for (const target of targets)
    if (!(await isToReplace(target))) await checkAppendable(target.file);
  for (const file of last?.rendered ?? []) await writingTo(file.path, file.catchUp());

  const id = randomBytes(4).toString("hex");
  const paths = targets.map(({ file }) => resolve(file));
  const pass = passOf(folder, id, paths, csv);
  await mkdir(join(folder, id), { recursive: true, mode: 0o700 });
  for (const [index, file] of pass.named.entries()) {
    await file.adopt(await isToReplace(targets[index]!));
  }
  const outputs = paths.map((path) => ({ absolute: path, relative: relative(folder, path) }));
  await writeRecord(join(folder, PLAN), { id, outputs } satisfies Plan);

  for (const name of await readdir(folder)) {
    const isEarlierPass = name !== id && /^[\da-f]{8}$/.test(name);
    if (isEarlierPass) await rm(join(folder, name), { recursive: true });
  }
  return pass;
}

function checkSameOutputs(pass: Pass | undefined, folder: string, given: readonly string[]): Pass {
  if (!pass) {
    throw new Error(`${join(folder, PLAN)} is missing. Put it back, or use a new --state folder.`);
  }
  const paths = pass.named.map(({ path }) => path);
  if (paths.length === given.length && paths.every((path) => given.includes(path))) return pass;
  throw new Error(
    `This job was begun with ${describe(paths)}, and now has ${describe(given)}. ` +
      "Give it the same outputs until it is finished, or use a new --state folder.",
  );
}

function describe(paths: readonly string[]): string {
  if (paths.length === 0) return "no output file";
  return `the output${paths.length > 1 ? "s" : ""} ${paths.join(", ")}`;
}
