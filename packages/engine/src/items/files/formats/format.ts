import type { Settings } from "@crawl/core/internal";
import type { Sample } from "../content.js";

export type CsvOptions = Settings["csv"];

/** Turns lines of JSON into the text of one file: what is kept, opening, items, closing. */
export interface Encoder {
  /** How many bytes of the existing content stay. */
  readonly kept: number;
  readonly opening: string;
  readonly closing: string;
  encode(lines: readonly string[]): string;
  /** All the columns, while the header that has been written lacks some. */
  readonly lateColumns?: readonly string[];
  /** If what has been written no longer fits the items, gives the whole text anew. */
  revise?(read: () => AsyncIterable<Buffer>): AsyncIterable<string> | undefined;
}

/** Begins a file, or continues an existing one. Throws the reason if it cannot be continued. */
export type Format = (
  existing: Sample | undefined,
  csv: CsvOptions,
  lateColumns?: readonly string[],
) => Encoder;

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

export function isJson(bytes: Buffer): boolean {
  try {
    JSON.parse(new TextDecoder().decode(bytes));
    return true;
  } catch {
    return false;
  }
}
