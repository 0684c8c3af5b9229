import { stat, utimes } from "node:fs/promises";
import { readContent, type Sample, sampleGzipped, samplePlain } from "./content.js";
import { type FileKind, kindOf } from "./file-kind.js";
import type { CsvOptions, Encoder } from "./formats/format.js";
import { type Framing, GrowingFile } from "./growing-file.js";
import { forgetColumns, noteColumns, notedColumns } from "./late-columns.js";
import { replaceFile } from "./replace-file.js";
import type { Sink } from "./sink.js";

/** A file up to this size is revised as soon as it needs it; a larger one when it is closed. */
const CHEAP_REVISION_BYTES = 256 * 1024;

/** What a file holds already, unless that is nothing or mere white space. */
export async function existingContent(
  file: string,
  gzip: boolean,
  tries = 5,
): Promise<Sample | undefined> {
  const stats = await stat(file).catch(() => undefined);
  if (!stats?.isFile() || stats.size === 0) return undefined;
  const sample = await (gzip ? sampleGzipped(file) : samplePlain(file, stats.size));
  // A last line that is incomplete may be one that another run is just writing.
  const isCaughtMidway = sample.tail.at(-1) !== 0x0a && (await stat(file)).size !== stats.size;
  if (isCaughtMidway && tries > 1) return existingContent(file, gzip, tries - 1);
  return sample.head.toString().trim() ? sample : undefined;
}

interface ItemFileOptions {
  readonly overwrite: boolean;
  readonly csv: CsvOptions;
  /** It is the output itself, not a temporary file, so a kill must leave it fit to be mended. */
  readonly isLasting?: boolean;
  readonly lateColumns?: readonly string[];
}

/** Gives a CSV the header that a killed run had yet to write. */
export async function mendHeader(file: string, csv: CsvOptions): Promise<void> {
  const kind = await kindOf(file);
  const lateColumns = kind.type === "csv" && (await notedColumns(file));
  if (!lateColumns) return;
  if (await existingContent(file, kind.gzip)) {
    const { atime, mtime } = await stat(file);
    await (await ItemFile.open(file, kind, { overwrite: false, csv, lateColumns })).close();
    await utimes(file, atime, mtime); // By this, a farm tells which pass wrote the file.
  }
  await forgetColumns(file);
}

/** Streams items into a file of any format. */
export class ItemFile implements Sink {
  readonly #path: string;
  readonly #encoder: Encoder;
  readonly #framing: Framing;
  #file!: GrowingFile;
  readonly #isLasting: boolean;
  #isBroken = false;
  #columnsNoted = 0;

  static async open(
    path: string,
    { format, gzip, isPlainLines }: FileKind,
    { overwrite, csv, isLasting = false, lateColumns }: ItemFileOptions,
  ): Promise<ItemFile> {
    const existing = overwrite ? undefined : await existingContent(path, gzip);
    const items = new ItemFile(path, format(existing, csv, lateColumns), gzip, isLasting);
    // Lines that another run adds meanwhile must stay.
    await items.#open(existing, isPlainLines && !overwrite);
    return items;
  }

  private constructor(path: string, encoder: Encoder, gzip: boolean, isLasting: boolean) {
    this.#isLasting = isLasting;
    this.#path = path;
    this.#encoder = encoder;
    this.#framing = { gzip, closing: encoder.closing };
  }

  async append(lines: readonly string[]): Promise<void> {
    this.#isBroken = true;
    const text = this.#encoder.encode(lines);
    if (this.#isLasting) await this.#noteColumns();
    await this.#file.append(text);
    if (this.#file.size <= CHEAP_REVISION_BYTES) await this.#revise();
    this.#isBroken = false;
  }

  async close(): Promise<void> {
    try {
      if (!this.#isBroken) await this.#revise();
    } finally {
      await this.#file.close();
    }
  }

  async #open(existing: Sample | undefined, keepsAll: boolean): Promise<void> {
    const { kept, opening } = this.#encoder;
    if (keepsAll || kept === existing?.size) {
      this.#file = await GrowingFile.open(this.#path, this.#framing);
    } else if (existing && this.#framing.gzip) {
      // Compressed data cannot be cut short where it lies.
      this.#file = await this.#rewrite(firstBytes(readContent(this.#path, true), kept));
    } else {
      this.#file = await GrowingFile.open(this.#path, this.#framing, kept);
    }
    await this.#file.append(opening).catch(async (error) => {
      await this.#file.close();
      throw error;
    });
  }

  async #revise(): Promise<void> {
    const revised = this.#encoder.revise?.(() => readContent(this.#path, this.#framing.gzip));
    if (!revised) return;
    await this.#file.close();
    this.#file = await this.#rewrite(revised);
    if (this.#columnsNoted > 0) await forgetColumns(this.#path);
  }

  async #noteColumns(): Promise<void> {
    const columns = this.#encoder.lateColumns;
    if (!columns || columns.length === this.#columnsNoted) return;
    await noteColumns(this.#path, columns);
    this.#columnsNoted = columns.length;
  }

  #rewrite(content: AsyncIterable<Buffer | string>): Promise<GrowingFile> {
    return replaceFile(this.#path, async (temporary) => {
      const file = await GrowingFile.open(temporary, this.#framing);
      try {
        for await (const piece of content) await file.append(piece);
        return file;
      } catch (error) {
        await file.close();
        throw error;
      }
    });
  }
}

async function* firstBytes(content: AsyncIterable<Buffer>, count: number): AsyncIterable<Buffer> {
  for await (const chunk of content) {
    if (count > 0) yield chunk.subarray(0, count);
    count -= chunk.length;
  }
}
