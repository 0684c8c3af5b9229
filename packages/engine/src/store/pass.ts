import { type RunOptions, SetupError } from "@crawl/core";
import { originOf } from "../lib/domain-key.js";
import type { LimitsNote } from "../scheduler/saved-limits.js";
import { uncountFailures } from "../stats/stats.js";
import type { Entry } from "./job.js";
import { type DomainLimitsNote, NOTES, type Notes, type Pass } from "./notes.js";
import { decodeRecord } from "./record-codec.js";
import type { RunParts } from "./store.js";

export function newPass(number: number): Pass {
  return {
    number,
    isFinished: false,
    isRunning: false,
    isRetrying: false,
    startsRead: 0,
    areStartsDone: false,
    pagesBefore: 0,
    itemsBefore: 0,
    hasVariants: true,
  };
}

/** Throws unless `--retry-failed` can be run on a job whose pass is this, if it has one. */
export function checkRetry(pass: Pick<Pass, "isFinished" | "isRetrying"> | undefined): void {
  if (!pass) throw new SetupError("There are no failures to retry: this job has never run.");
  if (pass.isFinished || pass.isRetrying) return;
  throw new SetupError(
    "The job is unfinished. Finish it first, by running it without --retry-failed.",
  );
}

/** The pass that a run works on, given the job's last, and whether the run begins it or its retry. */
export function choosePass(
  last: Pass | undefined,
  { recrawl, retryFailed }: RunOptions,
): { pass: Pass; begins?: "pass" | "retry" } {
  if (retryFailed) checkRetry(last);
  if (!last || (last.isFinished && recrawl))
    return { pass: newPass((last?.number ?? 0) + 1), begins: "pass" };
  if (!retryFailed || !last.isFinished) return { pass: last };
  return { pass: { ...last, isFinished: false, isRetrying: true }, begins: "retry" };
}

/** Queues all the failures that the job remembers, and deletes their notes in the same commit. */
export async function requeueFailures(
  { job, sites, stats, commits }: Pick<RunParts, "job" | "sites" | "stats" | "commits">,
  pass: Pass,
): Promise<void> {
  const added: Entry[] = [];
  const notes: Notes = new Map();
  for await (const [key, failure] of NOTES.failed.readAll(job)) {
    const request = decodeRecord(failure.request);
    const { name: queue, domain } = sites.origin(originOf(request.url));
    added.push({ key, queue, domain: domain.key, unique: false, request });
    NOTES.failed.write(notes, undefined, key);
    // Or a hop would be a duplicate of its own first try.
    if (request.redirects)
      NOTES.given.write(NOTES.open.write(notes, pass.number, key), undefined, key);
  }
  uncountFailures(stats.totals, stats.evidence);
  pass.pagesBefore = stats.totals.pagesCount;
  pass.areStartsDone = true;
  await commits.commit({ added, notes });
}

/** Limits outlast a pass, but who has answered does not: an origin that has died since is not waited for. */
export function limitsInPass(note: DomainLimitsNote | undefined, pass: number): LimitsNote {
  return note?.pass === pass ? note : { unsent: 0, ...note, answered: [] };
}

/** Carries on the stats of the pass's earlier runs. */
export async function restoreStats({
  job,
  stats,
  tallies,
}: Pick<RunParts, "job" | "stats" | "tallies">): Promise<void> {
  const saved = await NOTES.stats.read(job);
  if (saved) stats.restore(saved);
  for await (const [domain, tally] of NOTES.tally.readAll(job))
    Object.assign(tallies.of(domain), tally);
}
