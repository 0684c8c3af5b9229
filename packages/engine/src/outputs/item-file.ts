import { stat } from "node:fs/promises";
import { readContent, type Sample, sampleGzipped, samplePlain } from "./content.js";
import type { FileKind } from "./file-kind.js";
import type { CsvOptions, Encoder } from "./formats/format.js";
import { type Framing, GrowingFile } from "./growing-file.js";
import { replaceFile } from "./replace-file.js";
import type { Sink } from "./sink.js";

/** A file up to this size is revised as soon as it needs it; a larger one when it is closed. */
const CHEAP_REVISION_BYTES = 256 * 1024;

/** What a file holds already, unless that is nothing or mere white space. */
export async function existingContent(file: string, gzip: boolean): Promise<Sample | undefined> {
  const stats = await stat(file).catch(() => undefined);
  if (!stats?.isFile() || stats.size === 0) return undefined;
  const sample = await (gzip ? sampleGzipped(file) : samplePlain(file, stats.size));
  return sample.head.toString().trim() ? sample : undefined;
}

/** Streams items into a file of any format. */
export class ItemFile implements Sink {
  readonly #path: string;
  readonly #encoder: Encoder;
  readonly #framing: Framing;
  #file!: GrowingFile;
  #isBroken = false;

  static async open(
    path: string,
    { format, gzip }: FileKind,
    { overwrite, csv }: { overwrite: boolean; csv: CsvOptions },
  ): Promise<ItemFile> {
    const existing = overwrite ? undefined : await existingContent(path, gzip);
    const items = new ItemFile(path, format(existing, csv), gzip);
    await items.#open(existing);
    return items;
  }

  private constructor(path: string, encoder: Encoder, gzip: boolean) {
    this.#path = path;
    this.#encoder = encoder;
    this.#framing = { gzip, closing: encoder.closing };
  }

  async append(lines: readonly string[]): Promise<void> {
    this.#isBroken = true;
    await this.#file.append(this.#encoder.encode(lines));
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

  async #open(existing: Sample | undefined): Promise<void> {
    const { kept, opening } = this.#encoder;
    if (kept === existing?.size) {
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
