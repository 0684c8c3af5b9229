import type { CrawlResult, CrawlStats, FailureKind } from "@crawl/core";
import { emptyStats, redactUrl } from "@crawl/core/internal";
import { increment } from "../stats/stats.js";
import type { Job } from "./job.js";
import { type FailureNote, type NoteReader, NOTES, type Pass } from "./notes.js";
import { newPass } from "./pass.js";
import { decodeRecord } from "./record-codec.js";

const MOST_LISTED = 10;

export interface FailedRequest extends Pick<FailureNote, "kind" | "message" | "status"> {
  url: string;
  failedAt: string;
}

/** What is done, pending and failed in a job's current pass, as plain JSON. */
export interface JobStatus {
  /** `interrupted`: the last run was killed, or its machine went down. */
  phase: "running" | "interrupted" | "unfinished" | "finished";
  pass: number;
  pages: number;
  items: number;
  pending: number;
  lost: number;
  /** For a finished pass: whether it was good. */
  verdict?: Pick<CrawlResult, "failure" | "missed">;
  /** More start requests may follow those that are pending. */
  hasUnreadStarts: boolean;
  /** The origins or domains with the most pending requests. */
  backlogs: { name: string; pending: number }[];
  /** Those that the job remembers, from any pass. While it is running, those of this pass. */
  failures: Partial<Record<FailureKind, number>>;
  latestFailures: FailedRequest[];
  /** For a shared job: those at work, and how many domains each holds. */
  workers?: readonly { name: string; domains: number }[];
}

/** Reads the status of a job that this process is not running. It changes nothing. */
export async function readStatus(job: Job): Promise<JobStatus> {
  const pass = (await NOTES.pass.read(job)) ?? newPass(1);
  const stats = { ...emptyStats(), ...(await NOTES.stats.read(job)) };
  const backlogs = new Map<string, number>();
  job.watch((queue, size) => backlogs.set(queue, size));

  return {
    ...liveStatus(pass, { ...stats, pendingRequestsCount: job.pending }, backlogs),
    phase: pass.isFinished ? "finished" : pass.isRunning ? "interrupted" : "unfinished",
    ...(await readNotedStatus(job, pass)),
  };
}

export async function readNotedStatus(
  job: NoteReader,
  pass: Pass,
): Promise<Pick<JobStatus, "failures" | "latestFailures" | "verdict">> {
  const note = pass.isFinished ? await NOTES.verdict.read(job) : undefined;
  const verdict =
    note?.pass === pass.number ? { failure: note.failure, missed: note.missed } : undefined;
  const failures: JobStatus["failures"] = {};
  let latest: FailureNote[] = [];
  for await (const [, failure] of NOTES.failed.readAll(job)) {
    increment(failures, failure.kind);
    latest = [...latest, failure].sort((a, b) => b.atMs - a.atMs).slice(0, MOST_LISTED);
  }
  return { verdict, failures, latestFailures: latest.map(failedRequestOf) };
}

/** The status of a run that is under way. The backlogs are by domain, unless they are given. */
export function liveStatus(
  pass: Pass,
  stats: CrawlStats,
  byOrigin?: Map<string, number>,
): JobStatus {
  const byDomain = Object.entries(stats.domains).map(
    ([name, { pending }]) => [name, pending] as const,
  );
  return {
    phase: "running",
    pass: pass.number,
    pages: stats.pagesCount,
    items: stats.itemsScraped,
    pending: stats.pendingRequestsCount,
    lost: stats.lostRequestsCount,
    hasUnreadStarts: !pass.areStartsDone,
    backlogs: [...(byOrigin ?? byDomain)]
      .filter(([, pending]) => pending > 0)
      .sort(([, a], [, b]) => b - a)
      .slice(0, MOST_LISTED)
      .map(([name, pending]) => ({ name, pending })),
    failures: stats.failures,
    latestFailures: [],
  };
}

function failedRequestOf({
  request,
  shownUrl,
  kind,
  message,
  status,
  atMs,
}: FailureNote): FailedRequest {
  const url = shownUrl ?? redactUrl(decodeRecord(request).url);
  return { url, kind, message, status, failedAt: new Date(atMs).toISOString() };
}
