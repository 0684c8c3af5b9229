import { createHash } from "node:crypto";
import { stat } from "node:fs/promises";
import { setTimeout } from "node:timers/promises";
import { readContent } from "../items/files/content.js";

/** A pipe may never end, so it is read ahead only this far and this long, which bounds memory and start-up. */
const MOST_PIPED_BYTES = 32 * 1024 * 1024;
const LONGEST_PIPE_WAIT_MS = 2000;

/** A pipe can be read only once, so what its digest took from it waits here for its reader. */
const readAhead = new Map<string, AsyncIterable<Buffer>>();

/** The bytes of a list, after decompression. `"-"` is standard input. */
export function contentOfList(file: string): AsyncIterable<Buffer> {
  const held = readAhead.get(file);
  readAhead.delete(file);
  return held ?? (file === "-" ? process.stdin : readContent(file));
}

/** Tells lists apart by their content. There is none for a pipe that does not end soon. */
export async function digestOfList(file: string): Promise<string | undefined> {
  const isFile = file !== "-" && (await stat(file)).isFile();
  const chunks = isFile ? contentOfList(file) : await wholePipe(file);
  if (!chunks) return undefined;
  const digest = createHash("sha256");
  for await (const chunk of chunks) digest.update(chunk);
  return digest.digest("base64url");
}

async function wholePipe(file: string): Promise<Buffer[] | undefined> {
  const pipe = contentOfList(file)[Symbol.asyncIterator]();
  const timeUp = setTimeout(LONGEST_PIPE_WAIT_MS, undefined, { ref: false });
  const chunks: Buffer[] = [];
  let next = pipe.next();
  let step = await Promise.race([next, timeUp]);
  for (let size = 0; step && !step.done && size < MOST_PIPED_BYTES;) {
    size += step.value.length;
    chunks.push(step.value);
    step = await Promise.race([(next = pipe.next()), timeUp]);
  }
  readAhead.set(file, resume(chunks, next, pipe));
  return step?.done ? chunks : undefined;
}

async function* resume(
  chunks: Buffer[],
  next: Promise<IteratorResult<Buffer>>,
  pipe: AsyncIterator<Buffer>,
): AsyncIterable<Buffer> {
  try {
    while (chunks.length > 0) yield chunks.shift()!;
    for (let step = await next; !step.done; step = await pipe.next()) yield step.value;
  } finally {
    void pipe.return?.();
  }
}
