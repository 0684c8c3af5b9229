import { constants, createReadStream, existsSync, statSync } from "node:fs";
import { copyFile, writeFile } from "node:fs/promises";
import { checksumOf, linesOf, readRange } from "../content.js";
import type { CsvOptions } from "../formats/format.js";
import { addItems } from "../item-file.js";
import { keepLastGood } from "../last-good.js";
import type { OutputFile } from "../output-file.js";
import { readRecord, writeRecord } from "../record-file.js";
import { replaceFile } from "../replace-file.js";
import { FileChanged } from "../write-error.js";
import type { Journal, Position } from "./journal.js";

/** Kept in the job's folder, to tell whether another program has changed the output. */
interface Guard {
  /** The sizes and checksums that it may have: while it is being replaced, the old or the new. */
  stamps: string[];
  /** Where the journal was when the output was last rendered. */
  shows?: Position;
  /** The output is to be replaced, and still holds what it did before the pass. */
  isWaiting?: boolean;
}

interface Parts {
  readonly guardFile: string;
  /** A copy of what the output held before the pass. */
  readonly baseFile: string;
  readonly source: Journal;
  readonly csv: CsvOptions;
}

/**
 * An output that is made, as a run ends, from what it held before the pass and from a journal.
 * Making it again gives the same file, so it does not matter when a process is killed.
 */
export class RenderedFile implements OutputFile {
  #isOpen = false;

  constructor(
    readonly path: string,
    private readonly parts: Parts,
  ) {}

  /** Notes what the file holds as the pass begins. The file is not touched. */
  async adopt(overwrite: boolean): Promise<void> {
    if (overwrite) return this.#setGuard({ stamps: [], isWaiting: true });
    if (existsSync(this.path)) {
      await copyFile(this.path, this.parts.baseFile, constants.COPYFILE_FICLONE);
    }
    await this.#setGuard({ stamps: [await stampOf(this.path)] });
  }

  /** Throws unless the file is as we left it. Gives its stamp. */
  async check(): Promise<string> {
    const [stamp, guard] = [await stampOf(this.path), await this.#guard()];
    if (!guard || guard.isWaiting || guard.stamps.includes(stamp)) return stamp;
    throw new FileChanged(
      `${this.path} was ${stamp ? "changed" : "deleted or moved"} while the job was using it. ` +
        "The job still has its items. Put the file back as it was and run again. " +
        `Or, to have it written afresh over what is there now, delete ${this.parts.guardFile}.`,
    );
  }

  async open(): Promise<void> {
    this.#isOpen = true;
  }

  /** The journal takes the items. */
  async append(): Promise<void> {}

  async close(timeUp?: AbortSignal): Promise<void> {
    if (!this.#isOpen) return;
    await this.parts.source.close();
    const { position } = this.parts.source;
    const guard = await this.#guard();
    if (guard?.isWaiting && position[1] === 0) return;
    if (guard?.shows?.join() === position.join()) await this.check();
    else await this.#render(position, timeUp);
  }

  async isWaiting(): Promise<boolean> {
    return (await this.#guard())?.isWaiting ?? false;
  }

  empty(): Promise<void> {
    return this.#render(["", 0, 0]);
  }

  /** Renders what a finished pass left unrendered because it was killed. */
  async catchUp(): Promise<void> {
    const length = statSync(this.parts.source.path, { throwIfNoEntry: false })?.size ?? 0;
    if (length !== ((await this.#guard())?.shows?.[1] ?? 0)) await this.#render(["", length, 0]);
  }

  async #render(position: Position, timeUp?: AbortSignal): Promise<void> {
    const { baseFile, source, csv } = this.parts;
    const old = await this.check();
    const stamp = await replaceFile(this.path, async (temporary) => {
      if (existsSync(baseFile)) await writeFile(temporary, createReadStream(baseFile));
      const batches = linesOf(readRange(source.path, 0, position[1]));
      await addItems(temporary, batches, { name: this.path, csv, timeUp });
      const stamp = await stampOf(temporary);
      if (await this.isWaiting()) await keepLastGood(this.path);
      await this.#setGuard({ stamps: [old, stamp] });
      return stamp;
    });
    await this.#setGuard({ stamps: [stamp], shows: position });
  }

  #guard(): Promise<Guard | undefined> {
    return readRecord(this.parts.guardFile);
  }

  #setGuard(guard: Guard): Promise<void> {
    return writeRecord(this.parts.guardFile, guard);
  }
}

/** A file's size and checksum, or nothing if there is no such file. */
async function stampOf(file: string): Promise<string> {
  const size = statSync(file, { throwIfNoEntry: false })?.size;
  return size === undefined ? "" : `${size}:${await checksumOf(file, 0, size)}`;
}
