import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { createInterface } from "node:readline";
import { PassThrough, pipeline } from "node:stream";
import { buffer } from "node:stream/consumers";
import { crc32, createGunzip } from "node:zlib";
import { isGzipped } from "./formats/file-kind.js";
import type { Sample } from "./formats/format.js";

/** Enough for a header, a first line or a last one, while a file of any size opens at once. */
const HEAD_BYTES = 2 * 1024 * 1024;
const TAIL_BYTES = 1024 * 1024;

/** A file's bytes, after decompression. It is opened when the first are asked for. */
export async function* readContent(file: string, gzip = isGzipped(file)): AsyncIterable<Buffer> {
  const bytes = createReadStream(file);
  // An error reaches whoever reads the last stream.
  yield* gzip ? pipeline(bytes, createGunzip(), () => {}) : bytes;
}

export async function* readRange(file: string, start: number, end: number): AsyncIterable<Buffer> {
  if (end > start) yield* createReadStream(file, { start, end: end - 1, highWaterMark: 1 << 19 });
}

/** The lines of UTF-8 text, a batch for each chunk. It reads no further than it is asked to. */
export async function* linesOf(content: AsyncIterable<Buffer>): AsyncIterable<string[]> {
  const lines: string[] = [];
  const splitter = createInterface({ input: new PassThrough(), crlfDelay: Infinity });
  // It is given bytes, since in text a newer Node also ends a line at U+2028, which JSON may hold.
  splitter.on("line", (line) => lines.push(Buffer.from(line, "latin1").toString()));
  for await (const chunk of content) {
    splitter.write(chunk.toString("latin1"));
    yield lines.splice(0);
  }
  splitter.write("\n");
  if (lines[0]) yield lines;
}

export async function checksumOf(file: string, start: number, end: number): Promise<number> {
  let checksum = 0;
  for await (const chunk of readRange(file, start, end)) checksum = crc32(chunk, checksum);
  return checksum;
}

/** What a file holds already, unless that is nothing or mere white space. */
export async function sampleOf(
  file: string,
  gzip = isGzipped(file),
  tries = 5,
): Promise<Sample | undefined> {
  const stats = await stat(file).catch(() => undefined);
  if (!stats?.isFile() || stats.size === 0) return undefined;
  const sample = await (gzip ? sampleGzipped(file) : samplePlain(file, stats.size));
  // A last line that is incomplete may be one that another run is just writing.
  const isCaughtMidway = sample.tail.at(-1) !== 0x0a && (await stat(file)).size !== stats.size;
  if (isCaughtMidway && tries > 1) return sampleOf(file, gzip, tries - 1);
  return sample.head.toString().trim() ? sample : undefined;
}

async function samplePlain(file: string, size: number): Promise<Sample> {
  const head = await buffer(readRange(file, 0, Math.min(size, HEAD_BYTES)));
  const tail = await buffer(readRange(file, Math.max(0, size - TAIL_BYTES), size));
  return { head, tail, size };
}

async function sampleGzipped(file: string): Promise<Sample> {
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
