import { type Markup, markup } from "./markup.js";

export interface Column<Row> {
  heading: string;
  isFigure?: boolean;
  cell(row: Row): Markup | Markup[] | string;
}

export function table<Row>(columns: readonly Column<Row>[], rows: readonly Row[]): Markup {
  const align = ({ isFigure }: Column<Row>): Markup | undefined =>
    isFigure ? markup` class="n"` : undefined;
  const headings = columns.map((column) => markup`<th${align(column)}>${column.heading}`);
  const body = rows.map(
    (row) =>
      markup`<tr>${columns.map((column) => markup`<td${align(column)}>${column.cell(row)}`)}`,
  );
  return markup`<table><thead><tr>${headings}<tbody>${body}</table>`;
}
