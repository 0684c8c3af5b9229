import { randomBytes } from "node:crypto";
import { type Stats, statSync, writeSync } from "node:fs";
import { type FileHandle, mkdir, open, truncate } from "node:fs/promises";
import { dirname } from "node:path";
import { text } from "node:stream/consumers";
import { crc32 } from "node:zlib";
import { withDescriptor } from "../../../lib/lack-of-files.js";
import { checksumOf, readRange } from "../content.js";
import { emptyKeepingLastGood } from "../last-good.js";
import type { OutputFile } from "../output-file.js";
import { readRecord, writeRecord } from "../record-file.js";
import { checkAppendable } from "../targets.js";
import { FileChanged } from "../write-error.js";

/** How far a journal has come, and the CRC-32 of what the job has written to it. */
export type Position = [epoch: string, length: number, checksum: number];

/** Kept in the job's folder, to tell our own uncommitted lines from somebody else's. */
interface Guard {
  /** Changes whenever the file is taken as it is, which voids the earlier positions. */
  epoch: string;
  /** What lies before this is not the job's. */
  start: number;
  /** The file is no longer than this: it is raised before each write. */
  reach: number;
  /** The file is to be replaced, and still holds what it did before the pass. */
  isWaiting?: boolean;
}

/** The guard is written over in place, so it is padded to a size that any guard fits in. */
const GUARD_LENGTH = 96;
/** A fast crawl on a slow disk spends at most this share of its time on waiting for a sync. */
const MOST_TIME_SYNCING = 0.05;

/** A JSON Lines file that can be put back to any position that it gave. */
export class Journal implements OutputFile {
  #guard!: Guard;
  #length = 0;
  #checksum = 0;
  #handle!: FileHandle;
  #guardHandle!: FileHandle;
  #opened!: Stats;
  #closed: Promise<void> | undefined;
  #restUntilMs = 0;

  constructor(
    readonly path: string,
    private readonly guardFile: string,
  ) {}

  get position(): Position {
    return [this.#guard.epoch, this.#length, this.#checksum];
  }

  /** Takes the file as it is, or notes that the first item is to replace it. The file is not touched. */
  async adopt(overwrite: boolean): Promise<Guard> {
    const size = overwrite ? 0 : (this.#stat()?.size ?? 0);
    const epoch = randomBytes(4).toString("hex");
    const guard = { epoch, start: size, reach: size, isWaiting: overwrite || undefined };
    await writeRecord(this.guardFile, guard);
    return guard;
  }

  /** Throws unless the file holds what it did at the position. The file is not touched. */
  async check(position: Position | undefined): Promise<void> {
    const stats = this.#stat();
    if (stats && !stats.isFile()) {
      throw new Error(`${this.path} is not a regular file, which a saved job needs to resume.`);
    }
    const guard = await readRecord<Guard>(this.guardFile);
    if (!guard) await checkAppendable(this.path);
    this.#guard = guard ?? (await this.adopt(false));

    const { epoch, start, reach } = this.#guard;
    [, this.#length, this.#checksum] = position?.[0] === epoch ? position : [epoch, start, 0];
    const size = stats?.size ?? 0;
    if (size < this.#length) throw this.#changed(stats ? "cut short" : "deleted or moved");
    await this.#checkContent();
    if (size > reach && !this.#guard.isWaiting) throw this.#changed("added to");
  }

  /** Drops whatever came after the position that was checked. */
  async open(): Promise<void> {
    if (this.#guard.isWaiting) return;
    // The spider's `onStart` has run since the check, and may have taken long.
    if ((this.#stat()?.size ?? 0) > this.#guard.reach) throw this.#changed("added to");
    await mkdir(dirname(this.path), { recursive: true });
    this.#guardHandle = await withDescriptor(() => open(this.guardFile, "r+"));
    this.#handle = await withDescriptor(() => open(this.path, "a"));
    this.#opened = await this.#handle.stat();
    // By its path, since Windows cannot truncate a handle that appends.
    if (this.#opened.size > this.#length) await truncate(this.path, this.#length);
    this.#setReach(this.#length);
    // What the file held before the job may lack its last newline.
    if (this.#length > 0 && this.#length === this.#guard.start) {
      const last = await text(readRange(this.path, this.#length - 1, this.#length));
      if (last !== "\n") await this.#write("\n");
    }
  }

  async append(lines: readonly string[]): Promise<void> {
    if (this.#guard.isWaiting) await this.empty().then(() => this.open());
    this.#checkUnchanged();
    await this.#write(`${lines.join("\n")}\n`);
    if (performance.now() >= this.#restUntilMs) await this.#sync();
  }

  close(): Promise<void> {
    return (this.#closed ??= this.#close());
  }

  async isWaiting(): Promise<boolean> {
    return (await readRecord<Guard>(this.guardFile))?.isWaiting ?? false;
  }

  async empty(): Promise<void> {
    const { epoch } = (await readRecord<Guard>(this.guardFile))!;
    await emptyKeepingLastGood(this.path);
    this.#guard = { epoch, start: 0, reach: 0 };
    await writeRecord(this.guardFile, this.#guard);
  }

  async #close(): Promise<void> {
    try {
      if (!this.#opened) return;
      this.#checkUnchanged();
      await this.#handle.datasync();
      await this.#checkContent();
    } finally {
      await this.#guardHandle?.close();
      await this.#handle?.close();
    }
  }

  async #write(lines: string): Promise<void> {
    const bytes = Buffer.from(lines);
    this.#setReach(this.#length + bytes.length);
    try {
      await this.#handle.appendFile(bytes);
    } catch (error) {
      await truncate(this.path, this.#length).catch(() => {});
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
    const checksum = await checksumOf(this.path, this.#guard.start, this.#length);
    if (checksum !== this.#checksum) throw this.#changed("edited or replaced");
  }

  #stat(): Stats | undefined {
    return statSync(this.path, { throwIfNoEntry: false });
  }

  #changed(how: string): Error {
    return new FileChanged(
      `${this.path} was ${how} since the job wrote to it. Put it back as it was ` +
        `(${this.#length} bytes) and run again. Or, to carry on with the file as it is now, ` +
        `delete ${this.guardFile}.`,
    );
  }
}
