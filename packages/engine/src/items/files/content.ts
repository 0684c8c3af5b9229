import { createReadStream } from "node:fs";
import { pipeline, type Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { crc32, createGunzip } from "node:zlib";

const HEAD_BYTES = 2 * 1024 * 1024;
const TAIL_BYTES = 1024 * 1024;

/** The two ends of a file's content, after decompression. They may overlap. */
export interface Sample {
  readonly head: Buffer;
  readonly tail: Buffer;
  readonly size: number;
}

export function readContent(file: string, gzip: boolean): Readable {
  const bytes = createReadStream(file);
  // An error reaches whoever reads the last stream.
  return gzip ? pipeline(bytes, createGunzip(), () => {}) : bytes;
}

export async function* readRange(file: string, start: number, end: number): AsyncIterable<Buffer> {
  if (end > start) yield* createReadStream(file, { start, end: end - 1, highWaterMark: 1 << 19 });
}

export async function checksumOf(file: string, start: number, end: number): Promise<number> {
  let checksum = 0;
  for await (const chunk of readRange(file, start, end)) checksum = crc32(chunk, checksum);
  return checksum;
}

export async function samplePlain(file: string, size: number): Promise<Sample> {
  const head = await buffer(readRange(file, 0, Math.min(size, HEAD_BYTES)));
  const tail = await buffer(readRange(file, Math.max(0, size - TAIL_BYTES), size));
  return { head, tail, size };
}

export async function sampleGzipped(file: string): Promise<Sample> {
  const head: Buffer[] = [];
  const tail: Buffer[] = [];
  let [size, tailSize] = [0, 0];
  for await (const chunk of readContent(file, true)) {
    if (size < HEAD_BYTES) head.push(chunk);
    size += chunk.length;
    tail.push(chunk);
    tailSize += chunk.length;
    if (tailSize > TAIL_BYTES) tailSize -= tail.shift()!.length;
  }
  return { head: Buffer.concat(head), tail: Buffer.concat(tail), size };
}
