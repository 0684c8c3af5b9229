import { rm } from "node:fs/promises";
import { readContent, sampleOf } from "./content.js";
import { isGzipped, isPlainLines, loadFormat } from "./formats/file-kind.js";
import type { Encoder, EncoderOptions } from "./formats/format.js";
import { type Framing, GrowingFile } from "./growing-file.js";
import { writeRecord } from "./record-file.js";
import { replaceFile } from "./replace-file.js";

/** Up to this size a file gets a new header at once. A larger one gets it when it is closed. */
const CHEAP_REVISION_BYTES = 256 * 1024;

interface Options extends EncoderOptions {
  /** The name that tells the format, if the path is that of a temporary file. */
  readonly name?: string;
  /** Where to note the columns that the header lacks, since after a kill nothing else would know them. */
  readonly columnsNote?: string;
}

/** Adds items to a file of any format, which is valid after each batch. */
export class ItemFile {
  #columnsNoted = 0;
  #file!: GrowingFile;
  #isBroken = false;

  static async open(path: string, options: Options): Promise<ItemFile> {
    const name = options.name ?? path;
    const gzip = isGzipped(name);
    const existing = await sampleOf(path, gzip);
    const encoder = (await loadFormat(name)).encoder(existing, options);
    const framing = { gzip, closing: encoder.closing };
    const items = new ItemFile(path, encoder, framing, options.columnsNote);

    // Plain lines are never cut, since another run may have added some by now.
    const keepsAll = isPlainLines(name) || encoder.kept === existing?.size;
    if (keepsAll || !existing || !gzip) {
      items.#file = await GrowingFile.open(path, framing, keepsAll ? undefined : encoder.kept);
    } else {
      // Compressed data cannot be cut short where it lies.
      await items.#rewrite(firstBytes(readContent(path, gzip), encoder.kept));
    }
    await items.#file.fill([encoder.opening]);
    return items;
  }

  private constructor(
    private readonly path: string,
    private readonly encoder: Encoder,
    private readonly framing: Framing,
    private readonly columnsNote?: string,
  ) {}

  async append(lines: readonly string[]): Promise<void> {
    this.#isBroken = true;
    const text = this.encoder.encode(lines);
    await this.#noteColumns();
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

  async #noteColumns(): Promise<void> {
    const columns = this.encoder.lateColumns;
    if (!this.columnsNote || !columns || columns.length === this.#columnsNoted) return;
    await writeRecord(this.columnsNote, columns);
    this.#columnsNoted = columns.length;
  }

  async #revise(): Promise<void> {
    if (!this.encoder.lateColumns) return;
    await this.#file.close();
    await this.#rewrite(this.encoder.revise!(readContent(this.path, this.framing.gzip)));
    if (this.columnsNote) await rm(this.columnsNote, { force: true });
  }

  async #rewrite(content: AsyncIterable<Buffer | string>): Promise<void> {
    await replaceFile(this.path, async (temporary) => {
      this.#file = await GrowingFile.open(temporary, this.framing);
      await this.#file.fill(content);
      await this.#file.close();
    });
    await this.#file.openAt(this.path);
  }
}

/** Opens a file, adds all the batches of items, and closes it. */
export async function addItems(
  path: string,
  batches: Iterable<string[]> | AsyncIterable<string[]>,
  { timeUp, ...options }: Options & { timeUp?: AbortSignal },
): Promise<void> {
  const file = await ItemFile.open(path, options);
  try {
    for await (const lines of batches) {
      timeUp?.throwIfAborted();
      await file.append(lines);
    }
  } finally {
    await file.close();
  }
}

async function* firstBytes(content: AsyncIterable<Buffer>, count: number): AsyncIterable<Buffer> {
  for await (const chunk of content) {
    if (count > 0) yield chunk.subarray(0, count);
    count -= chunk.length;
  }
}
