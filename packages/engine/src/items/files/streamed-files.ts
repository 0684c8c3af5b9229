import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import type { Target } from "../output.js";
import { checkOutputs, replacedAmong } from "./check-outputs.js";
import { isFileOrMissing } from "./writable.js";
import { kindOf } from "./file-kind.js";
import type { CsvOptions } from "./formats/format.js";
import { ItemFile } from "./item-file.js";
import { setLastGoodAside } from "./last-good.js";
import { allSinks, type CheckedFiles, openEach, type Sink } from "./sink.js";
import { writingTo } from "./write-error.js";

/** Checks the outputs of a run that has no journal, and so writes straight into them. */
export async function checkStreamedFiles(
  targets: readonly Target[],
  csv: CsvOptions,
): Promise<CheckedFiles> {
  await checkOutputs(targets);
  const files = targets.map((target) => new StreamedFile(target, csv));
  return {
    replaced: replacedAmong(targets),
    open: async () => allSinks(await openEach(files, (file) => file.begin())),
    isUntouched: async (name) => files.some(({ file, isWaiting }) => file === name && isWaiting),
    async emptyUntouched() {
      for (const file of files) if (file.isWaiting) await file.empty();
    },
  };
}

class StreamedFile implements Sink {
  readonly file: string;
  /** It is to be replaced, and still holds what it did before the run. */
  isWaiting: boolean;
  readonly #options: { overwrite: boolean; csv: CsvOptions };
  #items: ItemFile | undefined;

  constructor({ file, overwrite }: Target, csv: CsvOptions) {
    this.file = file;
    this.isWaiting = overwrite && isFileOrMissing(file);
    this.#options = { overwrite, csv };
  }

  async begin(): Promise<this> {
    if (!this.isWaiting) await this.#opened();
    return this;
  }

  async append(lines: readonly string[]): Promise<void> {
    await writingTo(this.file, (await this.#opened()).append(lines));
  }

  async close(): Promise<void> {
    if (this.#items) await writingTo(this.file, this.#items.close());
  }

  async empty(): Promise<void> {
    await this.#opened();
    await this.close();
  }

  async #opened(): Promise<ItemFile> {
    return (this.#items ??= await writingTo(this.file, this.#open()));
  }

  async #open(): Promise<ItemFile> {
    await mkdir(dirname(this.file), { recursive: true });
    if (this.isWaiting) await setLastGoodAside(this.file);
    this.isWaiting = false;
    return ItemFile.open(this.file, await kindOf(this.file), { ...this.#options, isLasting: true });
  }
}
