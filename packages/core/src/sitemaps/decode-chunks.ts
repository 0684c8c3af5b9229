import { isAscii } from "node:buffer";
import { encodings, guessedEncoding, peek, sniffEncoding } from "@crawl/html";

interface Decoder {
  decode(bytes?: Uint8Array, options?: { stream: boolean }): string;
}

/**
 * A sitemap's text. The protocol demands UTF-8, and labels that say otherwise are mostly a server's
 * default, so they count only if the first bytes beyond ASCII are not UTF-8.
 */
export async function* decodeChunks(
  chunks: AsyncIterable<Uint8Array>,
  contentType: string | undefined,
): AsyncGenerator<string> {
  let head: Uint8Array | undefined;
  let decoder: Decoder | undefined;
  for await (const chunk of chunks) {
    head ??= chunk;
    const encoding = decoder ? undefined : encodingOf(head, chunk, contentType);
    if (encoding) decoder = decoderFor(encoding);
    yield decoder ? decoder.decode(chunk, { stream: true }) : peek(chunk, chunk.length);
  }
}

function decoderFor(encoding: string): Decoder {
  return encoding === "utf-8" ? new TextDecoder() : new (encodings().TextDecoder)(encoding);
}

/** Gives `undefined` for a chunk of ASCII, which does not show the encoding. */
function encodingOf(head: Uint8Array, chunk: Uint8Array, contentType?: string): string | undefined {
  if (head[0] === 0) return "utf-16be";
  if (head[1] === 0) return "utf-16le";
  if (isAscii(chunk)) return undefined;
  if (beginsUtf8(chunk)) return "utf-8";
  const declared = sniffEncoding(head, contentType);
  return declared === "utf-8" ? guessedEncoding(chunk) : declared;
}

/** Unlike `isUtf8`, this allows for a last character that the next chunk completes. */
function beginsUtf8(chunk: Uint8Array): boolean {
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(chunk, { stream: true });
    return true;
  } catch {
    return false;
  }
}
