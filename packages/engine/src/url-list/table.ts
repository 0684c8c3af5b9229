import { cellsOf } from "./cells.js";
import type { Line, Lines } from "./lines.js";

const DELIMITERS = ["\t", ";", ",", "|"];
/** The header must lie within this many lines of the top. */
const MAX_PRELUDE_LINES = 50;
/** Names for the column of URLs, the surest first. */
const URL_NAMES = [/^urls?$/i, /^(?:(?:start|page)[ _-]?url|uri|link|href)s?$/i];

/** How a list is laid out. A plain list has no delimiter. */
export interface Table {
  readonly delimiter?: string;
  readonly header: readonly string[];
  readonly urlColumn: number;
}

export const isUrl = (text: string): boolean => /^https?:\/\//i.test(text);
export const isComment = (text: string): boolean => /^\s*(?:#|\/\/\s|```)/.test(text);

export function indexOfUrlName(names: readonly string[]): number {
  const indexes = URL_NAMES.map((pattern) => names.findIndex((name) => pattern.test(name)));
  return indexes.find((index) => index >= 0) ?? -1;
}

/** Reads past any title and header, and leaves the rows to be read. */
export async function findTable(lines: Lines, isCsv: boolean): Promise<Table> {
  const prelude = await readPrelude(lines, isCsv);
  const [table, firstRow] = byNamedColumn(prelude) ?? byFirstUrl(prelude, isCsv);
  lines.putBack(prelude.slice(firstRow));
  return table;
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

/** Failing that, the first URL shows its column, and a line of names above it is the header. */
function byFirstUrl(prelude: readonly Line[], isCsv: boolean): [Table, firstRow: number] {
  const plain = { header: [], urlColumn: 0 };
  const index = prelude.findIndex(
    ({ text }) => !isComment(text) && widestSplit(text).cells.some(isUrl),
  );
  const row = prelude[index]?.text.trim();
  if (!row || row.startsWith("{")) return [plain, 0];

  let best: [Table, firstRow: number] | undefined;
  for (const [at, { text }] of prelude.slice(0, index).entries()) {
    const { delimiter, cells: header } = widestSplit(text);
    const cells = delimiter && !isComment(text) ? (cellsOf(row, delimiter) ?? []) : [];
    if (cells.length !== header.length || !cells.some(isUrl)) continue;
    // A title is padded with empty cells, and so is a row that lacks its URL.
    if (best && countNames(header) <= countNames(best[0].header)) continue;
    best = [{ delimiter, header, urlColumn: onlyUrlColumn(header, cells) }, at + 1];
  }
  if (best) return best;

  const { delimiter, cells } = widestSplit(row);
  // Commas and semicolons are common in URLs, so outside a .csv file they part nothing.
  if (!delimiter || (!isCsv && isUrl(row) && delimiter !== "\t")) return [plain, 0];
  return [{ delimiter, header: cells.map(() => ""), urlColumn: cells.findIndex(isUrl) }, 0];
}

function countNames(cells: readonly string[]): number {
  return cells.filter((cell) => /\p{L}/u.test(cell)).length;
}

function onlyUrlColumn(header: readonly string[], row: readonly string[]): number {
  const names = header.filter((_, column) => isUrl(row[column]!));
  if (names.length === 1) return row.findIndex(isUrl);
  throw new Error(`the columns ${names.join(" and ")} hold URLs. Name the one to crawl "url"`);
}

function widestSplit(text: string): { delimiter?: string; cells: string[] } {
  let widest: ReturnType<typeof widestSplit> = { cells: cellsOf(text, "\0") ?? [] };
  for (const delimiter of DELIMITERS) {
    const cells = cellsOf(text, delimiter) ?? [];
    if (cells.length > Math.max(1, widest.cells.length)) widest = { delimiter, cells };
  }
  return widest;
}
