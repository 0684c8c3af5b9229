import type { Snapshot } from "@crawl/engine/internal";
import { paint } from "../terminal/paint.js";
import { formatCount } from "../terminal/units.js";
import { abridgedTable, fit, spaceIn, type ViewColumn } from "./layout.js";
import { describeHeldBy, formatRate, formatWait } from "./live-view.js";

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

const count = (name: "pages" | "items" | "errors" | "pending"): ViewColumn<Running> => ({
  heading: name,
  cell: ({ snapshot }) => formatCount(snapshot?.[name] ?? 0),
});

const COLUMNS: ViewColumn<Running>[] = [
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
  const { width, room } = spaceIn(columns, rows);
  const title = paint("bold", fit(totalsOf(now), width));
  // The title, the table's heading and the last line.
  const shown = now.running.slice(0, Math.max(0, room - 3));
  if (shown.length === 0 || width < 28) return [title].slice(0, room);
  return [title, ...abridgedTable(COLUMNS, shown, now.running.length, width)];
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
