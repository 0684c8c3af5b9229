import type { CrawlStats, EndReason } from "@crawl/core";
import type { Settings } from "@crawl/core/internal";
import { describeDuration } from "../../throttles/wording.js";
import type { Fill } from "../../stats/evidence.js";
import { faultsOf, type Verdict } from "../../verdict/judge.js";
import type { Snapshot } from "../monitor.js";
import { type DomainRow, domainsSection } from "./domains-section.js";
import type { Cause } from "./failure-causes.js";
import { count, counted, percent, timestamp } from "./figures.js";
import { type Markup, markup } from "./markup.js";
import { STYLE } from "./style.js";
import { table } from "./table.js";

/** All that the page says. */
export interface Findings {
  settings: Settings;
  stats: CrawlStats;
  snapshot: Snapshot;
  startedAtMs: number;
  nowMs: number;
  /** Absent while the crawl runs. */
  reason: EndReason | undefined;
  verdict: Verdict | undefined;
  /** The stats include earlier runs of the job. */
  isResumed: boolean;
  domains: DomainRow[];
  failures: [name: string, cause: Cause][];
  fields: Fill & { isCutShort: boolean };
}

export function reportPage(findings: Findings): string {
  const { settings, domains, nowMs } = findings;
  return markup`<!doctype html>
    <html lang="en"><head><meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Crawl report: ${settings.name}</title>
    <style>${STYLE}</style></head>
    <body>${heading(findings)}${verdictOf(findings)}${totals(findings)}
    ${domainsSection(domains, settings, nowMs)}
    ${failuresSection(findings)}
    ${fieldsSection(findings.fields)}</body></html>
  `.text;
}

function heading(findings: Findings): Markup {
  const { settings, stats, startedAtMs, nowMs, isResumed } = findings;
  const disallowed = stats.skipped.robots;
  const robots = settings.obeyRobots
    ? `obeyed robots.txt${disallowed ? `, which ruled out ${counted(disallowed, "URL")}` : ""}`
    : "did not consult robots.txt";
  return markup`<h1>Crawl report: ${settings.name}</h1>
    <p>${timestamp(startedAtMs)} to ${timestamp(nowMs)} UTC. <b>${stateOf(findings)}</b>
    ${isResumed && "Totals include the job's earlier runs; plots are this run's."}</p>
    <p>It gave its name as <code>${settings.userAgent}</code>, and ${robots}.</p>`;
}

function stateOf({ reason, snapshot: { pending, leftMs } }: Findings): string {
  if (reason === "finished") return "Finished.";
  const left = `${counted(pending, "request")} left`;
  if (reason === undefined)
    return `Still running, with ${left}${leftMs ? `: about ${describeDuration(leftMs)}` : ""}.`;
  const ending = reason.startsWith("max") ? `reached ${reason}` : reason;
  return `The crawl ${ending}, with ${left}.`;
}

function verdictOf({ verdict }: Findings): Markup[] {
  const faults = verdict ? faultsOf(verdict) : [];
  return faults.map((fault) => markup`<p class="verdict"><b>Not a good run.</b> ${fault}</p>`);
}

function totals({ stats, snapshot }: Findings): Markup {
  const figures = Object.entries({
    Duration: describeDuration(snapshot.elapsedMs),
    Requests: count(stats.requestsCount),
    Pages: count(snapshot.pages),
    Items: count(snapshot.items),
    Refusals: count(stats.blockedRequestsCount),
    Failures: count(snapshot.errors),
    Lost: count(stats.lostRequestsCount),
  }).map(([name, figure]) => markup`<div><dt>${name}</dt><dd>${figure}</dd></div>`);
  return markup`<dl class="totals">${figures}</dl>`;
}

function failuresSection({ failures }: Findings): Markup {
  const causes = table<Findings["failures"][number]>(
    [
      { heading: "Cause", cell: ([name]) => name },
      { heading: "Requests", isFigure: true, cell: ([, cause]) => count(cause.count) },
      {
        heading: "For example",
        cell: ([, { examples }]) => examples.map((url) => markup`<div><code>${url}</code></div>`),
      },
    ],
    failures,
  );
  return markup`<h2>Failures by cause</h2>
    ${failures.length > 0 ? markup`<div class="card" id="failures">${causes}</div>` : markup`<p>Nothing failed.</p>`}`;
}

function fieldsSection({ items, filled, isCutShort }: Findings["fields"]): Markup {
  if (items === 0) return markup`<h2>Item fields</h2><p>There were no items.</p>`;
  const fields = table<[name: string, filled: number]>(
    [
      { heading: "Field", cell: ([name]) => markup`<code>${name}</code>` },
      { heading: "Filled", isFigure: true, cell: ([, times]) => count(times) },
      { heading: "Share", isFigure: true, cell: ([, times]) => percent(times, items) },
      {
        heading: "",
        cell: ([, times]) =>
          markup`<div class="bar" style="--share:${percent(times, items)}"></div>`,
      },
    ],
    Object.entries(filled),
  );
  return markup`<h2>Item fields</h2>
    <p>How often each had a value, in ${counted(items, "item")}.${isCutShort && " There were more fields than these."}</p>
    <div class="card" id="fields">${fields}</div>`;
}
