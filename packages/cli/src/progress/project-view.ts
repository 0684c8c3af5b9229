import type { Snapshot } from "@crawl/engine/internal";
import { paint } from "../terminal/paint.js";
import { type Column, formatTable, shorten, WIDTH } from "../terminal/table.js";
import { formatCount } from "../terminal/units.js";
import { describeHeldBy, fit, formatRate, formatWait } from "./live-view.js";

interface Running {
  readonly name: string;
  /** Absent while it starts. */
  readonly snapshot: Snapshot | undefined;
  /** How long its code has kept its thread from answering. */
  readonly silentMs: number;
}

export interface ProjectSnapshot {
  readonly total: number;
  readonly elapsedMs: number;
  readonly running: readonly Running[];
  readonly ended: readonly { exitCode: number; totals?: { items: number } }[];
}

/** Longer than a large page takes to parse. */
const BUSY_AFTER_MS = 3000;

const count = (name: "pages" | "items" | "errors" | "pending"): Column<Running> => ({
  heading: name,
  cell: ({ snapshot }) => formatCount(snapshot?.[name] ?? 0),
});

/** `fromWidth` is the narrowest view that shows a column. */
const COLUMNS: (Column<Running> & { fromWidth?: number })[] = [
  { heading: "spider", isText: true, cell: ({ name }) => name },
  { ...count("pages"), fromWidth: 68 },
  count("items"),
  { ...count("errors"), fromWidth: 48 },
  { ...count("pending"), fromWidth: 40 },
  { heading: "rate", fromWidth: 60, cell: (row) => formatRate(row.snapshot?.requestsPerSecond) },
  { heading: "held by", isText: true, cell: describeHold },
];

/** The lines of a project's live view, with a row for each spider that is running. */
export function projectView(now: ProjectSnapshot, columns: number, rows: number): string[] {
  // Some terminals wrap as soon as the last column is written.
  const width = Math.max(1, Math.min(columns - 1, WIDTH));
  const room = Math.min(Math.max(2, Math.floor((rows * 2) / 3)), rows - 1);
  const title = paint("bold", fit(totalsOf(now), width));
  // The title, the table's heading and the last line.
  const shown = now.running.slice(0, Math.max(0, room - 3));
  if (shown.length === 0 || width < 28) return [title].slice(0, room);
  const fitting = COLUMNS.filter(({ fromWidth = 0 }) => width >= fromWidth);
  const more = now.running.length - shown.length;
  const rest = more > 0 ? [paint("dim", shorten(`… and ${formatCount(more)} more`, width))] : [];
  return [title, ...formatTable(fitting, shown, width), ...rest];
}

function totalsOf({ total, elapsedMs, running, ended }: ProjectSnapshot): string[] {
  const bad = ended.filter(({ exitCode }) => exitCode !== 0).length;
  const items = [...running.map(({ snapshot }) => snapshot), ...ended.map(({ totals }) => totals)];
  return [
    `${formatCount(ended.length)} of ${formatCount(total)} spiders done`,
    ...(bad > 0 ? [`${formatCount(bad)} with errors`] : []),
    formatWait(elapsedMs),
    `items ${formatCount(items.reduce((sum, each) => sum + (each?.items ?? 0), 0))}`,
  ];
}

function describeHold({ snapshot, silentMs }: Running): string {
  if (silentMs >= BUSY_AFTER_MS) return `its code, busy for ${formatWait(silentMs)}`;
  if (!snapshot) return "starting";
  const [stall] = snapshot.stalls;
  if (stall) return `stuck in ${stall.stage} for ${formatWait(stall.forMs)}`;
  return describeHeldBy(snapshot.busiest[0]?.heldBy);
}
