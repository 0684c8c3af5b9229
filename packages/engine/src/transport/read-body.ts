import type { HeaderRecord, PageIndex } from "@crawl/core/internal";
import { Chunks } from "./body/chunks.js";
import { decompress, isCompressed, type UnpackLimit } from "./body/decompress.js";
import { isRedirect } from "./header-values.js";
import { bodyTooLarge } from "./limits.js";
import {
  asTransportError,
  type BodyLimit,
  type WholeResponse,
  type WireResponse,
} from "./transport.js";

/** A redirect's body is awaited only to save the connection: about as long as a new one takes. */
const REDIRECT_BODY_MS = 500;

export interface Unpacked {
  readonly body: Uint8Array;
  /** For when its tree is needed: gives its index, if that was made on the way. */
  readonly takeIndex?: () => PageIndex | undefined;
}

export type Unpack = (raw: Buffer, headers: HeaderRecord, limit: UnpackLimit) => Promise<Unpacked>;

export const unpackHere: Unpack = async (raw, headers, limit) => ({
  body: isCompressed(raw, headers) ? await decompress(raw, headers, limit) : raw,
});

/** Reads a body whole, capped and decompressed. Rejects only with a `TransportError`. */
export function readBody(
  { status, headers, body: stream }: WireResponse,
  { maxBytes, truncate = false }: BodyLimit,
  unpack = unpackHere,
): Promise<Unpacked & Pick<WholeResponse, "wireBytes">> {
  return new Promise((resolve, reject) => {
    const chunks = new Chunks();
    const isOptional = isRedirect(status, headers);
    const timer = isOptional ? setTimeout(fail, REDIRECT_BODY_MS) : undefined;
    let hasEnded = false;

    function succeed({ body, takeIndex }: Unpacked): void {
      resolve({ body, takeIndex, wireBytes: chunks.length });
    }

    function fail(error?: unknown): void {
      stop();
      // A browser never reads a redirect's body, so no fault in it matters.
      if (isOptional) succeed({ body: Buffer.alloc(0) });
      else reject(asTransportError(error));
    }

    function stop(): void {
      hasEnded = true;
      clearTimeout(timer);
      stream.cancel();
    }

    function finish(): void {
      stop();
      const isPartial = chunks.length > maxBytes;
      const body = isPartial ? chunks.join().subarray(0, maxBytes) : chunks.join();
      unpack(body, headers, { maxBytes, truncate, isPartial }).then(succeed, fail);
    }

    stream.read({
      onData(chunk) {
        chunks.add(chunk);
        if (chunks.length <= maxBytes) return;
        if (truncate) finish();
        else fail(bodyTooLarge(maxBytes));
      },
      onEnd: (error) => (error ? fail(error) : finish()),
    });
    // Checked after reading, since the answer to a HEAD has a length and has ended already.
    const isDeclaredTooLarge = !truncate && Number(headers["content-length"]) > maxBytes;
    if (isDeclaredTooLarge && !hasEnded) fail(bodyTooLarge(maxBytes));
  });
}
