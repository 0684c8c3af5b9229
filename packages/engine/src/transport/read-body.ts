import { Chunks } from "./body/chunks.js";
import { decompress, isCompressed } from "./body/decompress.js";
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

/** Reads a body whole, capped and decompressed. Rejects only with a `TransportError`. */
export function readBody(
  { status, headers, body: stream }: WireResponse,
  { maxBytes, truncate = false }: BodyLimit,
): Promise<Pick<WholeResponse, "body" | "wireBytes">> {
  return new Promise((resolve, reject) => {
    const chunks = new Chunks();
    const isOptional = isRedirect(status, headers);
    const timer = isOptional ? setTimeout(fail, REDIRECT_BODY_MS) : undefined;
    let hasEnded = false;

    function succeed(body: Uint8Array): void {
      resolve({ body, wireBytes: chunks.length });
    }

    function fail(error?: unknown): void {
      stop();
      // A browser never reads a redirect's body, so no fault in it matters.
      if (isOptional) succeed(Buffer.alloc(0));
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
      if (!isCompressed(body, headers)) return succeed(body);
      decompress(body, headers, { maxBytes, truncate, isPartial }).then(succeed, fail);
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
