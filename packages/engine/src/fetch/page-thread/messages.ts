import type { HeaderRecord, PageIndex } from "@crawl/core/internal";
import type { UnpackLimit } from "../../transport/body/decompress.js";

export interface Job {
  readonly id: number;
  /** The body as it came. */
  readonly bytes: Uint8Array;
  readonly headers: HeaderRecord;
  readonly limit: UnpackLimit;
  readonly wantsIndex: boolean;
}

export interface Result {
  readonly id: number;
  /** Missing if anything went wrong. The main thread then tries, and so meets the error itself. */
  readonly body?: Uint8Array;
  readonly index?: PageIndex;
}

/** A `Buffer` arrives in another thread as a plain array. */
export function asBuffer({ buffer, byteOffset, length }: Uint8Array): Buffer {
  return Buffer.from(buffer, byteOffset, length);
}
