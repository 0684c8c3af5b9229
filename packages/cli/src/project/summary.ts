import { print, printError, printWarning } from "../terminal/messages.js";
import { paint } from "../terminal/paint.js";
import { printableLine } from "../terminal/printable.js";
import { type Column, formatTable, WIDTH } from "../terminal/table.js";
import { counted, formatCount, formatSeconds } from "../terminal/units.js";
import type { Outcome } from "./outcome.js";

const COLUMNS: Column<Outcome>[] = [
  { heading: "spider", isText: true, cell: ({ name }) => name },
  { heading: "items", cell: ({ totals }) => (totals ? formatCount(totals.items) : "-") },
  { heading: "lost", cell: ({ totals }) => (totals ? formatCount(totals.lost) : "-") },
  { heading: "reqs", cell: ({ totals }) => (totals ? formatCount(totals.requests) : "-") },
  { heading: "time", cell: ({ totals }) => (totals ? formatSeconds(totals.seconds) : "-") },
  { heading: "verdict", isText: true, cell: ({ verdict }) => verdict },
];

/** A row for each spider, and then what went wrong. */
export function printSummary(outcomes: readonly Outcome[]): void {
  const rows = outcomes.toSorted((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  // In a file or a mail, names stay whole, so that they can be searched for.
  const room = process.stderr.isTTY ? process.stderr.columns || WIDTH : Infinity;
  print(["", ...formatTable(COLUMNS, rows, room), paint("bold", totalsOf(rows))].join("\n"));
  for (const warning of unreadByAll(rows)) printWarning(warning);
  for (const { name, warnings, problems } of rows) {
    for (const warning of warnings) printWarning(`${printableLine(name)}: ${warning}`);
    for (const problem of problems) printError(`${printableLine(name)}: ${problem}`);
  }
}

/** For example, "3 spiders: 2 finished, 1 failed. 16 items, 0 lost." */
function totalsOf(outcomes: readonly Outcome[]): string {
  const counts = new Map<string, number>();
  let [items, lost] = [0, 0];
  for (const { verdict, totals } of outcomes) {
    counts.set(verdict, (counts.get(verdict) ?? 0) + 1);
    items += totals?.items ?? 0;
    lost += totals?.lost ?? 0;
  }
  const verdicts = [...counts].map(([verdict, count]) => `${formatCount(count)} ${verdict}`);
  return (
    `${counted(outcomes.length, "spider")}: ${verdicts.join(", ")}. ` +
    `${counted(items, "item")}, ${formatCount(lost)} lost.`
  );
}

/** Every spider is given each `-a`, which may be meant for only one of them. */
function unreadByAll(outcomes: readonly Outcome[]): string[] {
  const unread = outcomes.map(({ unreadArgs }) => unreadArgs ?? []);
  return unread.reduce((common, own) => common.filter((warning) => own.includes(warning)));
}
