import { gunzip } from "./gunzip.js";

/** About 500 entries, which is all that the reader holds at one time. */
const CHUNK_BYTES = 64 * 1024;
/** A `.gz` file that its server compresses again has two layers. A gzip can also contain itself. */
const MAX_LAYERS = 4;

/** A body in chunks, with every layer of gzip taken off. File names and types often lie about it. */
export async function* unpack(
  body: Uint8Array,
  maxBytes: number,
  layer = 0,
): AsyncGenerator<Uint8Array> {
  if (!isGzip(body) || layer === MAX_LAYERS) return yield* chunksOf(body);
  // Pieces are held until it is clear that they are text. Another layer of gzip is held whole.
  const held: Uint8Array[] = [];
  let size = 0;
  let isText = false;
  try {
    for await (const piece of gunzip(body)) {
      size += piece.length;
      if (size > maxBytes) {
        throw new Error(
          `The sitemap unpacks to more than ${maxBytes} bytes, which is maxResponseSize.`,
        );
      }
      held.push(piece);
      isText ||= size >= CHUNK_BYTES && !isGzip(Buffer.concat(held.slice(0, 2), 2));
      if (isText) yield* chunksOf(Buffer.concat(held.splice(0)));
    }
  } finally {
    if (size <= maxBytes) yield* unpack(Buffer.concat(held), maxBytes, layer + 1);
  }
}

function isGzip([first, second]: Uint8Array): boolean {
  return first === 0x1f && second === 0x8b;
}

function* chunksOf(bytes: Uint8Array): Generator<Uint8Array> {
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
    yield bytes.subarray(start, start + CHUNK_BYTES);
  }
}
