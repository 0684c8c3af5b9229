import { constants, createReadStream, createWriteStream, existsSync, statSync } from "node:fs";
import { copyFile } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { checksumOf, readRange } from "../content.js";
import { kindOf } from "../file-kind.js";
import type { CsvOptions } from "../formats/format.js";
import { ItemFile } from "../item-file.js";
import { keepLastGood } from "../last-good.js";
import { replaceFile } from "../replace-file.js";
import { writingTo } from "../write-error.js";
import type { Mark } from "./journal.js";
import { readRecord, writeRecord } from "../record-file.js";

interface Guard {
  /** What the output may be. While it is being replaced, that is the old file or the new. */
  stamps: string[];
  /** The journal as it was when the output was last rendered. */
  shows?: Mark;
  /** The output is to be replaced, and still holds what it did before the pass. */
  isWaiting?: boolean;
}

/**
 * An output that is made from a copy of what it held before the pass, and the journal. Making it
 * again gives the same file, so it does not matter when a process is killed.
 */
export class RenderedFile {
  readonly file: string;
  readonly #guardFile: string;
  readonly #baseFile: string;

  constructor(file: string, guardFile: string, baseFile: string) {
    this.file = file;
    this.#guardFile = guardFile;
    this.#baseFile = baseFile;
  }

  /** Notes what the file holds as the pass begins. The file is not touched. */
  async adopt(overwrite: boolean): Promise<void> {
    if (overwrite) return writeRecord(this.#guardFile, { stamps: [], isWaiting: true });
    if (existsSync(this.file)) {
      await copyFile(this.file, this.#baseFile, constants.COPYFILE_FICLONE);
    }
    await writeRecord(this.#guardFile, { stamps: [await stampOf(this.file)] });
  }

  async isUntouched(): Promise<boolean> {
    return (await readRecord<Guard>(this.#guardFile))?.isWaiting ?? false;
  }

  /** Makes an untouched file the pass's own. */
  empty(csv: CsvOptions): Promise<void> {
    return this.#replace("", ["", 0, 0], csv);
  }

  /** Throws unless the file is as we left it. Gives its stamp. */
  async check(): Promise<string> {
    const stamp = await stampOf(this.file);
    const guard = await readRecord<Guard>(this.#guardFile);
    if (!guard || guard.isWaiting || guard.stamps.includes(stamp)) return stamp;
    throw new Error(
      `${this.file} was ${stamp ? "changed" : "deleted or moved"} while the job was using it. ` +
        "The job still has its items. Put the file back as it was and run again. " +
        `Or, to have it written afresh over what is there now, delete ${this.#guardFile}.`,
    );
  }

  /** Renders what a finished pass left unrendered because it was killed. */
  async catchUp(journal: string, csv: CsvOptions): Promise<void> {
    const length = statSync(journal, { throwIfNoEntry: false })?.size ?? 0;
    const guard = await readRecord<Guard>(this.#guardFile);
    if (length !== (guard?.shows?.[1] ?? 0)) await this.render(journal, ["", length, 0], csv);
  }

  async render(journal: string, mark: Mark, csv: CsvOptions, timeUp?: AbortSignal): Promise<void> {
    const guard = await readRecord<Guard>(this.#guardFile);
    if (guard?.isWaiting && mark[1] === 0) return;
    if (guard?.shows?.join() === mark.join()) await this.check();
    else await this.#replace(journal, mark, csv, timeUp);
  }

  async #replace(
    journal: string,
    mark: Mark,
    csv: CsvOptions,
    timeUp?: AbortSignal,
  ): Promise<void> {
    const old = await this.check();
    const replace = async (): Promise<void> => {
      const stamp = await replaceFile(this.file, async (temporary) => {
        await this.#fill(temporary, readRange(journal, 0, mark[1]), csv, timeUp);
        const stamp = await stampOf(temporary);
        if (await this.isUntouched()) await keepLastGood(this.file);
        await writeRecord(this.#guardFile, { stamps: [old, stamp] });
        return stamp;
      });
      await writeRecord(this.#guardFile, { stamps: [stamp], shows: mark });
    };
    await writingTo(this.file, replace());
  }

  async #fill(
    file: string,
    journal: AsyncIterable<Buffer>,
    csv: CsvOptions,
    timeUp: AbortSignal | undefined,
  ): Promise<void> {
    if (existsSync(this.#baseFile)) {
      await pipeline(createReadStream(this.#baseFile), createWriteStream(file));
    }
    const items = await ItemFile.open(file, await kindOf(this.file), { overwrite: false, csv });
    try {
      for await (const lines of wholeLines(journal)) {
        timeUp?.throwIfAborted();
        await items.append(lines);
      }
    } finally {
      await items.close();
    }
  }
}

/** A file's size and checksum, or nothing if there is no such file. */
async function stampOf(file: string): Promise<string> {
  const size = statSync(file, { throwIfNoEntry: false })?.size;
  return size === undefined ? "" : `${size}:${await checksumOf(file, 0, size)}`;
}

async function* wholeLines(content: AsyncIterable<Buffer>): AsyncIterable<string[]> {
  const decoder = new TextDecoder();
  let rest = "";
  for await (const chunk of content) {
    const lines = decoder.decode(chunk, { stream: true }).split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop()!;
    yield lines;
  }
}
