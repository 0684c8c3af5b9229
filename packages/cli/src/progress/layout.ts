// How the live views fit a terminal.
import { paint } from "../terminal/paint.js";
import { type Column, formatTable, shorten, WIDTH } from "../terminal/table.js";
import { formatCount } from "../terminal/units.js";

export interface ViewColumn<Row> extends Column<Row> {
  /** The narrowest view that shows it. */
  fromWidth?: number;
}

/** The characters and the lines that a view may take. */
export function spaceIn(columns: number, rows: number): { width: number; room: number } {
  return {
    // Some terminals wrap as soon as the last column is written.
    width: Math.max(1, Math.min(columns - 1, WIDTH)),
    room: Math.min(Math.max(2, Math.floor((rows * 2) / 3)), rows - 1),
  };
}

/** A table of the columns that fit, and a line for the rest of `total` rows. */
export function abridgedTable<Row>(
  columns: readonly ViewColumn<Row>[],
  shown: readonly Row[],
  total: number,
  width: number,
): string[] {
  const fitting = columns.filter(({ fromWidth = 0 }) => width >= fromWidth);
  const more = total - shown.length;
  const rest = more > 0 ? [paint("dim", shorten(`… and ${formatCount(more)} more`, width))] : [];
  return [...formatTable(fitting, shown, width), ...rest];
}

/** Joins the facts, and drops the last ones until the line fits. */
export function fit(facts: string[], width: number): string {
  const line = facts.join(" · ");
  return line.length <= width || facts.length === 1
    ? shorten(line, width)
    : fit(facts.slice(0, -1), width);
}
