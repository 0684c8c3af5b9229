import type { CrawlStats, DomainStats } from "@crawl/core";
import prettyBytes from "pretty-bytes";
import { paint } from "./paint.js";
import { printableLine } from "./printable.js";
import { type Column, formatTable, shorten, WIDTH } from "./table.js";
import { formatCount, formatSeconds } from "./units.js";

/** About a screenful. `--stats` has the rest. */
const MAX_DOMAINS = 20;
/** The longest label, and two spaces. */
const LABEL_WIDTH = 10;

const DOMAIN_COLUMNS: Column<DomainStats & { name: string }>[] = [
  { heading: "domain", isText: true, cell: ({ name }) => name },
  { heading: "reqs", cell: ({ requests }) => formatCount(requests) },
  { heading: "items", cell: ({ items }) => formatCount(items) },
  { heading: "min gap", cell: ({ minGap }) => (minGap === null ? "-" : formatSeconds(minGap)) },
  { heading: "delay", cell: ({ delay }) => formatSeconds(delay) },
  { heading: "peak", cell: ({ peakConcurrency }) => formatCount(peakConcurrency) },
  { heading: "refusals", cell: ({ refusals }) => formatCount(refusals) },
  { heading: "limited by", isText: true, cell: ({ limitedBy }) => limitedBy ?? "-" },
];

/** The totals, and a row for each of the busiest domains, within 80 columns. */
export function formatStats(title: string, stats: CrawlStats): string {
  const heading = paint("bold", shorten(printableLine(`CrawlStats: ${title}`), WIDTH));
  const totals = Object.entries(totalsOf(stats)).flatMap(([label, facts]) => wrap(label, facts));
  return [heading, ...totals, ...domainLines(stats)].join("\n");
}

function totalsOf(stats: CrawlStats): Record<string, string[]> {
  const { requestsCount, pagesCount, itemsScraped } = stats;
  return {
    settings: [
      `downloadDelay ${formatSeconds(stats.downloadDelay)}`,
      `concurrentRequests ${stats.concurrentRequests}`,
      `concurrentRequestsPerDomain ${stats.concurrentRequestsPerDomain}`,
      `autoThrottle ${stats.autoThrottle ? "on" : "off"}`,
    ],
    time: [formatSeconds(stats.elapsedSeconds), `${stats.requestsPerSecond.toFixed(1)} requests/s`],
    requests: [
      `${formatCount(requestsCount)} sent`,
      ...counted({
        retried: stats.retriesCount,
        blocked: stats.blockedRequestsCount,
        failed: stats.failedRequestsCount,
        pending: stats.pendingRequestsCount,
        "from the cache": stats.cacheHits,
      }),
      `${formatCount(stats.lostRequestsCount)} lost`,
    ],
    statuses: Object.entries(stats.responseStatusCount).map(
      ([status, count]) => `${status} × ${formatCount(count)}`,
    ),
    pages: [`${formatCount(pagesCount)} parsed`, `${prettyBytes(stats.responseBytes)} downloaded`],
    items: [`${formatCount(itemsScraped)} scraped`, ...counted({ dropped: stats.itemsDropped })],
    skipped: counted(stats.skipped),
    errors: counted(stats.failures),
    custom: Object.entries(stats.custom).map(([name, value]) => `${name} ${JSON.stringify(value)}`),
  };
}

function counted(counts: Record<string, number>): string[] {
  return Object.entries(counts)
    .filter(([, count]) => count > 0)
    .map(([what, count]) => `${formatCount(count)} ${what}`);
}

/** Lists the facts after a label, and breaks lines only between them. No facts give no line. */
function wrap(label: string, facts: string[]): string[] {
  const room = WIDTH - LABEL_WIDTH - ",".length;
  const lines: string[] = [];
  for (const fact of facts.map((text) => shorten(printableLine(text), room))) {
    const longer = `${lines.at(-1)}, ${fact}`;
    if (lines.length > 0 && longer.length <= room) lines[lines.length - 1] = longer;
    else lines.push(fact);
  }
  return lines.map((line, index) => {
    const margin = paint("dim", (index === 0 ? label : "").padEnd(LABEL_WIDTH));
    return `${margin}${line}${index < lines.length - 1 ? "," : ""}`;
  });
}

function domainLines({ domains }: CrawlStats): string[] {
  const rows = Object.entries(domains)
    .map(([name, domain]) => ({ name, ...domain }))
    .sort((a, b) => b.requests - a.requests);
  if (rows.length === 0) return [];
  const lines = ["", ...formatTable(DOMAIN_COLUMNS, rows.slice(0, MAX_DOMAINS))];
  const more = rows.length - MAX_DOMAINS;
  if (more > 0) lines.push(paint("dim", `… and ${formatCount(more)} more in --stats FILE`));
  return lines;
}
