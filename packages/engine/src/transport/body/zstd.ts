import { setImmediate } from "node:timers/promises";
import { Chunks } from "./chunks.js";
import type { Codec, Decoded } from "./codecs.js";

const FRAME_MAGIC = 0xfd2fb528;
const SKIPPABLE_MAGIC = 0x184d2a5;
/** The most that HTTP allows (RFC 9659). The decoder allocates it as soon as a header asks. */
const MAX_WINDOW_BYTES = 8 << 20;
/** Each block costs the decoder a pass over the window, however little it holds. */
const MAX_BLOCKS = 10_000;
/** At most 2 MiB of output between two turns of the event loop. */
const BLOCKS_PER_TURN = 16;
const RUN_LENGTH_BLOCK = 1;

export function isZstd(input: Buffer): boolean {
  return isFrame(input) || isSkippable(input);
}

/** Node 20 has no zstd of its own. The library is fed block by block, so a bomb stops at the cap. */
export const zstd: Codec = async (input, maxBytes) => {
  const { Decompress } = await import("fzstd");
  const output = new Chunks();
  const stop = (outcome: Decoded["outcome"]): Decoded => ({ outcome, output: output.join(), used });
  const keep = (bytes: Uint8Array): void => output.add(Buffer.from(bytes));
  let used = 0;
  let blocks = 0;
  try {
    while (isZstd(input.subarray(used))) {
      const frame = input.subarray(used);
      if (isSkippable(frame)) {
        used += 8 + frame.readUInt32LE(4);
        continue;
      }
      const decoder = new Decompress(keep);
      for (const { bytes, isLast } of blocksOf(frame)) {
        if (++blocks > MAX_BLOCKS) return stop("corrupt");
        if (blocks % BLOCKS_PER_TURN === 0) await setImmediate();
        decoder.push(bytes, isLast);
        used += bytes.length;
        if (output.length > maxBytes) return stop("full");
      }
    }
    return stop("ended");
  } catch (error) {
    return stop(error instanceof RangeError ? "cut" : "corrupt");
  }
};

function isFrame(input: Buffer): boolean {
  return input.length >= 4 && input.readUInt32LE() === FRAME_MAGIC;
}

function isSkippable(input: Buffer): boolean {
  return input.length >= 4 && input.readUInt32LE() >>> 4 === SKIPPABLE_MAGIC;
}

/** Splits a frame after each block (RFC 8878). It throws a `RangeError` if the frame is cut. */
function* blocksOf(frame: Buffer): Generator<{ bytes: Buffer; isLast: boolean }> {
  const checksumLength = frame.readUInt8(4) & 4;
  let start = 0;
  let end = headerLengthOf(frame);
  for (let isLast = false; !isLast; start = end) {
    const header = frame.readUIntLE(end, 3);
    isLast = (header & 1) === 1;
    end += 3 + (((header >> 1) & 3) === RUN_LENGTH_BLOCK ? 1 : header >> 3);
    if (isLast) end += checksumLength;
    if (end > frame.length) throw new RangeError("The block is cut short.");
    yield { bytes: frame.subarray(start, end), isLast };
  }
}

function headerLengthOf(frame: Buffer): number {
  const descriptor = frame.readUInt8(4);
  const isOneSegment = (descriptor & 32) !== 0;
  const sizeAt = (isOneSegment ? 5 : 6) + [0, 1, 2, 4][descriptor & 3]!;
  const sizeLength = [isOneSegment ? 1 : 0, 2, 4, 8][descriptor >> 6]!;
  const windowBytes = isOneSegment
    ? frame.readUIntLE(sizeAt, Math.min(sizeLength, 6))
    : 2 ** (10 + (frame.readUInt8(5) >> 3));
  if (windowBytes > MAX_WINDOW_BYTES) throw new Error("The window is too large.");
  return sizeAt + sizeLength;
}
