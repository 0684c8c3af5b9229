import { cellsOf } from "./cells.js";
import type { Line, Lines } from "./lines.js";
import { isUrl } from "./one-url.js";

const DELIMITERS = ["\t", ";", ",", "|"];
/** The header must lie within this many lines of the top. */
const MAX_PRELUDE_LINES = 50;
/** Names for the column of URLs, the surest first. */
const URL_NAMES = [/^urls?$/i, /^(?:(?:start|page)[ _-]?url|uri|link|href)s?$/i];
/** How the rest of a URL looks, once a comma or semicolon in it has been taken for a delimiter. */
const URL_TAIL = /^[^\s:]*(?:\.(?:html?|php|aspx?)|\/|[?&]\w+=\S*)$|^jsessionid=/i;
/** A URL that ends with its host, a slash or a file's extension is taken to be whole. */
const WHOLE_URL = /^[^/]*\/\/[^/?]*$|^[^?]*(?:\/|\.[a-z]{2,5})$/i;

/** How a list is laid out. A plain list has no delimiter. */
export interface Table {
  readonly delimiter?: string;
  readonly header: readonly string[];
  readonly urlColumn: number;
  /** No name marks the column of URLs, so it must be the only one that holds any. */
  readonly isGuessed?: boolean;
  /** In a plain list, the comma or semicolon that follows the first URL. */
  readonly lineEnding?: string;
}

const PLAIN: Table = { header: [], urlColumn: 0 };

