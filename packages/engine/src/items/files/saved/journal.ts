import { randomBytes } from "node:crypto";
import { fstatSync, type Stats, statSync, writeSync } from "node:fs";
import { type FileHandle, mkdir, open, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { crc32 } from "node:zlib";
import { checkAppendable } from "../check-outputs.js";
import { checksumOf, samplePlain } from "../content.js";
import { joinLines } from "../formats/json-lines.js";
import { setLastGoodAside } from "../last-good.js";
import { type Sink } from "../sink.js";
import { writingTo } from "../write-error.js";
import { readRecord, writeRecord } from "../record-file.js";

/** How far a journal has come, and the CRC-32 of what the job has written to it. */
export type Mark = [epoch: string, length: number, checksum: number];

/** Kept in the job's folder, to tell our own uncommitted lines from somebody else's. */
interface Guard {
  /** Changes whenever the file is taken as it is, which voids the earlier marks. */
  epoch: string;
  /** What lies before this is not the job's. */
  start: number;
  /** The file is no longer than this: it is raised before each write. */
  reach: number;
  /** The file is to be replaced, and still holds what it did before the pass. */
  isWaiting?: boolean;
}

/** The guard is written over in place, so it is padded to one size. */
const GUARD_LENGTH = 96;
/** A fast crawl on a slow disk spends at most this share of its time on waiting for it. */
const MOST_TIME_SYNCING = 0.05;

/** A JSON Lines file that can be put back to any mark that it gave. */
export class Journal implements Sink {
  readonly file: string;
  readonly #guardFile: string;
  #guard!: Guard;
  #length = 0;
  #checksum = 0;
  #handle!: FileHandle;
  #guardHandle!: FileHandle;
  #opened!: Stats;
  #restUntilMs = 0;

  constructor(file: string, guardFile: string) {
    this.file = file;
    this.#guardFile = guardFile;
  }

  get mark(): Mark {
    return [this.#guard.epoch, this.#length, this.#checksum];
  }

  /** Takes the file as it is, or notes that the first item is to replace it. The file is not touched. */
  async adopt(overwrite: boolean): Promise<Guard> {
    const size = overwrite ? 0 : (this.#stat()?.size ?? 0);
    const epoch = randomBytes(4).toString("hex");
    const guard = { epoch, start: size, reach: size, isWaiting: overwrite || undefined };
    await writeRecord(this.#guardFile, guard);
    return guard;
  }

  async isUntouched(): Promise<boolean> {
    return (await readRecord<Guard>(this.#guardFile))?.isWaiting ?? false;
  }

  /** Makes an untouched file the pass's own. */
  async empty(): Promise<void> {
    const replace = async (): Promise<void> => {
      const { epoch } = (await readRecord<Guard>(this.#guardFile))!;
      await setLastGoodAside(this.file);
      await mkdir(dirname(this.file), { recursive: true });
      await writeFile(this.file, "");
      await writeRecord(this.#guardFile, (this.#guard = { epoch, start: 0, reach: 0 }));
    };
    await writingTo(this.file, replace());
  }

  /** Throws unless the file holds what it did at the mark. The file is not touched. */
  async check(mark: Mark | undefined): Promise<void> {
    const stats = this.#stat();
    if (stats && !stats.isFile()) {
      throw new Error(`${this.file} is not a regular file, which a saved job needs to resume.`);
    }
    const guard = await readRecord<Guard>(this.#guardFile);
    if (!guard) await checkAppendable(this.file);
    this.#guard = guard ?? (await this.adopt(false));

    const { epoch, start, reach } = this.#guard;
    [, this.#length, this.#checksum] = mark?.[0] === epoch ? mark : [epoch, start, 0];
    const size = stats?.size ?? 0;
    if (size < this.#length) throw this.#changed(stats ? "cut short" : "deleted or moved");
    await this.#checkContent();
    if (size > reach && !this.#guard.isWaiting) throw this.#changed("added to");
  }

  /** Drops whatever came after the mark that was checked. */
  async open(): Promise<this> {
    if (this.#guard.isWaiting) return this;
    // The spider's `onStart` has run since the check, and may have taken long.
    if ((this.#stat()?.size ?? 0) > this.#guard.reach) throw this.#changed("added to");
    return writingTo(this.file, this.#open());
  }

  async append(lines: readonly string[]): Promise<void> {
    if (this.#guard.isWaiting) await this.empty().then(() => this.open());
    this.#checkUnchanged();
    await writingTo(this.file, this.#write(joinLines(lines)));
    if (performance.now() >= this.#restUntilMs) await writingTo(this.file, this.#sync());
  }

  async close(): Promise<void> {
    if (!this.#handle) return;
    try {
      this.#checkUnchanged();
      await writingTo(this.file, this.#handle.datasync());
      await this.#checkContent();
    } finally {
      await this.#guardHandle.close();
      await this.#handle.close();
    }
  }

  async #open(): Promise<this> {
    await mkdir(dirname(this.file), { recursive: true });
    this.#handle = await open(this.file, "a");
    this.#opened = fstatSync(this.#handle.fd);
    this.#guardHandle = await open(this.#guardFile, "r+");
    if (this.#opened.size > this.#length) await this.#handle.truncate(this.#length);
    this.#setReach(this.#length);
    if (this.#length > 0 && this.#length === this.#guard.start) {
      const { tail } = await samplePlain(this.file, this.#length);
      if (tail.at(-1) !== 0x0a) await this.#write("\n");
    }
    return this;
  }

  async #write(text: string): Promise<void> {
    const bytes = Buffer.from(text);
    this.#setReach(this.#length + bytes.length);
    try {
      await this.#handle.appendFile(bytes);
    } catch (error) {
      await this.#handle.truncate(this.#length).catch(() => {});
      throw error;
    }
    this.#length += bytes.length;
    this.#checksum = crc32(bytes, this.#checksum);
  }

  /** So that after a power cut, the job is not found to be ahead of its items. */
  async #sync(): Promise<void> {
    const startedAtMs = performance.now();
    await Promise.all([this.#handle.datasync(), this.#guardHandle.datasync()]);
    this.#restUntilMs = startedAtMs + (performance.now() - startedAtMs) / MOST_TIME_SYNCING;
  }

  #setReach(reach: number): void {
    this.#guard.reach = reach;
    writeSync(this.#guardHandle.fd, JSON.stringify(this.#guard).padEnd(GUARD_LENGTH), 0);
  }

  #checkUnchanged(): void {
    const stats = this.#stat();
    if (!stats) throw this.#changed("deleted or moved");
    if (stats.ino !== this.#opened.ino) throw this.#changed("replaced");
    if (stats.size < this.#length) throw this.#changed("cut short");
    if (stats.size > this.#length) throw this.#changed("added to");
  }

  async #checkContent(): Promise<void> {
    const checksum = await checksumOf(this.file, this.#guard.start, this.#length);
    if (checksum !== this.#checksum) throw this.#changed("edited or replaced");
  }

  #stat(): Stats | undefined {
    return statSync(this.file, { throwIfNoEntry: false });
  }

  #changed(how: string): Error {
    return new Error(
      `${this.file} was ${how} since the job wrote to it. Put it back as it was ` +
        `(${this.#length} bytes) and run again. Or, to carry on with the file as it is now, ` +
        `delete ${this.#guardFile}.`,
    );
  }
}
