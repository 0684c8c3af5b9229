import type { DomainSnapshot, FileSnapshot, Snapshot, Stall } from "@crawl/engine/internal";
import prettyBytes from "pretty-bytes";
import { paint } from "../terminal/paint.js";
import { printableLine } from "../terminal/printable.js";
import { shorten } from "../terminal/table.js";
import { formatCount, formatSeconds } from "../terminal/units.js";
import { abridgedTable, fit, spaceIn, type ViewColumn } from "./layout.js";

// With the totals and the table's heading and last line, 15 lines: two thirds of 24 rows is 16.
const MAX_DOMAINS = 8;
const MAX_STALLS = 3;
const MAX_FILES = 3;

const HELD_BY_WORDS = new Map([
  ["response", "the site's response"],
  ["backpressure", "callbacks or outputs"],
]);

const COLUMNS: ViewColumn<DomainSnapshot>[] = [
  { heading: "domain", isText: true, cell: ({ name }) => name },
  { heading: "queued", fromWidth: 36, cell: ({ backlog }) => formatCount(backlog) },
  { heading: "rate", fromWidth: 56, cell: (domain) => formatRate(domain.requestsPerSecond) },
  { heading: "delay", fromWidth: 68, cell: ({ delayMs }) => formatSeconds(delayMs / 1000) },
  { heading: "held by", isText: true, cell: ({ heldBy }) => describeHeldBy(heldBy) },
];

/** The lines of the live view, for a terminal of this size. */
export function liveView(name: string, now: Snapshot, columns: number, rows: number): string[] {
  const { width, room } = spaceIn(columns, rows);
  const stalls = now.stalls
    .slice(0, MAX_STALLS)
    .map((stall) => paint("yellow", describeStall(stall, width)));
  const summary = [paint("bold", fit(progressOf(name, now), width)), fit(totalsOf(now), width)];
  const files = now.files.slice(0, MAX_FILES).map((file) => describeFile(file, width));
  const domains = domainLines(now, width, room - summary.length - files.length - stalls.length);
  return [...summary, ...domains, ...files, ...stalls].slice(0, room);
}

/** The view as one log line, for a terminal on which it cannot be redrawn. */
export function liveSummary(now: Snapshot): string {
  const held = now.busiest
    .slice(0, 1)
    .map(({ name, heldBy }) => `${name}: ${describeHeldBy(heldBy)}`);
  return [
    ...progressOf("Progress", now),
    ...totalsOf(now),
    ...held,
    ...now.files.slice(0, 1).map((file) => describeFile(file)),
    ...now.stalls.slice(0, 1).map((stall) => describeStall(stall)),
  ].join(" · ");
}

/** For example, "Retry-After, 12 s left". */
export function describeHeldBy(heldBy: DomainSnapshot["heldBy"]): string {
  if (!heldBy) return "-";
  const { name, leftMs = 0 } = heldBy;
  const words = HELD_BY_WORDS.get(name) ?? name;
  return leftMs < 1000 ? words : `${words}, ${formatWait(leftMs)} left`;
}

function progressOf(name: string, { elapsedMs, leftMs, requestsPerSecond }: Snapshot): string[] {
  const left = leftMs === undefined ? [] : [`about ${formatWait(leftMs)} left`];
  const title = shorten(printableLine(name), 24);
  return [title, formatWait(elapsedMs), ...left, `requests ${formatRate(requestsPerSecond)}`];
}

function totalsOf({ pages, items, errors, pending, inFlight }: Snapshot): string[] {
  return Object.entries({ pages, items, errors, pending, "in flight": inFlight }).map(
    ([label, count]) => `${label} ${formatCount(count)}`,
  );
}

function domainLines({ busiest, activeDomains }: Snapshot, width: number, room: number): string[] {
  const shown = busiest.slice(0, Math.max(0, Math.min(MAX_DOMAINS, room - 2)));
  if (shown.length === 0 || width < 20) return [];
  return abridgedTable(COLUMNS, shown, activeDomains, width);
}

/** For example, "saving 120 MB of 4 GB at 8 MB/s, 8m5s left: tea.zip". */
function describeFile(file: FileSnapshot, width = Infinity): string {
  const { url, bytes, totalBytes, bytesPerSecond } = file;
  const total = totalBytes === undefined ? "" : ` of ${prettyBytes(totalBytes)}`;
  const leftMs = (1000 * ((totalBytes ?? NaN) - bytes)) / bytesPerSecond;
  const left = leftMs > 0 && leftMs < Infinity ? `, ${formatWait(leftMs)} left` : "";
  const what = `saving ${prettyBytes(bytes)}${total} at ${prettyBytes(Math.round(bytesPerSecond))}/s${left}`;
  const name = new URL(url).pathname.split("/").findLast(Boolean) ?? url;
  return shorten(
    `${what}: ${shorten(printableLine(name), Math.max(12, width - what.length - 2))}`,
    width,
  );
}

function describeStall({ url, stage, forMs }: Stall, width = Infinity): string {
  const what = `stuck in ${stage} for ${formatWait(forMs)}`;
  const where = shorten(printableLine(url), Math.max(12, width - what.length - 2));
  return shorten(url ? `${what}: ${where}` : what, width);
}

export function formatRate(perSecond: number | undefined): string {
  if (perSecond === undefined) return "-";
  if (perSecond > 0 && perSecond < 0.1) return `${(60 * perSecond).toFixed(1)}/min`;
  return `${perSecond < 100 ? perSecond.toFixed(1) : formatCount(Math.round(perSecond))}/s`;
}

export function formatWait(durationMs: number): string {
  const seconds = Math.ceil(durationMs / 1000);
  return seconds < 60 ? `${seconds} s` : formatSeconds(seconds);
}
