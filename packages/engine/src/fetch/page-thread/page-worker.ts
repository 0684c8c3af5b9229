import { parentPort } from "node:worker_threads";
import { indexPage } from "@crawl/core/internal";
import { decompress, isCompressed } from "../../transport/body/decompress.js";
import { asBuffer, type Job, type Result } from "./messages.js";

// The second thread itself. It does nothing that the main thread could not do in its place.

/** A larger page is rare, and may pass a limit whose error the spider must get. */
const MOST_INDEXED_BYTES = 2 << 20;

async function unpack({ id, bytes, headers, limit, wantsIndex }: Job): Promise<Result> {
  const given = asBuffer(bytes);
  const body = isCompressed(given, headers) ? await decompress(given, headers, limit) : given;
  const index = wantsIndex && body.length <= MOST_INDEXED_BYTES ? indexPage(body) : undefined;
  // A small Buffer is part of a pool, which cannot be handed on.
  return { id, index, body: body.length < Buffer.poolSize ? new Uint8Array(body) : body };
}

parentPort!.on("message", async (job: Job) => {
  try {
    const result = await unpack(job);
    const buffers = [result.body?.buffer, result.index?.kinds.buffer].filter(Boolean);
    parentPort!.postMessage(result, buffers as ArrayBuffer[]);
  } catch {
    parentPort!.postMessage({ id: job.id } satisfies Result);
  }
});
