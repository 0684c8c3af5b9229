import zlib from "node:zlib";
import { Chunks } from "./chunks.js";

/** How far a compressed stream could be read. */
export interface Decoded {
  /** `full` means that the output passed its cap, and `cut` that the input ran out. */
  outcome: "ended" | "full" | "cut" | "corrupt";
  output: Buffer;
  /** The bytes of input that a stream which ended took up. */
  used: number;
}

/** If `likelyBytes` is the size of the output, that is written once and not joined from chunks. */
export type Codec = (input: Buffer, maxBytes: number, likelyBytes?: number) => Promise<Decoded>;

/** Up to here, decoding at once is cheaper than a trip to the thread pool. */
const SYNC_OUTPUT_BYTES = 1 << 20;
/** Each member costs a new decoder, however little it holds. */
const MAX_GZIP_MEMBERS = 4096;
const GZIP = { header: 10, trailer: 8, crc: 2, extra: 4, name: 8, comment: 16 };

export const rawDeflate = zlibCodec(zlib.inflateRawSync, zlib.createInflateRaw);
export const brotli = zlibCodec(zlib.brotliDecompressSync, zlib.createBrotliDecompress);

export function isGzip(input: Buffer): boolean {
  return input[0] === 0x1f && input[1] === 0x8b;
}

export function isZlib(input: Buffer): boolean {
  return input.length >= 2 && (input[0]! & 0x8f) === 8 && input.readUInt16BE() % 31 === 0;
}

/** Like browsers, this ignores the checksum and whatever follows it. */
export const zlibDeflate: Codec = (input, maxBytes) => rawDeflate(input.subarray(2), maxBytes);

/** Like browsers, this ignores a wrong or missing trailer, and text after the last member. */
export const gzip: Codec = async (input, maxBytes) => {
  const output = new Chunks();
  let outcome: Decoded["outcome"] = "ended";
  let used = 0;
  for (let members = 0; outcome === "ended" && isGzip(input.subarray(used)); members++) {
    if (members === MAX_GZIP_MEMBERS) return { outcome: "corrupt", output: output.join(), used };
    used = gzipHeaderEnd(input, used);
    const member = await rawDeflate(
      input.subarray(used),
      maxBytes - output.length,
      members === 0 ? statedSize(input) : undefined,
    );
    output.add(member.output);
    outcome = member.outcome;
    used += member.used + GZIP.trailer;
  }
  return { outcome, output: output.join(), used };
};

/** What the trailer gives as the size of the output. */
function statedSize(input: Buffer): number | undefined {
  return input.length > GZIP.header + GZIP.trailer
    ? input.readUInt32LE(input.length - 4)
    : undefined;
}

function gzipHeaderEnd(input: Buffer, start: number): number {
  const flags = input[start + 3] ?? 0;
  let at = start + GZIP.header;
  if (flags & GZIP.extra) at += 2 + (input[at] ?? 0) + 256 * (input[at + 1] ?? 0);
  for (const text of [GZIP.name, GZIP.comment]) {
    if (flags & text) at = input.indexOf(0, at) + 1 || input.length;
  }
  return flags & GZIP.crc ? at + 2 : at;
}

type ZlibStream = zlib.InflateRaw | zlib.BrotliDecompress;

function zlibCodec(
  decodeSync: (input: Buffer, options: object) => unknown,
  createStream: (options: object) => ZlibStream,
): Codec {
  return async (input, maxBytes, likelyBytes = Infinity) => {
    try {
      const maxOutputLength = Math.floor(Math.min(maxBytes, SYNC_OUTPUT_BYTES));
      // With some room to spare, zlib keeps to its fast loop until the end.
      const chunkSize = likelyBytes <= maxOutputLength ? likelyBytes + 512 : undefined;
      const result = decodeSync(input, { maxOutputLength, chunkSize, info: true });
      const { buffer, engine } = result as { buffer: Buffer; engine: ZlibStream };
      return { outcome: "ended", output: buffer, used: engine.bytesWritten };
    } catch {
      // It is large or damaged. Only a stream can stop at the cap and keep what it has.
      return drain(createStream({ chunkSize: 262_144 }), input, maxBytes);
    }
  };
}

function drain(stream: ZlibStream, input: Buffer, maxBytes: number): Promise<Decoded> {
  const output = new Chunks();
  return new Promise((resolve) => {
    const stop = (outcome: Decoded["outcome"]): void => {
      stream.removeAllListeners("data").removeAllListeners("end").destroy();
      resolve({ outcome, output: output.join(), used: stream.bytesWritten });
    };
    stream.on("data", (chunk: Buffer) => {
      output.add(chunk);
      if (output.length > maxBytes) stop("full");
    });
    stream.on("error", ({ code }: NodeJS.ErrnoException) =>
      stop(code === "Z_BUF_ERROR" ? "cut" : "corrupt"),
    );
    stream.on("end", () => stop("ended"));
    // `end(input)` would lose the output of a stream that is cut short.
    stream.write(input, () => stream.end());
  });
}
