import type { HeaderRecord, PageIndex } from "@crawl/core/internal";
import type { UnpackLimit } from "../../transport/body/decompress.js";

export interface Job {
  readonly id: number;
  /** The body as it came. It fills its buffer. */
  readonly bytes: Uint8Array<ArrayBuffer>;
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
