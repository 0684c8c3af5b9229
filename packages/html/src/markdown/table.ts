import { CELLS, HEADINGS, isUnseen } from "../markup/layout.js";
import { childrenOf, type Tree } from "../markup/tree.js";
import { walk } from "../markup/walk.js";
import { escapeCell } from "./escape.js";

/** A cell is one line of Markdown, in which these would lose their shape. */
const STRUCTURES = new Set([...HEADINGS, "pre", "ul", "ol", "blockquote"]);
const MAX_PARAGRAPHS = 2;
/** Spans are ignored if they would leave more than this many places for each cell. */
const MAX_SPARSENESS = 20;

export interface Table {
  captions: number[];
  /** The cells of each row. */
  rows: number[][];
  hasHeader: boolean;
}

/** The parts of a table of data, or nothing if the table only lays the page out. */
export function dataTable(tree: Tree, element: number): Table | undefined {
  const { names, parents, ends } = tree;
  if (/^(?:presentation|none)$/.test(tree.attribute(element, "role") ?? "")) return undefined;
  let hasStructure = false;
  let paragraphs = 0;
  for (let node = element + 1; node < ends[element]!; node++) {
    const name = names[node]!;
    if (name === "table") return undefined;
    if (CELLS.has(name)) paragraphs = 0;
    hasStructure ||= STRUCTURES.has(name) || (name === "p" && ++paragraphs > MAX_PARAGRAPHS);
  }

  const captions: number[] = [];
  // A footer is shown last, though older HTML had to write it before the body.
  const [body, footer]: [number[][], number[][]] = [[], []];
  walk(tree, element, (node) => {
    if (names[node] === "caption") captions.push(node);
    else if (names[node] !== "tr") return undefined;
    const cells = childrenOf(tree, node).filter(
      (child) => CELLS.has(names[child]!) && !isUnseen(tree, child),
    );
    if (cells.length > 0) (names[parents[node]!] === "tfoot" ? footer : body).push(cells);
    return "skip";
  });
  const rows = [...body, ...footer];
  const corner = rows[0]?.at(-1);
  if (corner === undefined) return undefined;
  const hasHeader = names[corner] === "th" || names[parents[parents[corner]!]!] === "thead";
  const namesItsCells = hasHeader || rows.some(([first]) => names[first!] === "th");
  const isGrid = !hasStructure && rows.some((cells) => cells.length > 1);
  return namesItsCells || isGrid ? { captions, rows, hasHeader } : undefined;
}

/** Markdown has no spans, so the places that a cell reaches into are left empty. */
export function writeTable(tree: Tree, table: Table, lineOf: (cell: number) => string): string {
  const maxPlaces = MAX_SPARSENESS * table.rows.flat().length;
  const grid = (spread(tree, table.rows, maxPlaces) ?? table.rows).map((row) =>
    Array.from(row, (cell) => (cell === undefined ? "" : escapeCell(lineOf(cell)))),
  );
  if (grid.every((row) => row.every((cell) => !cell))) return "";
  const width = grid.reduce((most, row) => Math.max(most, row.length), 0);
  const filled = (row: string[], filler = ""): string[] =>
    Array.from({ length: width }, (_, column) => row[column] ?? filler);

  // Every table needs a header, if only an empty one. The other rows are allowed to be short.
  const header = filled(table.hasHeader ? grid.shift()! : []);
  const body = width * grid.length > maxPlaces ? grid : grid.map((row) => filled(row));
  return [header, filled([], "---"), ...body].map((row) => `| ${row.join(" | ")} |`).join("\n");
}

/** Puts each cell in its column, or gives nothing if that takes too many places. */
function spread(tree: Tree, rows: number[][], maxPlaces: number): number[][] | undefined {
  const spanOf = (cell: number, name: string): number =>
    Math.max(1, Number.parseInt(tree.attribute(cell, name) ?? "") || 1);
  /** For each column, the first row that no cell above reaches into. */
  const freeFrom: number[] = [];
  const grid = [];
  let places = 0;
  for (const [row, cells] of rows.entries()) {
    const placed: number[] = [];
    let column = 0;
    for (const cell of cells) {
      while (freeFrom[column]! > row) column++;
      placed[column] = cell;
      const end = column + spanOf(cell, "colspan");
      if (places + end > maxPlaces) return undefined;
      const below = row + spanOf(cell, "rowspan");
      while (column < end) freeFrom[column++] = below;
    }
    places += column;
    grid.push(placed);
  }
  return grid;
}
