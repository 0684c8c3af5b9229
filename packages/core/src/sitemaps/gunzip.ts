import { promisify } from "node:util";
import zlib from "node:zlib";
import { CutShortError } from "./cut-short.js";

const gunzipWhole = promisify(zlib.gunzip);

/** Unpacks a file in chunks. If it is damaged, it gives all that comes before that, then throws. */
export async function* gunzip(file: Uint8Array): AsyncGenerator<Uint8Array> {
  let given = 0;
  try {
    for await (const chunk of zlib.createGunzip().end(file)) {
      given += chunk.length;
      yield chunk;
    }
  } catch (cause) {
    // A stream that fails drops the last of its output.
    yield (await unpackUpToFault(file)).subarray(given);
    const { message } = cause as Error;
    // The gzip was whole, and something else, such as a cache's comment, came after it.
    if (message === "incorrect header check") return;
    throw new CutShortError(`The sitemap's gzip is damaged: ${message}.`, { cause });
  }
}

/** zlib accepts a missing end if told to, but no bad byte, so that is found by bisection. */
async function unpackUpToFault(file: Uint8Array): Promise<Uint8Array> {
  const options = { finishFlush: zlib.constants.Z_SYNC_FLUSH };
  let unpacked: Uint8Array = new Uint8Array();
  let goodLength = 0;
  let badLength = file.length + 1;
  for (let length = file.length; length > goodLength; length = (goodLength + badLength) >> 1) {
    try {
      unpacked = await gunzipWhole(file.subarray(0, length), options);
      goodLength = length;
    } catch {
      badLength = length;
    }
  }
  return unpacked;
}
