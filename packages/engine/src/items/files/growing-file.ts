import { fstatSync } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { GzipMember } from "./gzip-member.js";

export interface Framing {
  readonly gzip: boolean;
  readonly closing: string;
}

/** A file that is whole after every write: each one writes over the closing, and repeats it. */
export class GrowingFile {
  readonly #handle: FileHandle;
  readonly #closing: Buffer;
  readonly #gzip: GzipMember | undefined;
  /** Where the next write goes, and the bytes that it will cover. */
  #end: number;
  #ending: Buffer = Buffer.alloc(0);

  /** Opens a file to add to its first `kept` bytes, or to all of it. */
  static async open(file: string, framing: Framing, kept?: number): Promise<GrowingFile> {
    let handle = await open(file, "a");
    if (framing.gzip || framing.closing) {
      await handle.close();
      handle = await open(file, "r+");
    }
    const { size } = await handle.stat();
    if (kept !== undefined && kept < size) await handle.truncate(kept);
    return new GrowingFile(handle, framing, kept ?? size);
  }

  private constructor(handle: FileHandle, { gzip, closing }: Framing, end: number) {
    this.#handle = handle;
    this.#closing = Buffer.from(closing);
    this.#gzip = gzip ? new GzipMember() : undefined;
    this.#end = end;
  }

  get size(): number {
    return this.#end;
  }

  async append(text: Buffer | string): Promise<void> {
    const piece = typeof text === "string" ? Buffer.from(text) : text;
    const body = (await this.#gzip?.add(piece)) ?? piece;
    const ending = this.#gzip?.end(this.#closing) ?? this.#closing;
    // As a bigint, because once a plain fstatSync has seen a pipe, Node's next import ignores symlinks.
    const size = Number(fstatSync(this.#handle.fd, { bigint: true }).size);
    // With no ending to write over, the file may be a pipe, or be shared with another writer.
    const isShared = ending.length === 0;
    if (isShared) this.#end = size;
    if (size !== this.#end + this.#ending.length) throw new Error("another program changed it");

    try {
      await this.#write(Buffer.concat([body, ending]), isShared ? undefined : this.#end);
    } catch (error) {
      await this.#undo().catch(() => {});
      throw error;
    }
    this.#end += body.length;
    this.#ending = ending;
  }

  close(): Promise<void> {
    return this.#handle.close();
  }

  /** Takes back half a write, so that a full disk leaves a valid file. */
  async #undo(): Promise<void> {
    await this.#handle.truncate(this.#end + this.#ending.length);
    await this.#write(this.#ending, this.#end);
  }

  async #write(bytes: Buffer, position: number | undefined): Promise<void> {
    for (let done = 0; done < bytes.length;) {
      const at = position === undefined ? null : position + done;
      done += (await this.#handle.write(bytes, done, bytes.length - done, at)).bytesWritten;
    }
  }
}
