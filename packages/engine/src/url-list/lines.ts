import { LineDecoder } from "./line-decoder.js";

export interface Line {
  readonly number: number;
  readonly text: string;
}

/** The numbered lines of a text, read as they are asked for. */
export class Lines {
  readonly #texts: AsyncGenerator<string>;
  readonly #again: Line[] = [];
  #count = 0;

  /** `onGuess` is told if the text is taken to be in Windows-1252. */
  constructor(bytes: AsyncIterable<Buffer>, onGuess: () => void) {
    this.#texts = linesOf(bytes, new LineDecoder(onGuess));
  }

  async next(): Promise<Line | undefined> {
    if (this.#again.length > 0) return this.#again.shift();
    const { done, value } = await this.#texts.next();
    // Files that were joined end to end each bring their BOM.
    return done ? undefined : { number: ++this.#count, text: value.replace(/^\ufeff/, "") };
  }

  putBack(lines: readonly Line[]): void {
    this.#again.unshift(...lines);
  }

  async close(): Promise<void> {
    await this.#texts.return(undefined);
  }
}

/** The bytes as one character each, after turning any UTF-16 into UTF-8. */
async function* rawText(bytes: AsyncIterable<Buffer>): AsyncIterable<string> {
  let utf16: InstanceType<typeof TextDecoder> | false | undefined;
  for await (const chunk of bytes) {
    utf16 ??= chunk[0]! >= 0xfe && new TextDecoder(chunk[0] === 0xff ? "utf-16le" : "utf-16be");
    yield (utf16 ? Buffer.from(utf16.decode(chunk, { stream: true })) : chunk).toString("latin1");
  }
  if (utf16) yield Buffer.from(utf16.decode()).toString("latin1");
}

/** Unlike `readline`, this reads no further ahead than one chunk. */
async function* linesOf(
  bytes: AsyncIterable<Buffer>,
  decoder: LineDecoder,
): AsyncGenerator<string> {
  let rest = "";
  let endedWithCr = false;
  for await (const text of rawText(bytes)) {
    const lines = (endedWithCr ? text.replace(/^\n/, "") : text).split(/\r\n?|\n/);
    endedWithCr = text.endsWith("\r");
    lines[0] = rest + lines[0];
    rest = lines.pop()!;
    for (const line of lines) yield decoder.decode(line);
  }
  if (rest) yield decoder.decode(rest);
}
