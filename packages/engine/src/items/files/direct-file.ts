import { mkdir, rm, stat, utimes } from "node:fs/promises";
import { dirname } from "node:path";
import { SetupError } from "@crawl/core";
import type { Target } from "../output.js";
import { sampleOf } from "./content.js";
import { isPlainLines } from "./formats/file-kind.js";
import type { CsvOptions } from "./formats/format.js";
import { ItemFile } from "./item-file.js";
import { emptyKeepingLastGood } from "./last-good.js";
import type { FileSet, OutputFile } from "./output-file.js";
import { readRecord } from "./record-file.js";
import { hiddenBeside } from "./replace-file.js";
import { checkAppendable } from "./targets.js";
import { isFileOrMissing } from "./writable.js";

/** The files of a run with no saved job. It cannot be resumed, so its checkpoints are empty. */
export async function directFiles(targets: readonly Target[], csv: CsvOptions): Promise<FileSet> {
  for (const { file, overwrite } of targets) if (!overwrite) await checkAppendable(file);
  const files = targets.map((target) => new DirectFile(target, csv));
  return { named: files, written: files, checkpoint: () => "" };
}

/** A file that the items go straight into. */
class DirectFile implements OutputFile {
  readonly path: string;
  readonly #csv: CsvOptions;
  #isWaiting: boolean;
  #items: ItemFile | undefined;

  constructor({ file, overwrite }: Target, csv: CsvOptions) {
    this.path = file;
    this.#csv = csv;
    this.#isWaiting = overwrite && isFileOrMissing(file);
  }

  async open(): Promise<void> {
    if (this.#isWaiting) return;
    await mkdir(dirname(this.path), { recursive: true });
    const columnsNote = await columnsNoteOf(this.path);
    this.#items = await ItemFile.open(this.path, { csv: this.#csv, columnsNote });
  }

  async append(lines: readonly string[]): Promise<void> {
    if (this.#isWaiting) await this.#replace();
    await this.#items!.append(lines);
  }

  async close(): Promise<void> {
    await this.#items?.close();
  }

  async isWaiting(): Promise<boolean> {
    return this.#isWaiting;
  }

  async empty(): Promise<void> {
    await this.#replace();
    await this.close();
  }

  async #replace(): Promise<void> {
    await emptyKeepingLastGood(this.path);
    this.#isWaiting = false;
    await this.open();
  }
}

/** Gives a large CSV the header that a killed run had yet to write. */
export async function mendHeader({ file, overwrite }: Target, csv: CsvOptions): Promise<void> {
  if (isPlainLines(file)) return;
  const note = await columnsNoteOf(file);
  try {
    const lateColumns = await readRecord<string[]>(note);
    if (!lateColumns) return;
    if (await sampleOf(file)) {
      const { atime, mtime } = await stat(file);
      await (await ItemFile.open(file, { csv, lateColumns })).close();
      await utimes(file, atime, mtime); // By this, a farm tells which pass wrote the file.
    }
  } catch (cause: any) {
    const problem = `Cannot mend the header of ${file}, which a killed run left: ${cause.message}.`;
    if (!overwrite)
      throw new SetupError(`${problem} Repair it, or choose another file.`, { cause });
  }
  await rm(note, { force: true });
}

function columnsNoteOf(file: string): Promise<string> {
  return hiddenBeside(file, "columns");
}
