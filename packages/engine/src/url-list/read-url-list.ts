import { access, constants, stat } from "node:fs/promises";
import { Readable } from "node:stream";
import { finished } from "node:stream/promises";
import { Request, SetupError } from "@crawl/core";
import { parseJson, stringifyJson } from "@crawl/core/internal";
import { BadLine } from "./bad-line.js";
import { cellsOf, readRow } from "./cells.js";
import { contentOfList } from "./content.js";
import { checkNotMasked, fromFailure } from "./failure-line.js";
import { asUtf8, type Line, Lines, SAVE_AS_UTF8 } from "./lines.js";
import { checkOneUrl, isUrl } from "./one-url.js";
import {
  checkOnlyUrlColumn,
  endingOf,
  findTable,
  indexOfUrlName,
  isComment,
  type Table,
  withoutRemark,
} from "./table.js";

type Listed = Request | BadLine;

/**
 * The requests in a list of URLs, which is read as they are asked for: text, CSV, JSON, JSON Lines or
 * a failures file, told apart by their content. `"-"` is standard input.
 */
export async function openUrlList(file: string): Promise<AsyncIterable<Listed>> {
  if (file !== "-") await checkReadable(file);
  return readRequests(file);
}

/**
 * The first request of a file, which must have one, and be text to its end: it is better refused now
 * than halfway through the crawl. A pipe can be read only once, and gives none.
 */
export async function peekUrlList(file: string): Promise<Request | undefined> {
  const list = await openUrlList(file);
  if (file === "-" || !(await stat(file)).isFile()) return undefined;
  try {
    await finished(Readable.from(asUtf8(contentOfList(file))).resume()).catch((cause) => {
      throw unreadable(file, cause);
    });
    for await (const listed of list) if (listed instanceof Request) return listed;
  } catch (cause: any) {
    throw new SetupError(cause.message, { cause });
  }
  throw new SetupError(noUrlIn(file));
}

async function checkReadable(file: string): Promise<void> {
  try {
    await access(file, constants.R_OK);
    if ((await stat(file)).isDirectory()) throw new Error("it is a folder");
    if (/\.(?:xlsx?|ods|numbers)$/i.test(file)) throw new Error("it is a workbook");
  } catch (cause: any) {
    throw new SetupError(
      `Cannot read URLs from ${file}: ${cause.message}. ` +
        "Give --urls a text, CSV or JSON Lines file, or - for standard input.",
      { cause },
    );
  }
}

async function* readRequests(file: string): AsyncIterable<Listed> {
  let firstBad: BadLine | undefined;
  let isEmpty = true;
  for await (const listed of readAnyLayout(file)) {
    if (listed instanceof BadLine) firstBad ??= listed;
    else isEmpty = false;
    yield listed;
  }
  if (!isEmpty || !firstBad) return;
  const { number, text, problem } = firstBad;
  const summary = /https?:\/\//i.test(text)
    ? `${nameOf(file)} has no line that can be requested.`
    : noUrlIn(file);
  throw new Error(`${summary} Line ${number}: ${problem}`);
}

function noUrlIn(file: string): string {
  return `${nameOf(file)} has no http(s) URL. Put one on each line, or in a column named url.`;
}

function nameOf(file: string): string {
  return file === "-" ? "Standard input" : file;
}

function unreadable(file: string, cause: Error): Error {
  return new Error(`Cannot read URLs from ${file}: ${cause.message}.`, { cause });
}

