import { createReadStream } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { pipeline } from "node:stream";
import { buffer } from "node:stream/consumers";
import { createBrotliDecompress, createGunzip } from "node:zlib";
import type { HeaderRecord } from "@crawl/core/internal";
import { isGzip } from "../transport/body/codecs.js";
import { CODINGS, decompress } from "../transport/body/decompress.js";
import { membersOf } from "../transport/header-values.js";
import { bodyTooLarge } from "../transport/limits.js";
import { TransportError } from "../transport/transport.js";

// A file is asked for uncompressed. One that comes compressed all the same is kept as it was sent
// until it is whole, since a range counts those bytes, and is then decoded from the disk.

/** The rare codings are decoded in memory, up to a page's default size. */
const MOST_BYTES_IN_MEMORY = 64 << 20;

export function codingsOf(headers: HeaderRecord): string[] {
  return membersOf(headers["content-encoding"]).filter((name) => CODINGS.has(name));
}

/**
 * The file's decoded bytes, or nothing if it is to stay as it is. `isArchive` says that it is meant to
 * be gzip, which servers often label as a coding.
 */
export async function decoded(
  path: string,
  headers: HeaderRecord,
  isArchive: boolean,
): Promise<AsyncIterable<Buffer> | Buffer[] | undefined> {
  const coding = codingsOf(headers).join();
  const { size } = await stat(path);
  if (size === 0) return undefined;
  if (coding === "br") return through(path, createBrotliDecompress, coding);
  if (coding === "gzip" || coding === "x-gzip") {
    if (!isGzip(await buffer(createReadStream(path, { end: 1 })))) return undefined;
    const gunzipped = (): AsyncIterable<Buffer> => through(path, createGunzip, coding);
    return isArchive && !(await beginsAsGzip(gunzipped())) ? undefined : gunzipped();
  }
  const limit = { maxBytes: MOST_BYTES_IN_MEMORY, isPartial: false };
  try {
    if (size > limit.maxBytes) throw bodyTooLarge(limit.maxBytes);
    return [await decompress(await readFile(path), headers, limit)];
  } catch (error) {
    if (error instanceof TransportError && error.kind === "tooLarge")
      error.message = `The file came as ${coding}, unasked, and that is decoded only up to 64 MiB.`;
    throw error;
  }
}

async function beginsAsGzip(chunks: AsyncIterable<Buffer>): Promise<boolean> {
  for await (const first of chunks) return isGzip(first);
  return false;
}

async function* through(
  path: string,
  createDecoder: typeof createGunzip | typeof createBrotliDecompress,
  coding: string,
): AsyncIterable<Buffer> {
  try {
    yield* pipeline(createReadStream(path), createDecoder({ chunkSize: 262_144 }), () => {});
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).syscall) throw cause;
    throw new TransportError("protocol", "later", `The body is not valid ${coding} data.`, {
      cause,
    });
  }
}
