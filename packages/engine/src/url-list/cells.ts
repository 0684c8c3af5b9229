import { parse } from "csv-parse/sync";
import type { Line, Lines } from "./lines.js";

/** A quote that is still open after this many lines is taken for a mistake. */
const MAX_ROW_LINES = 200;

/** The cells of one line, trimmed, or nothing if it leaves a quote open. */
export function cellsOf(text: string, delimiter: string, isStrict = false): string[] | undefined {
  if (!text.includes('"')) return text.split(delimiter).map((cell) => cell.trim());
  try {
    const options = { delimiter, record_delimiter: "\0", relax_quotes: !isStrict };
    const [cells] = parse(text, { ...options, ltrim: delimiter !== "\t" });
    return cells?.map((cell) => cell.trim());
  } catch {
    return undefined;
  }
}

/** The cells of the row that begins on this line, which a quoted cell may carry on to the next. */
export async function readRow(first: Line, lines: Lines, delimiter: string): Promise<string[]> {
  let cells = cellsOf(first.text, delimiter);
  const more: Line[] = [];
  while (!cells && more.length < MAX_ROW_LINES) {
    const line = await lines.next();
    if (!line) break;
    more.push(line);
    if (!line.text.includes('"')) continue;
    cells = cellsOf([first, ...more].map(({ text }) => text).join("\n"), delimiter, true);
  }
  if (cells) return cells;
  lines.putBack(more);
  throw new Error("A quote is opened and never closed.");
}
