import { linesOf } from "../items/files/content.js";

/** The first byte of a byte order mark tells it, since UTF-8 never has either of these. */
const BY_FIRST_BYTE: Record<number, string> = { 0xff: "utf-16le", 0xfe: "utf-16be" };

export const SAVE_AS_UTF8 = 'Save the file as "CSV UTF-8" or as UTF-8 text';

export interface Line {
  readonly number: number;
  readonly text: string;
}

/** The numbered lines of a text, read as they are asked for. */
export class Lines {
  readonly #source: AsyncGenerator<Line>;
  readonly #again: Line[] = [];

  constructor(bytes: AsyncIterable<Buffer>) {
    this.#source = numberedLines(bytes);
  }

  async next(): Promise<Line | undefined> {
    return this.#again.shift() ?? (await this.#source.next()).value;
  }

  putBack(lines: readonly Line[]): void {
    this.#again.unshift(...lines);
  }

  async close(): Promise<void> {
    await this.#source.return(undefined);
  }
}

async function* numberedLines(bytes: AsyncIterable<Buffer>): AsyncGenerator<Line> {
  let number = 0;
  for await (const texts of linesOf(asUtf8(bytes))) {
    // Files that were joined end to end each bring their byte order mark.
    for (const text of texts) yield { number: ++number, text: text.replace(/^\ufeff/, "") };
  }
}

/** Text is UTF-8, unless a byte order mark says UTF-16. Throws at bytes that are neither. */
export async function* asUtf8(bytes: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  try {
    for await (const chunk of bytes) {
      decoder ??= new TextDecoder(BY_FIRST_BYTE[chunk[0]!] ?? "utf-8", { fatal: true });
      yield Buffer.from(decoder.decode(chunk, { stream: true }));
    }
    decoder?.decode();
  } catch (cause: any) {
    if (cause.code !== "ERR_ENCODING_INVALID_ENCODED_DATA") throw cause;
    throw Object.assign(new Error(`it is not in UTF-8. ${SAVE_AS_UTF8}`, { cause }), {
      code: cause.code,
    });
  }
}