async function* readAnyLayout(file: string): AsyncIterable<Listed> {
  const lines = new Lines(contentOfList(file));
  try {
    let first: Line | undefined;
    do first = await lines.next();
    while (first?.text.trim() === "");
    if (!first) return;
    if (/^\s*\[\s*(?:$|["{\]])/.test(first.text)) return yield* fromArray(first, lines);
    lines.putBack([first]);
    yield* fromLines(lines, /\.[ct]sv(?:\.gz)?$/i.test(file));
  } catch (cause: any) {
    throw unreadable(file, cause);
  } finally {
    await lines.close();
  }
}

/** A list that is one JSON array has to be read whole. */
async function* fromArray({ number, text }: Line, rest: Lines): AsyncIterable<Listed> {
  for (let line: Line | undefined; (line = await rest.next());) text += `\n${line.text}`;
  for (const [index, value] of parseJson(text).entries()) {
    try {
      yield fromJson(value);
    } catch (error: any) {
      const problem = `Entry ${index + 1} of the array: ${error.message}`;
      yield new BadLine(number, stringifyJson(value), problem);
    }
  }
}

async function* fromLines(lines: Lines, isCsv: boolean): AsyncIterable<Listed> {
  const table = await findTable(lines, isCsv);
  for (let line: Line | undefined; (line = await lines.next());) {
    const { number, text } = line;
    const listed = await requestAt(line, lines, table).catch((error) => {
      if (error.code) throw error; // The fault is the file's, not the line's.
      return new BadLine(number, text.trim(), error.message);
    });
    if (listed) yield listed;
  }
}

async function requestAt(line: Line, lines: Lines, table: Table): Promise<Request | undefined> {
  const text = line.text.trim();
  if (!text) return undefined;
  if (text.includes("\0")) throw new Error(`It has a zero byte. ${SAVE_AS_UTF8}.`);
  if (!table.delimiter)
    return text.startsWith("{") ? fromJson(parseJson(text)) : fromText(text, table);
  if (isComment(text) && !isRowDespiteHash(text, table.delimiter, table)) return undefined;
  return fromCells(await readRow(line, lines, table.delimiter), table);
}

function fromText(text: string, { header, lineEnding }: Table): Request | undefined {
  if (isComment(text) || /^[,;\s]*$/.test(text)) return undefined;
  const url = text.startsWith('"')
    ? (cellsOf(text, "\0")?.[0] ?? text)
    : withoutEnding(withoutRemark(text), lineEnding);
  if (!url || url === header[0]) return undefined;
  if (isUrl(url) && /\s/.test(url) && header.length === 0) {
    throw new Error(
      "There is more than a URL on this line. Give each its own, and write a space as %20.",
    );
  }
  return withMeta(url, []);
}

/** A comma at the end of a line is the list's if its first URL has one. If not, nobody can tell. */
function withoutEnding(text: string, lineEnding: string | undefined): string {
  let url = text;
  while (lineEnding && url.endsWith(lineEnding)) url = url.slice(0, -1).trimEnd();
  if (!isUrl(url) || !endingOf(url)) return url;
  throw new Error(
    `It ends in "${endingOf(url)}". Remove that, or put the URL in quotes if it is part of it.`,
  );
}

/** A first column may hold "#1" or "#f00". */
function isRowDespiteHash(text: string, delimiter: string, { header, urlColumn }: Table): boolean {
  const cells = /^#\S/.test(text) ? cellsOf(text, delimiter) : undefined;
  return cells?.length === header.length && isUrl(cells[urlColumn]!);
}

function fromCells(cells: readonly string[], table: Table): Request | undefined {
  const { header, urlColumn } = table;
  if (!cells.some(Boolean) || cells.every((cell, column) => cell === header[column])) {
    return undefined;
  }
  if (cells.slice(header.length).some(Boolean)) {
    throw new Error(
      `It has ${cells.length} cells, and the table's rows have ${header.length}. ` +
        "Put quotes around a cell that holds the delimiter, or name every column in a header.",
    );
  }
  checkOnlyUrlColumn(table, [cells]);
  const url = cells[urlColumn];
  if (!url) throw new Error("Its URL is missing.");

  const fields = cells.flatMap((cell, column) => {
    const name = header.indexOf(header[column]!) === column ? header[column] : "";
    const isKept = column !== urlColumn && (name || cell);
    return isKept ? [[name || `column${column + 1}`, cell] as const] : [];
  });
  return withMeta(url, fields);
}

function fromJson(object: any): Request {
  if (typeof object === "string") return withMeta(object, []);
  const fields = Object.entries(object ?? {});
  const index = indexOfUrlName(fields.map(([name]) => name));
  const url = fields[index]?.[1];
  if (typeof url !== "string") throw new Error('It has no "url" that is a string.');
  if ("failedAt" in object && "kind" in object) return fromFailure(url, object);
  return withMeta(url, fields.toSpliced(index, 1));
}

function withMeta(url: string, fields: readonly (readonly [string, unknown])[]): Request {
  checkOneUrl(url.trim());
  checkNotMasked(url);
  return new Request(url, fields.length > 0 ? { meta: Object.fromEntries(fields) } : undefined);
}
