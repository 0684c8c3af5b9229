import { existsSync } from "node:fs";
import { SetupError } from "@crawl/core";
import type { Output, OutputItem, SavedJob, Target } from "../output.js";
import { countItems } from "./count-items.js";
import type { CsvOptions } from "./formats/format.js";
import { mendHeader } from "./item-file.js";
import { forgetColumns } from "./late-columns.js";
import { dropLastGood, previousOf } from "./last-good.js";
import { checkSavedOutputs } from "./saved/saved-outputs.js";
import { type CheckedFiles, type Sink } from "./sink.js";
import { writingTo } from "./write-error.js";
import { checkStreamedFiles } from "./streamed-files.js";

/** Items wait this long, or until they are this many characters, to be written together. */
const LINGER_MS = 20;
const BATCH_LENGTH = 256 * 1024;

/** Checks all the targets, and touches none but to mend it. With `job`, they resume from its checkpoint. */
export async function openFileOutput(
  targets: readonly Target[],
  { csv, job }: { csv: CsvOptions; job?: SavedJob },
): Promise<Output> {
  for (const target of targets) await mend(target, csv);
  const checking = job ? checkSavedOutputs(targets, job, csv) : checkStreamedFiles(targets, csv);
  return new FileOutput(await asSetup(checking));
}

async function mend({ file, overwrite }: Target, csv: CsvOptions): Promise<void> {
  try {
    await mendHeader(file, csv);
  } catch (cause: any) {
    if (cause instanceof SetupError) throw cause;
    if (overwrite) return forgetColumns(file); // It is about to be replaced.
    const problem = `Cannot mend the header of ${file}, which a killed run left: ${cause.message}.`;
    throw new SetupError(`${problem} Repair it, or choose another file.`, { cause });
  }
}

async function asSetup<Result>(work: Promise<Result>): Promise<Result> {
  try {
    return await work;
  } catch (cause: any) {
    throw cause instanceof SetupError ? cause : new SetupError(cause.message, { cause });
  }
}

class FileOutput implements Output {
  readonly replaces: boolean;
  readonly #files: CheckedFiles;
  #opening: Promise<Sink> | undefined;
  #lines: string[] = [];
  /** Characters that the sink has yet to finish with, whether or not it has been given them. */
  #backlog = 0;
  #timer: NodeJS.Timeout | undefined;
  #flushed: Promise<string>;
  #closed: Promise<boolean> | undefined;
  #hasFailed = false;

  constructor(files: CheckedFiles) {
    this.replaces = files.replaced.length > 0;
    this.#files = files;
    this.#flushed = Promise.resolve(files.checkpoint ?? "");
  }

  async begin(): Promise<void> {
    await this.#sink();
  }

  write({ json: line }: OutputItem): Promise<void> | undefined {
    if (this.#closed) return Promise.reject(new Error("An item came after the outputs closed."));
    this.#lines.push(line);
    this.#backlog += line.length;
    if (this.#hasFailed || this.#backlog >= BATCH_LENGTH) return this.checkpoint().then(() => {});
    this.#timer ??= setTimeout(() => this.checkpoint(), LINGER_MS);
    return undefined;
  }

  checkpoint(): Promise<string> {
    if (this.#lines.length === 0) return this.#flushed;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const lines = this.#lines;
    this.#lines = [];
    this.#flushed = this.#flushed.then(() => this.#append(lines));
    this.#flushed.catch(() => (this.#hasFailed = true));
    return this.#flushed;
  }

  close(timeUp?: AbortSignal): Promise<boolean> {
    return (this.#closed ??= this.checkpoint().then(
      () => this.#closeSink(timeUp),
      async (error) => {
        await this.#closeSink(timeUp).catch(() => {});
        throw error;
      },
    ));
  }

  async lastGoodItemsCount(): Promise<number | undefined> {
    const counts: number[] = [];
    for (const file of this.#files.replaced) {
      const places = [await previousOf(file)];
      if (await this.#files.isUntouched(file)) places.push(file);
      const lastGood = places.find(existsSync);
      if (lastGood) counts.push(await countItems(lastGood, file));
    }
    return counts.length > 0 ? Math.max(...counts) : undefined;
  }

  async accept(): Promise<void> {
    await this.#files.emptyUntouched();
    for (const file of this.#files.replaced) await writingTo(file, dropLastGood(file));
  }

  #sink(): Promise<Sink> {
    return (this.#opening ??= asSetup(this.#files.open()));
  }

  async #closeSink(timeUp: AbortSignal | undefined): Promise<boolean> {
    try {
      await (await this.#opening)?.close(timeUp);
      return true;
    } catch (error: any) {
      if (timeUp?.aborted && error.cause === timeUp.reason) return false;
      throw error;
    }
  }

  async #append(lines: readonly string[]): Promise<string> {
    const sink = await this.#sink();
    await sink.append(lines);
    for (const line of lines) this.#backlog -= line.length;
    return sink.checkpoint?.() ?? "";
  }
}
