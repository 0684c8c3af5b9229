import type { Settings } from "@crawl/core/internal";

export type CsvOptions = Settings["csv"];

/** What the module of a format exports. */
export interface Format {
  /** Begins a file, or continues an existing one. Throws the reason if it cannot be continued. */
  readonly encoder: (existing: Sample | undefined, options: EncoderOptions) => Encoder;
  /** Gives numbers that add up to how many items a file has. */
  readonly countItems: (content: AsyncIterable<Buffer>) => AsyncIterable<number>;
}

/** The two ends of a file's content, after decompression. They may overlap. */
export interface Sample {
  readonly head: Buffer;
  readonly tail: Buffer;
  readonly size: number;
}

export interface EncoderOptions {
  readonly csv: CsvOptions;
  /** The columns that a killed run had yet to put in the header. */
  readonly lateColumns?: readonly string[];
}

/** Turns lines of JSON into the text of one file: what is kept, opening, items, closing. */
export interface Encoder {
  /** How many bytes of the existing content stay. */
  readonly kept: number;
  readonly opening: string;
  readonly closing: string;
  encode(lines: readonly string[]): string;
  /** All the columns, while the header that has been written lacks some. */
  readonly lateColumns?: readonly string[];
  /** While there are `lateColumns`, gives the whole text anew, with them. */
  revise?(content: AsyncIterable<Buffer>): AsyncIterable<string>;
}

/** Where the content ends once `closing` and the white space around it are taken off. */
export function lengthBefore(closing: string, { tail, size }: Sample): number {
  const text = tail.toString("latin1");
  const end = lengthWithoutSpace(text, text.length);
  if (!text.endsWith(closing, end)) throw new Error(`it does not end with ${closing}`);
  return size - text.length + lengthWithoutSpace(text, end - closing.length);
}

function lengthWithoutSpace(text: string, end: number): number {
  while (end > 0 && " \t\r\n".includes(text[end - 1]!)) end--;
  return end;
}
