import { randomBytes } from "node:crypto";
import { mkdir, readdir, rm } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import type { Target } from "../../output.js";
import { kindOf } from "../file-kind.js";
import { Journal } from "./journal.js";
import { readRecord, writeRecord } from "../record-file.js";
import { RenderedFile } from "./rendered-file.js";

// The layout of a job's outputs/ folder, which every later version must be able to read:
//
//   pass.json         the current pass: its id and its outputs. Writing it begins the pass
//   ID/N.guard        what output N is expected to hold
//   ID/N.base         what a rendered output held before the pass, if that is kept
//   ID/items.jsonl    the journal of all the rendered outputs, with its items.guard

const PLAN = "pass.json";

interface Plan {
  id: string;
  /** Both paths are kept, so that the job's folder can move with its outputs or without them. */
  outputs: { absolute: string; relative: string }[];
}

/** The files of one pass over a job. */
export class Pass {
  readonly id: string;
  /** In the order of their marks. */
  readonly journals: Journal[] = [];
  readonly rendered: RenderedFile[] = [];
  /** The journal that the rendered files are made from. */
  readonly source: Journal;
  readonly outputs: (Journal | RenderedFile)[] = [];

  /** Begins a pass, and clears the earlier ones away. The outputs are not touched. */
  static async begin(folder: string, targets: readonly Target[]): Promise<Pass> {
    const id = randomBytes(4).toString("hex");
    const files = targets.map(({ file }) => resolve(file));
    const pass = await new Pass(folder, id).#add(folder, files);
    await mkdir(join(folder, id), { recursive: true, mode: 0o700 });
    for (const [index, output] of pass.outputs.entries()) {
      await output.adopt(targets[index]!.overwrite);
    }
    if (pass.rendered.length > 0) await pass.source.adopt(false);

    const outputs = files.map((file) => ({ absolute: file, relative: relative(folder, file) }));
    await writeRecord(join(folder, PLAN), { id, outputs } satisfies Plan);
    for (const name of await readdir(folder)) {
      const isEarlierPass = name !== id && /^[\da-f]{8}$/.test(name);
      if (isEarlierPass) await rm(join(folder, name), { recursive: true });
    }
    return pass;
  }

  /** The current pass, which must have these targets. */
  static async resume(folder: string, targets: readonly Target[]): Promise<Pass> {
    const plan = await readRecord<Plan>(join(folder, PLAN));
    if (!plan) {
      throw new Error(
        `${join(folder, PLAN)} is missing. Put it back, or use a new --state folder.`,
      );
    }
    const files = locate(plan, folder, targets);
    const given = new Set(targets.map(({ file }) => resolve(file)));
    if (files.length !== given.size || !files.every((file) => given.has(file))) {
      throw new Error(
        `This job was begun with ${describe(files)}, and now has ${describe([...given])}. ` +
          "Give it the same outputs until it is finished, or use a new --state folder.",
      );
    }
    return new Pass(folder, plan.id).#add(folder, files);
  }

  /** The current pass, if there is one, whatever its targets were. */
  static async last(folder: string, targets: readonly Target[]): Promise<Pass | undefined> {
    const plan = await readRecord<Plan>(join(folder, PLAN));
    return plan && new Pass(folder, plan.id).#add(folder, locate(plan, folder, targets));
  }

  /** Whether this file is to be replaced, and the pass has given no item to replace it. */
  async isUntouched(file: string): Promise<boolean> {
    return this.outputs.find((output) => output.file === resolve(file))?.isUntouched() ?? false;
  }

  private constructor(folder: string, id: string) {
    this.id = id;
    this.source = new Journal(join(folder, id, "items.jsonl"), join(folder, id, "items.guard"));
  }

  async #add(folder: string, files: readonly string[]): Promise<this> {
    for (const [index, file] of files.entries()) {
      const stem = join(folder, this.id, String(index));
      const output = (await kindOf(file)).isPlainLines
        ? new Journal(file, `${stem}.guard`)
        : new RenderedFile(file, `${stem}.guard`, `${stem}.base`);
      this.outputs.push(output);
      if (output instanceof Journal) this.journals.push(output);
      else this.rendered.push(output);
    }
    if (this.rendered.length > 0) this.journals.push(this.source);
    return this;
  }
}

/** Where a plan's outputs are now. */
function locate(plan: Plan, folder: string, targets: readonly Target[]): string[] {
  return plan.outputs.map((output) => {
    const moved = resolve(folder, output.relative);
    return targets.some(({ file }) => resolve(file) === moved) ? moved : output.absolute;
  });
}

function describe(files: readonly string[]): string {
  if (files.length === 0) return "no output file";
  return `the output${files.length > 1 ? "s" : ""} ${files.join(", ")}`;
}
