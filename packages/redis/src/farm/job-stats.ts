import type { CrawlStats } from "@crawl/core";
import { emptyStats, isPlainObject } from "@crawl/core/internal";
import {
  beforeRetry,
  domainStats,
  emptyEvidence,
  emptyTally,
  type Evidence,
  sharesOf,
  type Tally,
  type Totals,
} from "@crawl/engine/internal";
import type { SavedTally, Survey } from "../job/protocol.js";
import { listOf } from "../server/script.js";

/** What one worker's run has counted. */
export interface RunNote {
  startedAtMs: number;
  stats: Omit<CrawlStats, "domains" | "fields"> & { evidence?: Evidence };
}

const SETTINGS = [
  "downloadDelay",
  "concurrentRequests",
  "concurrentRequestsPerDomain",
  "autoThrottle",
] as const;

export function tallyFrom({ rest = "{}", ...counts }: SavedTally): Tally {
  return { ...emptyTally(), ...JSON.parse(rest), ...counts };
}

/** The sums over all the runs of the pass. The settings are those of the latest. */
export function totalsOf({ job, runs, domains }: Survey): Totals {
  const notes = listOf(runs)
    .map((text): RunNote => JSON.parse(text))
    .sort((a, b) => a.startedAtMs - b.startedAtMs);
  const [stats, evidence] = [emptyStats(), emptyEvidence()];
  for (const { startedAtMs, stats: saved } of notes) {
    const { evidence: own = emptyEvidence(), ...run } = saved;
    // Failures that have been queued again count only if they fail again.
    const wasRetried = job.isRetrying === "1" && startedAtMs < Number(job.roundBeganAtMs);
    addUp(stats, { ...run, ...(wasRetried && beforeRetry(own)) });
    addUp(evidence, own);
    Object.assign(stats, Object.fromEntries(SETTINGS.map((name) => [name, run[name]])));
  }
  const elapsedSeconds = Math.round(busyMs(notes)) / 1000;
  const rows = listOf(domains).map(({ domain, tally, queued }) => [
    domain,
    domainStats(tallyFrom(tally), queued),
  ]);
  Object.assign(stats, {
    fields: sharesOf(evidence.fill),
    pendingRequestsCount: Number(job.pending),
    elapsedSeconds,
    requestsPerSecond: elapsedSeconds && Number((stats.requestsCount / elapsedSeconds).toFixed(3)),
    domains: Object.fromEntries(rows),
  });
  return { stats, evidence };
}

/** Numbers are added, at any depth. Of other values, the later stands. */
function addUp(total: Record<string, any>, more: Record<string, any>): void {
  for (const [name, value] of Object.entries(more)) {
    if (name === "__proto__") continue;
    if (typeof value === "number" && typeof total[name] === "number") total[name] += value;
    else if (isPlainObject(value) && isPlainObject(total[name])) addUp(total[name], value);
    else total[name] = value;
  }
}

/** For how long at least one worker was running. The runs are in order of their start. */
function busyMs(runs: readonly RunNote[]): number {
  let totalMs = 0;
  let coveredUntilMs = -Infinity;
  for (const { startedAtMs, stats } of runs) {
    const endedAtMs = startedAtMs + stats.elapsedSeconds * 1000;
    totalMs += Math.max(0, endedAtMs - Math.max(startedAtMs, coveredUntilMs));
    coveredUntilMs = Math.max(coveredUntilMs, endedAtMs);
  }
  return totalMs;
}
