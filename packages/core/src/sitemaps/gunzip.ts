import { finished } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { CutShortError } from "./cut-short.js";

/** Even at gzip's best ratio, this much unpacks to only 4 MB. */
const PIECE_BYTES = 4096;

interface Fault {
  error: Error;
  /** The start of the piece that it came from. */
  at: number;
}

/** Unpacks a file in chunks. If it is damaged, it gives all that comes before that, then throws. */
export async function* gunzip(file: Uint8Array): AsyncGenerator<Uint8Array> {
  const fault = yield* inflate(file, 0, PIECE_BYTES);
  if (!fault) return;
  // zlib drops what it made of a piece with a fault in it, so that piece is fed again by the byte.
  yield* inflate(file, fault.at, 1);
  // The file was whole, and something such as a cache's comment came after it.
  if (fault.error.message === "incorrect header check") return;
  throw new CutShortError(`The sitemap's gzip is damaged: ${fault.error.message}.`, {
    cause: fault.error,
  });
}

/** What the bytes from `from` on unpack to, when they are fed `step` at a time. */
async function* inflate(
  file: Uint8Array,
  from: number,
  step: number,
): AsyncGenerator<Uint8Array, Fault | undefined> {
  const chunks: Uint8Array[] = [];
  const stream = createGunzip().on("data", (chunk) => chunks.push(chunk));
  const outcome = finished(stream).catch((error: Error) => error);
  // A write that fails is never called back.
  let wake = (): void => {};
  stream.once("close", () => wake());
  try {
    for (let at = 0, end = 0; at < file.length; at = end) {
      end = at + (at < from ? PIECE_BYTES : step);
      await new Promise<void>((resolve) => {
        wake = () => resolve();
        stream.write(file.subarray(at, end), wake);
      });
      if (stream.errored) return { error: stream.errored, at };
      const made = Buffer.concat(chunks.splice(0));
      if (at >= from && made.length > 0) yield made;
    }
    stream.end();
    const error = await outcome;
    return error ? { error, at: file.length } : undefined;
  } finally {
    stream.destroy();
  }
}
