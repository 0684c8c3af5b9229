import { existsSync } from "node:fs";
import { SetupError } from "@crawl/core";
import { checkOutputs, type Target } from "./check-outputs.js";
import { countItems } from "./count-items.js";
import type { CsvOptions } from "./formats/format.js";
import { mendHeader } from "./item-file.js";
import { forgetColumns } from "./late-columns.js";
import { dropLastGood, previousOf } from "./last-good.js";
import { checkSavedOutputs, type SavedJob } from "./saved/saved-outputs.js";
import { type CheckedFiles, type Sink, writingTo } from "./sink.js";
import { checkStreamedFiles } from "./streamed-files.js";

export { checkOutputs };

/** Items wait this long, or until they are this many characters, to be written together. */
const LINGER_MS = 20;
const BATCH_LENGTH = 256 * 1024;

/** The files that a crawl's items go to. Once a write has failed, every later call rejects. */
export interface Outputs {
  /** Some regular file was given with `-O`. */
  readonly replacesFile: boolean;
  /** Opens the files that are added to. One that is replaced stays as it is until the first item. */
  begin(): Promise<void>;
  /** Takes an item from `encodeItem`. A promise asks the caller to wait before it writes more. */
  write(line: string): Promise<void> | undefined;
  /** Hands the lines written before this call to the system, and gives the marks of just those. */
  flush(): Promise<string>;
  /** Tells whether the files are whole. At `timeUp`, a saved job leaves the rest to its next run. */
  close(timeUp?: AbortSignal): Promise<boolean>;
  /** The items in the last good `-O` file, if there is one, or in the fullest. Valid until `accept`. */
  lastGoodItemsCount(atMost?: number): Promise<number | undefined>;
  /** After `close`, if the run was good and left no pass unfinished: the last good files give way. */
  accept(): Promise<void>;
}

/** Checks all the targets, and touches none but to mend it. With `job`, they resume from its marks. */
export async function openOutputs(
  targets: readonly Target[],
  { csv, job }: { csv: CsvOptions; job?: SavedJob },
): Promise<Outputs> {
  for (const target of targets) await mend(target, csv);
  const checking = job ? checkSavedOutputs(targets, job, csv) : checkStreamedFiles(targets, csv);
  return new BatchedOutputs(await asSetup(checking));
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

class BatchedOutputs implements Outputs {
  readonly replacesFile: boolean;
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
    this.replacesFile = files.replaced.length > 0;
    this.#files = files;
    this.#flushed = Promise.resolve(files.marks ?? "");
  }

  async begin(): Promise<void> {
    await this.#sink();
  }

  write(line: string): Promise<void> | undefined {
    if (this.#closed) return Promise.reject(new Error("An item came after the outputs closed."));
    this.#lines.push(line);
    this.#backlog += line.length;
    if (this.#hasFailed || this.#backlog >= BATCH_LENGTH) return this.flush().then(() => {});
    this.#timer ??= setTimeout(() => this.flush(), LINGER_MS);
    return undefined;
  }

  flush(): Promise<string> {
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
    return (this.#closed ??= this.flush().then(
      () => this.#closeSink(timeUp),
      async (error) => {
        await this.#closeSink(timeUp).catch(() => {});
        throw error;
      },
    ));
  }

  async lastGoodItemsCount(atMost = Infinity): Promise<number | undefined> {
    const counts: number[] = [];
    for (const file of this.#files.replaced) {
      const places = [await previousOf(file)];
      if (await this.#files.isUntouched(file)) places.push(file);
      const lastGood = places.find(existsSync);
      if (lastGood) counts.push(await countItems(lastGood, file, atMost));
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
    return sink.marks?.() ?? "";
  }
}
