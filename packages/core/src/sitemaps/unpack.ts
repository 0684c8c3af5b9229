import { gunzip } from "./gunzip.js";

const CHUNK_BYTES = 64 * 1024;
/** A `.gz` file that its server compresses again has two. */
const MOST_LAYERS = 4;

/** A body in chunks, with every layer of gzip taken off. Its name and type are no guide to those. */
export async function* unpack(
  body: Uint8Array,
  maxBytes: number,
  layer = 0,
): AsyncGenerator<Uint8Array> {
  if (!isGzip(body) || layer === MOST_LAYERS) return yield* chunksOf(body);
  // Pieces wait here until there are enough to tell what they hold, and to the end if that is gzip.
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
