import type { HeaderRecord, PageIndex } from "@crawl/core/internal";
import type { UnpackLimit } from "../../transport/body/decompress.js";
import { type Unpack, unpackHere } from "../../transport/read-body.js";
import { asBuffer, type Result } from "./messages.js";
import type { PageThread } from "./page-thread.js";

/** How many pages each look at the load covers. A short crawl never gets to the first. */
export const PAGES_PER_LOOK = 256;
/** The share of its time that the main thread is busy, at which the second starts and ends. */
const BUSY = { start: 0.85, end: 0.3 };
/** A smaller body is quicker to unpack than to hand over, and a larger one is dear to copy. */
const BYTES = { least: 4096, most: 1 << 20 };

/**
 * Decompresses bodies. While a crawl is bound by the processor, a second thread does that, and also
 * indexes pages if the spider has been selecting from most of them.
 */
export class Unpacker {
  #thread: PageThread | undefined;
  #pages = 0;
  #treesBuilt = 0;
  #wantsIndex = false;
  #isClosed = false;

  constructor(
    private readonly startThread: () => PageThread | undefined,
    private readonly busyShare = loadMeter(),
  ) {}

  readonly unpack: Unpack = (raw, headers, limit) =>
    raw.length < BYTES.least || raw.length > BYTES.most
      ? unpackHere(raw, headers, limit)
      : this.#unpackAnywhere(raw, headers, limit);

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#thread?.close();
  }

  readonly #unpackAnywhere: Unpack = async (raw, headers, limit) => {
    if (++this.#pages === PAGES_PER_LOOK) this.#look();
    const result = await this.#handOver(raw, headers, limit);
    const body = result?.body
      ? asBuffer(result.body)
      : (await unpackHere(raw, headers, limit)).body;
    const takeIndex = (): PageIndex | undefined => {
      this.#treesBuilt++;
      return result?.index;
    };
    return { body, takeIndex };
  };

  #handOver(raw: Buffer, all: HeaderRecord, limit: UnpackLimit): Promise<Result> | undefined {
    const { "content-type": type, "content-encoding": coding } = all;
    const wantsIndex = this.#wantsIndex && /html/i.test(String(type));
    if (!this.#thread?.hasRoom || !(coding || wantsIndex)) return undefined;
    const headers = { "content-type": type, ...(coding && { "content-encoding": coding }) };
    return this.#thread.run({ bytes: raw, headers, limit, wantsIndex });
  }

  #look(): void {
    this.#wantsIndex = this.#treesBuilt > this.#pages / 2;
    this.#pages = this.#treesBuilt = 0;
    const share = this.busyShare();
    if (share > BUSY.start && !this.#isClosed) this.#thread ??= this.startThread();
    if (share >= BUSY.end) return;
    void this.#thread?.close();
    this.#thread = undefined;
  }
}

/** Each call gives the share of the time since the last in which this thread was busy. */
function loadMeter(): () => number {
  let last = performance.eventLoopUtilization();
  return () => {
    const { utilization } = performance.eventLoopUtilization(last);
    last = performance.eventLoopUtilization();
    return utilization;
  };
}
