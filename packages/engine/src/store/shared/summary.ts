import { emptyStats, isPlainObject } from "@crawl/core/internal";
import { emptyTally, type Tally } from "../../scheduler/tallies.js";
import { emptyEvidence, type Totals } from "../../stats/evidence.js";
import { sharesOf } from "../../stats/field-fill.js";
import { domainStats, paceStats, uncountFailures } from "../../stats/stats.js";
import type { NoteReader, Pass, SharedTally, WorkerStatsNote } from "../notes.js";
import { newPass } from "../pass.js";
import { type JobStatus, liveStatus, readNotedStatus } from "../status.js";

/** A shared job's own record. A round is a pass, or a retry of a pass's failures. */
export interface JobRecord {
  id: string;
  pass: Pick<Pass, "number" | "isFinished" | "isRetrying">;
  areStartsDone: boolean;
  round: number;
  pending: number;
  passBeganAtMs: number;
  roundBeganAtMs: number;
}

/** A shared job, as its server describes it at one instant. */
export interface JobSummary {
  job: JobRecord;
  /** The texts of the `workerStats` notes. */
  runs: string[];
  workers: { name: string; domains: number }[];
  /** How many workers have let their leases run out. */
  silent: number;
  domains: { domain: string; tally: SharedTally; queued: number }[];
}

export async function readSharedStatus(summary: JobSummary, notes: NoteReader): Promise<JobStatus> {
  const { job, workers, silent } = summary;
  const pass = { ...newPass(1), ...job.pass, areStartsDone: job.areStartsDone };
  const idle = silent > 0 ? "interrupted" : "unfinished";
  return {
    ...liveStatus(pass, totalsOf(summary).stats),
    ...(await readNotedStatus(notes, pass)),
    phase: pass.isFinished ? "finished" : workers.length > 0 ? "running" : idle,
    workers,
  };
}

export function tallyFrom({ rest = "{}", ...counts }: SharedTally): Tally {
  return { ...emptyTally(), ...JSON.parse(rest), ...counts };
}

/** The sums over all the runs of the pass. The settings are those of the latest. */
export function totalsOf({ job, runs, domains }: JobSummary): Totals {
  const notes = runs.map((text): WorkerStatsNote => JSON.parse(text));
  const [stats, evidence] = [emptyStats(), emptyEvidence()];
  // Time counts while at least one worker was running.
  let elapsedMs = 0;
  let countedUntilMs = -Infinity;
  for (const { startedAtMs, stats: saved } of notes.sort((a, b) => a.startedAtMs - b.startedAtMs)) {
    const { evidence: own = emptyEvidence(), ...run } = saved;
    // Failures that have been queued again count only if they fail again.
    if (job.pass.isRetrying && startedAtMs < job.roundBeganAtMs) uncountFailures(run, own);
    addUp(stats, run);
    addUp(evidence, own);
    const { downloadDelay, concurrentRequests, concurrentRequestsPerDomain } = run;
    Object.assign(stats, { downloadDelay, concurrentRequests, concurrentRequestsPerDomain });
    const endedAtMs = startedAtMs + run.elapsedSeconds * 1000;
    elapsedMs += Math.max(0, endedAtMs - Math.max(startedAtMs, countedUntilMs));
    countedUntilMs = Math.max(countedUntilMs, endedAtMs);
  }
  const rows = domains.map((row) => [row.domain, domainStats(tallyFrom(row.tally), row.queued)]);
  Object.assign(stats, paceStats(stats.requestsCount, elapsedMs), {
    fields: sharesOf(evidence.fill),
    pendingRequestsCount: job.pending,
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
