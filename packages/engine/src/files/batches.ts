import { deferred } from "../lib/deferred.js";
import type { BodyStream, TransportError } from "../transport/transport.js";

/** What may gather while the disk takes the last batch. Larger writes are no faster. */
const MOST_WAITING_BYTES = 1 << 20;

/**
 * A body's chunks, as many at a time as have come. A Node `Readable` would drop those that it holds
 * when the connection breaks, and they are the ones to carry on from.
 */
export async function* batchesOf(stream: BodyStream): AsyncGenerator<Buffer[], void> {
  const waiting: Buffer[] = [];
  let waitingBytes = 0;
  let end: { error?: TransportError } | undefined;
  let news = deferred();
  stream.read({
    isPatient: true,
    onData(chunk) {
      waiting.push(chunk);
      waitingBytes += chunk.length;
      if (waitingBytes >= MOST_WAITING_BYTES) stream.pause();
      news.resolve();
    },
    onEnd(error) {
      end = { error };
      news.resolve();
    },
  });
  for (;;) {
    if (waiting.length > 0) {
      const batch = waiting.splice(0);
      waitingBytes = 0;
      stream.resume();
      yield batch;
    } else if (end?.error) throw end.error;
    else if (end) return;
    else await (news = deferred()).promise;
  }
}

export function sizeOf(chunks: readonly Uint8Array[]): number {
  return chunks.reduce((sum, { length }) => sum + length, 0);
}

export async function* startingWith(
  first: Buffer[],
  rest: AsyncIterable<Buffer[]>,
): AsyncIterable<Buffer[]> {
  if (first.length > 0) yield first.splice(0);
  yield* rest;
}

export async function* oneByOne(
  chunks: AsyncIterable<Buffer> | Buffer[],
  signal: AbortSignal,
): AsyncIterable<Buffer[]> {
  for await (const chunk of chunks) {
    signal.throwIfAborted();
    yield [chunk];
  }
}
