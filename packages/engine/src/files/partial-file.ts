import { createHash, type Hash } from "node:crypto";
import { createReadStream } from "node:fs";
import { type FileHandle, open, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { withDescriptor } from "../lib/lack-of-files.js";
import { bodyTooLarge } from "../transport/limits.js";
import { sizeOf } from "./batches.js";
import type { Version } from "./versions.js";

export type Batches = AsyncIterable<Uint8Array[]> | Iterable<Uint8Array[]>;

/**
 * A file that is still growing, under a hidden name. If it can be carried on, a record of its version
 * lies beside it, written before its first byte. So the two agree wherever the process is killed.
 */
export class PartialFile {
  bytes = 0;
  /** Absent unless it can be carried on. */
  version: Version | undefined;

  readonly #versionPath: string;
  /** Of all its bytes, if this process has written them in one go. */
  #hash: Hash | undefined;
  #inode: bigint | undefined;
  #isDiscarded = false;

  constructor(readonly path: string) {
    this.#versionPath = `${path}.json`;
  }

  /** Takes up what an earlier attempt has left. */
  async load(): Promise<void> {
    try {
      const version = JSON.parse(await withDescriptor(() => readFile(this.#versionPath, "utf8")));
      const { size, ino } = await stat(this.path, { bigint: true });
      if (size === 0n || size > (version.totalBytes ?? Infinity)) return;
      [this.version, this.bytes, this.#inode] = [version, Number(size), ino];
    } catch {
      // There is none, or a kill has cut its record short.
    }
  }

  /** Empties it. It is made anew, so that a writer on another machine cannot reach the new bytes. */
  async restart(version?: Version): Promise<void> {
    await this.discard();
    this.#isDiscarded = false;
    await withDescriptor(() => writeFile(this.path, "", { flag: "wx" }));
    if (version) await withDescriptor(() => writeFile(this.#versionPath, JSON.stringify(version)));
    this.#inode = (await stat(this.path, { bigint: true })).ino;
    [this.version, this.#hash] = [version, createHash("sha256")];
  }

  /** Writes from `start` on. What came before an error is kept. */
  async write(batches: Batches, start: number, maxBytes: number): Promise<void> {
    const handle = await withDescriptor(() => open(this.path, "r+"));
    try {
      this.#checkIsOurs(await handle.stat({ bigint: true }));
      if (start !== this.bytes) [this.bytes, this.#hash] = [start, undefined];
      for await (const batch of batches) {
        if (this.bytes + sizeOf(batch) > maxBytes) throw bodyTooLarge(maxBytes);
        const writing = this.#append(handle, batch);
        for (const chunk of batch) this.#hash?.update(chunk);
        await writing;
      }
      // Or a power cut could leave a file with its name and without its bytes.
      await handle.datasync();
    } finally {
      await handle.close();
    }
  }

  async sha256(signal: AbortSignal): Promise<string> {
    if (!this.#hash) {
      const hash = createHash("sha256");
      const chunks = createReadStream(this.path, { highWaterMark: 1 << 18, signal });
      for await (const chunk of chunks) hash.update(chunk);
      this.#hash = hash;
    }
    return this.#hash.copy().digest("hex");
  }

  /** Gives it its name, in place of any file that had it. */
  async moveTo(path: string): Promise<void> {
    this.#checkIsOurs(await stat(this.path, { bigint: true }));
    await rename(this.path, path);
  }

  async discard(): Promise<void> {
    [this.bytes, this.version, this.#hash] = [0, undefined, undefined];
    if (this.#isDiscarded) return;
    for (const path of [this.#versionPath, this.path]) await rm(path, { force: true });
    this.#isDiscarded = true;
  }

  async #append(handle: FileHandle, batch: Uint8Array[]): Promise<void> {
    const end = this.bytes + sizeOf(batch);
    this.bytes += (await handle.writev(batch, this.bytes)).bytesWritten;
    // A disk that fills up takes a part of one write, and gives its error to the next.
    if (this.bytes < end)
      await this.#append(handle, [Buffer.concat(batch).subarray(this.bytes - end)]);
  }

  #checkIsOurs({ ino }: { ino: bigint }): void {
    if (ino === this.#inode) return;
    throw Object.assign(new Error(`${this.path} was replaced`), { code: "ENOENT" });
  }
}
