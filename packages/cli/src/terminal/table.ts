import { paint } from "./paint.js";
import { printableLine } from "./printable.js";

export const WIDTH = 80;
/** Between columns. A table that would not fit gets one space. */
const WIDE_GAP = 2;
/** Leaves three or four characters on each side of the ellipsis. */
const MIN_TEXT_WIDTH = 8;

export interface Column<Row> {
  heading: string;
  /** Text is aligned left, and may be cut short to fit. Figures are aligned right and kept whole. */
  isText?: boolean;
  cell(row: Row): string;
}

interface Size {
  isText?: boolean;
  width: number;
}

/** Lays rows out under their headings, within a width. */
export function formatTable<Row>(
  columns: readonly Column<Row>[],
  rows: readonly Row[],
  room = WIDTH,
): string[] {
  const lines = [
    columns.map(({ heading }) => heading),
    ...rows.map((row) => columns.map((column) => printableLine(column.cell(row)))),
  ];
  const sizes = columns.map(({ isText }, index) => ({
    isText,
    width: Math.max(...lines.map((cells) => cells[index]!.length)),
  }));
  const gap = totalWidth(sizes, WIDE_GAP) <= room ? WIDE_GAP : 1;
  narrow(sizes, totalWidth(sizes, gap) - room);

  const [headings, ...body] = lines.map((cells) =>
    sizes
      .map(({ isText, width }, index) =>
        isText ? shorten(cells[index]!, width).padEnd(width) : cells[index]!.padStart(width),
      )
      .join(" ".repeat(gap))
      .trimEnd(),
  );
  return [paint("dim", headings!), ...body];
}

function totalWidth(sizes: Size[], gap: number): number {
  return sizes.reduce((sum, { width }) => sum + width, 0) + gap * (sizes.length - 1);
}

/** Takes the excess from whichever column of text is widest. */
function narrow(sizes: Size[], excess: number): void {
  const texts = sizes.filter(({ isText }) => isText);
  for (let left = excess; left > 0; left--) {
    const [widest] = texts.sort((a, b) => b.width - a.width);
    if (!widest || widest.width <= MIN_TEXT_WIDTH) return;
    widest.width--;
  }
}

/** Cuts the middle out, since names differ at either end. */
export function shorten(text: string, width: number): string {
  if (text.length <= width) return text;
  const tail = Math.floor((width - 1) / 2);
  return `${text.slice(0, width - 1 - tail)}…${text.slice(text.length - tail)}`;
}
