import { constants, fstatSync } from "node:fs";
import { type FileHandle, open, truncate } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { withDescriptor } from "../../lib/lack-of-files.js";

/** Deflate looks back no further than this, so a longer gzip member gains little. */
const MEMBER_BYTES = 32 * 1024;
const NOTHING: Buffer = Buffer.alloc(0);

export interface Framing {
  readonly gzip: boolean;
  /** What the content must end with, such as the `]` of an array. */
  readonly closing: string;
}

/** Gives the bytes for one more piece: a body that stays, and an ending that the next one covers. */
type Framer = (piece: Buffer) => [body: Buffer, ending: Buffer];

/** A file that is whole after every write: each one writes over the ending, and adds a new one. */
export class GrowingFile {
  #path!: string;
  #handle!: FileHandle;
  /** Where the next write goes, and the bytes that it will cover. */
  #end = 0;
  #ending = NOTHING;

  /** Opens a file to add to its first `kept` bytes, or to all of it. */
  static async open(file: string, framing: Framing, kept?: number): Promise<GrowingFile> {
    const growing = new GrowingFile(framerOf(framing));
    await growing.openAt(file);
    const { size } = await growing.#handle.stat();
    // By its path, since Windows cannot truncate a handle that appends.
    if (kept !== undefined && kept < size) await truncate(file, kept);
    growing.#end = kept ?? size;
    return growing;
  }

  private constructor(private readonly frame: Framer | undefined) {}

  /** Also carries on with a file that was closed and then renamed. */
  async openAt(path: string): Promise<void> {
    const flags = this.frame ? constants.O_WRONLY | constants.O_CREAT : "a";
    this.#handle = await withDescriptor(() => open(path, flags));
    this.#path = path;
  }

  get size(): number {
    return this.#end;
  }

  async append(text: Buffer | string): Promise<void> {
    const piece = Buffer.from(text);
    const [body, ending] = this.frame?.(piece) ?? [piece, NOTHING];
    // As a bigint, because once a plain fstatSync has seen a pipe, Node's next import ignores symlinks.
    const size = Number(fstatSync(this.#handle.fd, { bigint: true }).size);
    // With no ending to write over, the file may be a pipe, or be shared with another writer.
    if (!this.frame) this.#end = size;
    if (size !== this.#end + this.#ending.length) throw new Error("another program changed it");

    try {
      await this.#write(Buffer.concat([body, ending]));
    } catch (error) {
      // Half a write is taken back, so that a full disk leaves a valid file.
      const undoing = truncate(this.#path, size).then(() => this.#write(this.#ending));
      await undoing.catch(() => {});
      throw error;
    }
    this.#end += body.length;
    this.#ending = ending;
  }

  /** Appends each piece. If that fails, the file is closed. */
  async fill(pieces: Iterable<string> | AsyncIterable<Buffer | string>): Promise<void> {
    try {
      for await (const piece of pieces) await this.append(piece);
    } catch (error) {
      await this.close();
      throw error;
    }
  }

  close(): Promise<void> {
    return this.#handle.close();
  }

  async #write(bytes: Buffer): Promise<void> {
    for (let done = 0; done < bytes.length;) {
      const position = this.frame ? this.#end + done : null;
      done += (await this.#handle.write(bytes, done, bytes.length - done, position)).bytesWritten;
    }
  }
}

function framerOf({ gzip, closing }: Framing): Framer | undefined {
  if (gzip) return gzipFramer(closing ? gzipSync(closing) : NOTHING);
  return closing ? (piece) => [piece, Buffer.from(closing)] : undefined;
}

/**
 * A gzip file may be a series of members. One for each item of a slow crawl would save nothing, so
 * the last member is part of the ending, and is packed afresh until it is full.
 */
function gzipFramer(closing: Buffer): Framer {
  let [text, member] = [NOTHING, NOTHING];
  return (piece) => {
    const before = member;
    text = Buffer.concat([text, piece]);
    member = gzipSync(text);
    // More text can pack into fewer bytes, which would not cover the old ending.
    const hasShrunk = member.length < before.length;
    if (!hasShrunk && text.length < MEMBER_BYTES)
      return [NOTHING, Buffer.concat([member, closing])];
    const body = hasShrunk ? Buffer.concat([before, gzipSync(piece)]) : member;
    [text, member] = [NOTHING, NOTHING];
    return [body, closing];
  };
}
