import { pipeline } from "node:stream";
import { parseJson, stringifyJson } from "@crawl/core/internal";
import { type Options, parse } from "csv-parse";
import { parse as parseAll } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import type { Encoder, EncoderOptions, Sample } from "./format.js";
import { isFormula } from "./formula.js";

const READING = {
  bom: true,
  record_delimiter: ["\r\n", "\n"],
  relax_column_count_less: true,
  skip_empty_lines: true,
};

interface Layout {
  readonly bom: boolean;
  readonly delimiter: string;
  readonly newline: string;
  readonly header: string[];
}

/** A header and a row for each item. An existing file keeps its delimiter and line ends. */
export function encoder(existing: Sample | undefined, options: EncoderOptions): Encoder {
  return new CsvEncoder(existing, options);
}

export async function* countItems(content: AsyncIterable<Buffer>): AsyncIterable<number> {
  for await (const _ of rowsOf(content, { relax_quotes: true })) yield 1;
}

/** The rows below the header. */
function rowsOf(content: AsyncIterable<Buffer>, options: Options): AsyncIterable<string[]> {
  const parser = parse({ ...READING, ...options, relax_column_count: true, from: 2 });
  return pipeline(content, parser, () => {});
}

class CsvEncoder implements Encoder {
  readonly kept: number;
  readonly opening: string;
  readonly closing = "";
  readonly #layout: Layout;
  readonly #escapeFormulas: boolean;
  readonly #columns = new Map<string, number>();
  /** How many columns the header in the file has. */
  #written: number;

  constructor(existing: Sample | undefined, { csv, lateColumns }: EncoderOptions) {
    this.#layout = existing
      ? layoutOf(existing, lateColumns !== undefined)
      : { bom: csv.bom, delimiter: ",", newline: "\r\n", header: [] };
    const { header } = this.#layout;
    this.#written = header.length;
    if (lateColumns && header.every((name, index) => name === lateColumns[index])) {
      header.push(...lateColumns.slice(header.length));
    }
    header.forEach((name, index) => this.#columns.set(name, index));
    this.#escapeFormulas = csv.escapeFormulas;
    this.kept = existing?.size ?? 0;
    this.opening = existing && existing.tail.at(-1) !== 0x0a ? this.#layout.newline : "";
  }

  get lateColumns(): readonly string[] | undefined {
    return this.#written < this.#layout.header.length ? this.#layout.header : undefined;
  }

  encode(lines: readonly string[]): string {
    const rows = lines.map((line) => this.#rowOf(parseJson(line)));
    const header = this.#written === 0 && rows.length > 0 ? this.#header() : "";
    return header + this.#text(rows);
  }

  async *revise(content: AsyncIterable<Buffer>): AsyncIterable<string> {
    yield this.#header();
    const rows: string[][] = [];
    for await (const row of rowsOf(content, { delimiter: this.#layout.delimiter })) {
      if (rows.push(row) === 1000) yield this.#text(rows.splice(0));
    }
    yield this.#text(rows);
  }

  #header(): string {
    const { bom, header } = this.#layout;
    if (header.length === 0) this.#columnOf("value");
    this.#written = header.length;
    return (bom ? "\ufeff" : "") + this.#text([header]);
  }

  #rowOf(item: any): string[] {
    const hasFields = typeof item === "object" && item !== null && !Array.isArray(item);
    const row: string[] = [];
    for (const [name, value] of Object.entries(hasFields ? item : { value: item })) {
      row[this.#columnOf(name)] = this.#cellOf(value);
    }
    return row;
  }

  #columnOf(name: string): number {
    const heading = this.#cellOf(name);
    if (!this.#columns.has(heading)) {
      this.#columns.set(heading, this.#layout.header.push(heading) - 1);
    }
    return this.#columns.get(heading)!;
  }

  #cellOf(value: unknown): string {
    if (typeof value === "object") return value === null ? "" : stringifyJson(value);
    if (typeof value !== "string") return `${value as number | bigint | boolean}`;
    return this.#escapeFormulas && isFormula(value) ? `'${value}` : value;
  }

  #text(rows: readonly string[][]): string {
    const { delimiter, newline, header } = this.#layout;
    const padded = rows.map((row) => header.map((_, column) => row[column] ?? ""));
    return stringify(padded, {
      delimiter,
      record_delimiter: newline,
      // Some spreadsheets split on semicolons and tabs, and a piece could then be a formula.
      quoted_match: /[\r\n;\t,]/,
      // Or a row with one empty cell would be a blank line.
      quoted_empty: header.length === 1,
    });
  }
}

function layoutOf({ head, size }: Sample, hasWideRows: boolean): Layout {
  const isWhole = head.length === size;
  const unquoted = head.toString().replace(/"[^"]*"/g, "");
  const delimiter = /^[^\n]*?([,;\t])/.exec(unquoted)?.[1] ?? ",";
  const newline = /\r?\n/.exec(unquoted)?.[0] ?? "\r\n";
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(head, { stream: !isWhole });
  } catch {
    throw new Error("it is not in UTF-8");
  }
  const [header] = parseAll(head, { ...READING, delimiter, to: isWhole && !hasWideRows ? -1 : 1 });
  if (!header) throw new Error("it has no header");
  return { bom: unquoted.startsWith("\ufeff"), delimiter, newline, header };
}
