import { resolve } from "node:path";
import { SetupError } from "@crawl/core";
import type { Output, OutputItem, SavedJob, Target } from "../output.js";
import { directFiles, mendHeader } from "./direct-file.js";
import type { CsvOptions } from "./formats/format.js";
import { countLastGood, dropLastGood } from "./last-good.js";
import type { FileSet, OutputFile } from "./output-file.js";
import { savedFiles } from "./saved/pass.js";
import { checkPlaces, isReplaced } from "./targets.js";
import { writingTo } from "./write-error.js";

/** Items wait this long to be written together: too short to notice in `tail -f`. */
const LINGER_MS = 20;
/** With this many characters unwritten, the writer must wait. It bounds the memory that they take. */
const BATCH_LENGTH = 256 * 1024;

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
  #lines: string[] = [];
  /** Characters that are not in the files yet, including those of a batch that is on its way. */
  #backlog = 0;
  #timer: NodeJS.Timeout | undefined;
  #opened: Promise<void> | undefined;
  #checkpoint: Promise<string>;
  #closed: Promise<boolean> | undefined;
  #hasFailed = false;

  constructor(files: FileSet, targets: readonly Target[]) {
    const replaced = targets.filter(isReplaced).map(({ file }) => resolve(file));
    this.#files = files;
    this.#replaced = files.named.filter(({ path }) => replaced.includes(resolve(path)));
    this.#checkpoint = Promise.resolve(files.checkpoint());
    this.replaces = this.#replaced.length > 0;
  }

  begin(): Promise<void> {
    return (this.#opened ??= this.#open().catch(throwAsSetupError));
  }

  write({ json }: OutputItem): Promise<void> | undefined {
    if (this.#closed) return Promise.reject(new Error("An item came after the outputs closed."));
    this.#lines.push(json);
    this.#backlog += json.length;
    if (this.#hasFailed || this.#backlog >= BATCH_LENGTH) return this.checkpoint().then(() => {});
    this.#timer ??= setTimeout(() => this.checkpoint(), LINGER_MS);
    return undefined;
  }

  checkpoint(): Promise<string> {
    if (this.#lines.length === 0) return this.#checkpoint;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const lines = this.#lines.splice(0);
    this.#checkpoint = this.#checkpoint.then(() => this.#append(lines));
    this.#checkpoint.catch(() => (this.#hasFailed = true));
    return this.#checkpoint;
  }

  close(timeUp?: AbortSignal): Promise<boolean> {
    return (this.#closed ??= this.#close(timeUp));
  }

  /** Of several files, the fullest counts. */
  async lastGoodItemsCount(): Promise<number | undefined> {
    const counts = await Promise.all(this.#replaced.map(countLastGood));
    const known = counts.filter((count) => count !== undefined);
    return known.length > 0 ? Math.max(...known) : undefined;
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

  async #append(lines: readonly string[]): Promise<string> {
    await this.begin();
    await this.#inEveryFile((file) => file.append(lines));
    for (const line of lines) this.#backlog -= line.length;
    return this.#files.checkpoint();
  }

  async #close(timeUp: AbortSignal | undefined): Promise<boolean> {
    const written = Promise.all([this.checkpoint(), this.#opened]);
    const closeFiles = (): Promise<void> => this.#inEveryFile((file) => file.close(timeUp));
    try {
      await settleAll([written, written.then(closeFiles, closeFiles)]);
      return true;
    } catch (error: any) {
      if (timeUp?.aborted && error.cause === timeUp.reason) return false;
      throw error;
    }
  }

  /** A failure in one file does not keep the work from the others. */
  #inEveryFile(work: (file: OutputFile) => Promise<void>): Promise<void> {
    return settleAll(this.#files.written.map((file) => writingTo(file.path, work(file))));
  }
}

/** Waits for all the work, and only then throws the first failure. */
async function settleAll(work: readonly Promise<unknown>[]): Promise<void> {
  for (const result of await Promise.allSettled(work)) {
    if (result.status === "rejected") throw result.reason;
  }
}

function throwAsSetupError(cause: Error): never {
  throw cause instanceof SetupError ? cause : new SetupError(cause.message, { cause });
}
