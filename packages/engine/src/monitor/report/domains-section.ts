import type { DomainStats } from "@crawl/core";
import { type Quota, type Settings, settingsFor } from "@crawl/core/internal";
import { describeDuration, describePace } from "../../throttles/wording.js";
import { count, counted } from "./figures.js";
import { type Markup, markup } from "./markup.js";
import { Plot } from "./plot.js";
import { type Column, table } from "./table.js";
import { joinSlices, type Slice } from "./timeline.js";
import type { DomainTraffic } from "./traffic.js";

export interface DomainRow extends DomainStats {
  name: string;
  traffic: DomainTraffic | undefined;
}

const MOST_PLOTS = 100;
/** Plots stop here too, since one with a mark on every slice is ten times the size of a plain one. */
const MOST_PLOT_CHARACTERS = 600_000;
const ROWS_IN_SIGHT = 20;
const LONGEST_NAME = 100;

const KEY = markup`<p class="key">
  <span><svg><path class="rate" d="M1 11V2H21V11"/></svg>rate reached</span>
  <span><svg><path class="limit" d="M0 6H22"/></svg>limit in force</span>
  <span><svg><path class="quota" d="M0 6H22"/></svg>average of a longer quota</span>
  <span><svg><path class="latency" d="M0 6H22"/></svg>response time</span>
  <span><svg><path class="pause" d="M0 0H22V11H0"/></svg>pause</span>
  <span><svg><path class="refusal" d="M11 1h5l-5 9-5-9z"/></svg>refusal</span>
  <span><svg><path class="error" d="M11 1l4 4-4 4-4-4z"/></svg>error</span></p>`;

/** A table of the domains, the busiest first, and a plot for as many as the page has room for. */
export function domainsSection(rows: DomainRow[], settings: Settings, nowMs: number): Markup {
  if (rows.length === 0) return markup`<h2>Domains</h2><p>No request was sent.</p>`;
  const plots = new Map<DomainRow, Markup>();
  let characters = 0;
  for (const [index, row] of rows.entries()) {
    if (plots.size === MOST_PLOTS || characters > MOST_PLOT_CHARACTERS) break;
    if (!row.traffic) continue;
    const card = markup`<section class="card" id="domain-${index}">${domainCard(row, row.traffic, settings, nowMs)}</section>`;
    plots.set(row, card);
    characters += card.text.length;
  }

  const columns = columnsOf((row) =>
    plots.has(row)
      ? markup`<a href="#domain-${rows.indexOf(row)}">${nameOf(row)}</a>`
      : nameOf(row),
  );
  const rest = rows.slice(ROWS_IN_SIGHT);
  const more =
    rest.length > 0 &&
    markup`<details><summary>The next ${count(rest.length)}</summary>${table(columns, rest)}</details>`;
  const which =
    plots.size < rows.length && ` The ${count(plots.size)} busiest of this run are plotted.`;
  return markup`<h2>Domains</h2>
    <div class="card">${table(columns, rows.slice(0, ROWS_IN_SIGHT))}${more}</div>
    <h2>Rate against limit</h2>
    <p>Measured as each request was written to the socket, robots.txt included. Times are UTC.${which}</p>
    ${KEY}${[...plots.values()]}`;
}

function columnsOf(link: (row: DomainRow) => Markup | string): Column<DomainRow>[] {
  return [
    { heading: "Domain", cell: link },
    { heading: "Requests", isFigure: true, cell: (row) => count(row.requests) },
    { heading: "Items", isFigure: true, cell: (row) => count(row.items) },
    {
      heading: "Shortest gap",
      isFigure: true,
      cell: ({ minGap }) => (minGap === null ? "–" : describeDuration(1000 * minGap)),
    },
    { heading: "Most at once", isFigure: true, cell: (row) => count(row.peakConcurrency) },
    { heading: "Refusals", isFigure: true, cell: (row) => count(row.refusals) },
    { heading: "Held longest by", cell: (row) => row.limitedBy ?? "–" },
  ];
}

function domainCard(
  row: DomainRow,
  traffic: DomainTraffic,
  settings: Settings,
  nowMs: number,
): Markup {
  const slices = traffic.timeline.slices(nowMs);
  const all = slices.reduce(joinSlices);
  const seen = outcomesOf(all, row).join(" · ");
  const limits = limitsOf(row.name, traffic, settings).join(" · ");
  const plot = new Plot(slices, traffic.timeline.lastEventMs);
  return markup`<h3>${nameOf(row)}</h3>
    <p><b>Limits</b> ${limits}</p>
    <p><b>Seen</b> ${seen}${traffic.isPartial && " (earlier requests are not plotted)"}</p>
    ${(all.sends > 0 || all.pause) && plot.draw(`The rate of requests to ${nameOf(row)} over time. ${seen}`)}`;
}

function outcomesOf(all: Slice, { requests, pending }: DomainRow): string[] {
  const spanMs = all.toMs - all.fromMs;
  return [
    counted(requests, "request"),
    all.sends > 0 && spanMs >= 1000 && `on average ${describePace(spanMs / all.sends)}`,
    all.answers > 0 && `answered in ${describeDuration(all.latencyMs / all.answers)}`,
    all.refusals && counted(all.refusals.count, "refusal"),
    all.errors && counted(all.errors.count, "error"),
    all.pause && `paused for ${describeDuration(all.pause.totalMs)}`,
    pending > 0 && `${count(pending)} still queued`,
  ].filter((fact) => typeof fact === "string");
}

function limitsOf(name: string, { paces }: DomainTraffic, settings: Settings): string[] {
  const own = settingsFor(settings, name);
  const paced = [...paces]
    .filter(([limit]) => limit !== "rateLimit" && limit !== "rateLimitPerDomain")
    .map(([limit, { leastMs, mostMs }]) => {
      const slowest = describePace(mostMs);
      return `${limit}: ${describePace(leastMs) === slowest ? "" : "down to "}${slowest}`;
    });
  return [
    ...paced,
    ...own.quotas.map(describeQuota),
    ...settings.quotas.map((quota) => `${describeQuota(quota)} for the whole crawl`),
    `at most ${Math.min(own.concurrentRequests || Infinity, settings.concurrentRequests)} at once`,
  ];
}

function describeQuota({ requests, perMs, burst }: Quota): string {
  const bursts = burst === undefined ? "" : `, in bursts of ${count(burst)}`;
  return `${counted(requests, "request")} in ${describeDuration(perMs)}${bursts}`;
}

function nameOf({ name }: DomainRow): string {
  return name.length > LONGEST_NAME ? `…${name.slice(-LONGEST_NAME)}` : name;
}
