export interface Line {
  readonly number: number;
  readonly text: string;
}

/** The numbered lines of a text, read as they are asked for. */
export class Lines {
  readonly #texts: AsyncGenerator<string>;
  readonly #again: Line[] = [];
  #count = 0;

  constructor(bytes: AsyncIterable<Buffer>) {
    this.#texts = split(decode(bytes));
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

async function* decode(bytes: AsyncIterable<Buffer>): AsyncIterable<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const chunk of bytes) {
    decoder ??= new TextDecoder({ 0xff: "utf-16le", 0xfe: "utf-16be" }[chunk[0]!] ?? "utf-8");
    yield decoder.decode(chunk, { stream: true });
  }
  if (decoder) yield decoder.decode();
}

/** Unlike `readline`, this reads no further ahead than one chunk. */
async function* split(texts: AsyncIterable<string>): AsyncGenerator<string> {
  let rest = "";
  let endedWithCr = false;
  for await (const text of texts) {
    const lines = (endedWithCr ? text.replace(/^\n/, "") : text).split(/\r\n?|\n/);
    endedWithCr = text.endsWith("\r");
    lines[0] = rest + lines[0];
    rest = lines.pop()!;
    yield* lines;
  }
  if (rest) yield rest;
}