export const isComment = (text: string): boolean => /^\s*(?:#|\/\/\s|```)/.test(text);
export const withoutRemark = (text: string): string => text.split(/\s#/, 1)[0]!.trim();
export const endingOf = (text: string): string | undefined => /[,;]$/.exec(text)?.[0];

export function indexOfUrlName(names: readonly string[]): number {
  const indexes = URL_NAMES.map((pattern) => names.findIndex((name) => pattern.test(name)));
  return indexes.find((index) => index >= 0) ?? -1;
}

/** Reads past any title and header, and leaves the rows to be read. */
export async function findTable(lines: Lines, isCsv: boolean): Promise<Table> {
  const prelude = await readPrelude(lines, isCsv);
  const [table, firstRow] = byNamedColumn(prelude) ?? byContent(prelude, isCsv);
  const rows = prelude.slice(firstRow);
  lines.putBack(rows);
  const firstUrl = rows.map(({ text }) => withoutRemark(text)).find(isUrl);
  return { ...table, lineEnding: firstUrl && endingOf(firstUrl) };
}

/** Throws if the column of URLs was a guess, and these rows have URLs in another. */
export function checkOnlyUrlColumn(
  { header, urlColumn, isGuessed }: Table,
  rows: readonly (readonly string[])[],
): void {
  if (!isGuessed) return;
  const names = header.flatMap((name, column) => {
    const holdsUrls = column === urlColumn || rows.some((row) => isUrl(row[column] ?? ""));
    return holdsUrls ? [name || column + 1] : [];
  });
  if (names.length === 1) return;
  throw new Error(
    `the columns ${names.join(" and ")} hold URLs. Name the one to crawl "url", in a header`,
  );
}

/** Stops as soon as the layout is plain to see, since more input may be slow to come. */
async function readPrelude(lines: Lines, isCsv: boolean): Promise<Line[]> {
  const prelude: Line[] = [];
  for (let line; prelude.length < MAX_PRELUDE_LINES && (line = await lines.next());) {
    const text = line.text.trim();
    if (!text) continue;
    prelude.push(line);
    if (text.startsWith("{") || (!isCsv && isUrl(text))) break;
    if (!isComment(text) && isRowOf(byNamedColumn(prelude)?.[0], line)) break;
  }
  return prelude;
}

function isRowOf(table: Table | undefined, { text }: Line): boolean {
  if (!table) return false;
  const cells = cellsOf(text, table.delimiter ?? "\0");
  // A row that runs on to the next line cannot be judged, and must not be passed over.
  return !cells || isUrl(cells[table.urlColumn] ?? "");
}

/**
 * The header names a column of URLs. Of several such lines it is the last with a URL below that
 * name: one above it is a title such as "URLs", and one below is a row that happens to say "link".
 */
function byNamedColumn(prelude: readonly Line[]): [Table, firstRow: number] | undefined {
  const candidates = prelude.flatMap(({ text }, index): [Table, number][] => {
    const { delimiter, cells } = widestSplit(text);
    const urlColumn = indexOfUrlName(cells);
    if (urlColumn < 0 || cells.some(isUrl) || /^\s*(?:# |\{)/.test(text)) return [];
    return [[{ delimiter, header: cells, urlColumn }, index + 1]];
  });
  const hasRows = ([table, firstRow]: [Table, number]): boolean =>
    prelude.slice(firstRow).some((line) => isRowOf(table, line));
  return candidates.findLast(hasRows) ?? candidates[0];
}

/** Failing that, the URLs show their column, and a line of names above the first is the header. */
function byContent(prelude: readonly Line[], isCsv: boolean): [Table, firstRow: number] {
  const hasUrl = ({ text }: Line): boolean =>
    !isComment(text) && widestSplit(text).cells.some(isUrl);
  const rows = prelude.filter(hasUrl).map(({ text }) => text.trim());
  if (!rows[0] || rows[0].startsWith("{")) return [PLAIN, 0];

  const above = prelude.slice(0, prelude.findIndex(hasUrl));
  const [table, firstRow] = underHeader(above, rows) ?? [withoutHeader(rows, isCsv), 0];
  if (!table.delimiter) return [table, firstRow];
  // A row of another width may have its cells in the wrong columns.
  const fitting = split(rows, table.delimiter).filter(
    ({ length }) => length <= table.header.length,
  );
  checkOnlyUrlColumn(table, fitting);
  return [table, firstRow];
}

function underHeader(
  above: readonly Line[],
  rows: readonly string[],
): [Table, firstRow: number] | undefined {
  let best: [Table, firstRow: number] | undefined;
  for (const [at, { text }] of above.entries()) {
    const { delimiter, cells: header } = widestSplit(text);
    if (!delimiter || isComment(text)) continue;
    const row = split(rows, delimiter).find(
      (cells) => cells.length === header.length && cells.some(isUrl),
    );
    // A title is padded with empty cells, and so is a row that lacks its URL.
    if (!row || (best && countNames(header) <= countNames(best[0].header))) continue;
    best = [{ delimiter, header, urlColumn: row.findIndex(isUrl), isGuessed: true }, at + 1];
  }
  return best;
}

/** A delimiter inside a URL widens only its own row, so the narrowest row tells the columns. */
function withoutHeader(rows: readonly string[], isCsv: boolean): Table {
  const first = rows[0]!;
  const layouts = DELIMITERS.flatMap((delimiter) => {
    // Commas and semicolons are common in URLs, so outside a .csv file they part nothing.
    if (!isCsv && isUrl(first) && delimiter !== "\t") return [];
    const cells = split(rows, delimiter).filter((row) => row.some(isUrl));
    if (cells.length === 0 || (cellsOf(first, delimiter)?.length ?? 0) < 2) return [];
    // No URL holds a tab, so there a short row only lacks its last cells.
    const width = Math[delimiter === "\t" ? "max" : "min"](...cells.map(({ length }) => length));
    return [{ delimiter, cells, width }];
  });
  const [layout] = layouts.sort((a, b) => b.cells.length - a.cells.length || b.width - a.width);
  if (!layout) return PLAIN;

  const { delimiter, cells, width } = layout;
  const urlColumn = (cells.find(({ length }) => length === width) ?? cells[0]!).findIndex(isUrl);
  const mayBeCut = (row: string): boolean => mayCutUrl(row, delimiter, urlColumn);
  if (delimiter !== "\t" && rows.every(mayBeCut)) {
    throw new Error(
      `"${delimiter}" may part its columns or be part of its URLs. Add a header that names each column, with one named "url", or put the URLs in quotes`,
    );
  }
  return { delimiter, header: Array(width).fill(""), urlColumn, isGuessed: true };
}

/** Whether the cell after the row's URL could as well be the rest of that URL. */
function mayCutUrl(row: string, delimiter: string, urlColumn: number): boolean {
  const [url = "", rest = ""] = cellsOf(row, delimiter)?.slice(urlColumn) ?? [];
  if (!isUrl(url)) return true; // It says nothing either way.
  if (!/^\S+$/.test(rest) || !row.includes(url + delimiter + rest)) return false;
  return URL_TAIL.test(rest) || (delimiter === "," && !WHOLE_URL.test(url));
}

function split(rows: readonly string[], delimiter: string): string[][] {
  return rows.map((row) => cellsOf(row, delimiter) ?? []);
}

function countNames(cells: readonly string[]): number {
  return cells.filter((cell) => /\p{L}/u.test(cell)).length;
}

function widestSplit(text: string): { delimiter?: string; cells: string[] } {
  let widest: ReturnType<typeof widestSplit> = { cells: cellsOf(text, "\0") ?? [] };
  for (const delimiter of DELIMITERS) {
    const cells = cellsOf(text, delimiter) ?? [];
    if (cells.length > Math.max(1, widest.cells.length)) widest = { delimiter, cells };
  }
  return widest;
}
