import { resolve } from "node:path";
import { SetupError } from "@crawl/core";
import { settleAll } from "../../lib/settle-all.js";
import { Batches } from "../batches.js";
import { fullest } from "../joined-output.js";
import type { Output, OutputItem, SavedJob, Target } from "../output.js";
import { directFiles, mendHeader } from "./direct-file.js";
import type { CsvOptions } from "./formats/format.js";
import { countLastGood, dropLastGood } from "./last-good.js";
import type { FileSet, OutputFile } from "./output-file.js";
import { savedFiles } from "./saved/pass.js";
import { checkPlaces, isReplaced } from "./targets.js";
import { writingTo } from "./write-error.js";

export async function openFileOutput(
  targets: readonly Target[],
  { csv, job }: { csv: CsvOptions; job?: SavedJob },
): Promise<Output> {
  await checkPlaces(targets);
  for (const target of targets) await mendHeader(target, csv);
  const checking = job ? savedFiles(targets, job, csv) : directFiles(targets, csv);
  return new FileOutput(await checking.catch(throwAsSetupError), targets);
}

/** Gathers items into batches, and gives each batch to every file. */
class FileOutput implements Output {
  readonly replaces: boolean;
  readonly #files: FileSet;
  readonly #replaced: readonly OutputFile[];
  readonly #batches: Batches;
  #opened: Promise<void> | undefined;
  #closed: Promise<boolean> | undefined;

  constructor(files: FileSet, targets: readonly Target[]) {
    const replaced = targets.filter(isReplaced).map(({ file }) => resolve(file));
    this.#files = files;
    this.#replaced = files.named.filter(({ path }) => replaced.includes(resolve(path)));
    this.#batches = new Batches(files.checkpoint(), (items) => this.#append(items));
    this.replaces = this.#replaced.length > 0;
  }

  begin(): Promise<void> {
    return (this.#opened ??= this.#open().catch(throwAsSetupError));
  }

  write(item: OutputItem): Promise<void> | undefined {
    return this.#batches.write(item);
  }

  checkpoint(): Promise<string> {
    return this.#batches.checkpoint();
  }

  close(timeUp?: AbortSignal): Promise<boolean> {
    return (this.#closed ??= this.#close(timeUp));
  }

  storedCount(): number {
    return this.#batches.storedCount;
  }

  async lastGoodItemsCount(): Promise<number | undefined> {
    return fullest(await Promise.all(this.#replaced.map(countLastGood)));
  }

  async accept(): Promise<void> {
    for (const file of this.#files.named) {
      if (await file.isWaiting()) await writingTo(file.path, file.empty());
    }
    for (const { path } of this.#replaced) await writingTo(path, dropLastGood(path));
  }

  async #open(): Promise<void> {
    for (const file of this.#files.written) await writingTo(file.path, file.open());
  }

  async #append(items: readonly OutputItem[]): Promise<string> {
    const lines = items.map(({ json }) => json);
    await this.begin();
    await this.#inEveryFile((file) => file.append(lines));
    return this.#files.checkpoint();
  }

  async #close(timeUp: AbortSignal | undefined): Promise<boolean> {
    const written = Promise.all([this.#batches.end(), this.#opened]);
    const closeFiles = (): Promise<unknown> => this.#inEveryFile((file) => file.close(timeUp));
    try {
      await settleAll<unknown>([written, written.then(closeFiles, closeFiles)]);
      return true;
    } catch (error: any) {
      if (timeUp?.aborted && error.cause === timeUp.reason) return false;
      throw error;
    }
  }

  /** A failure in one file does not keep the work from the others. */
  #inEveryFile(work: (file: OutputFile) => Promise<void>): Promise<unknown> {
    return settleAll(this.#files.written.map((file) => writingTo(file.path, work(file))));
  }
}

function throwAsSetupError(cause: Error): never {
  throw cause instanceof SetupError ? cause : new SetupError(cause.message, { cause });
}
