import type { Settings } from "@crawl/core/internal";
import type { Context } from "../context/context.js";
import type { Totals } from "../context/evidence.js";
import type { Job } from "../store/job.js";
import {
  failureOf,
  itemsOf,
  missedCounts,
  missedLostOf,
  missedShares,
  type Verdict,
  type Yardstick,
} from "./judge.js";

/** The verdict on the last pass of a saved job that was finished. */
export interface VerdictNote extends Verdict {
  pass: number;
  yardstick: Yardstick;
  /** The run that finished it. */
  run: RunCounts;
  /** The pass was good, so its result has taken the last one's place. */
  isAccepted: boolean;
  /** The items of the last pass that was accepted. */
  lastGoodItems?: number;
}

/** What the verdict needs of the files that `-O` replaces. */
export interface ReplacedFiles {
  readonly replaces: boolean;
  lastGoodItemsCount(): Promise<number | undefined>;
  accept(): Promise<void>;
}

export interface Circumstances {
  pass: number;
  files: ReplacedFiles;
  isRetry: boolean;
  /** A signal ended the run, or whoever took its items left. */
  wasInterrupted: boolean;
  /** Other workers count towards the totals. */
  isShared: boolean;
  /** An earlier run finished the pass, and this one did nothing. */
  isRepeat: boolean;
}

type RunCounts = Context["stats"]["thisRun"];

const NOTE = "verdict";

export async function readVerdict(job: Pick<Job, "readNote">): Promise<VerdictNote | undefined> {
  const text = await job.readNote(NOTE);
  return text === undefined ? undefined : JSON.parse(text);
}

/** Judges a run that has ended. Only a good and whole result takes the place of the last good one. */
export async function passVerdict(
  context: Context,
  totals: Totals,
  circumstances: Circumstances,
): Promise<Verdict> {
  const { job, settings, ending } = context;
  const { pass, files, isRetry, wasInterrupted, isShared, isRepeat } = circumstances;
  const before = job.saved ? await readVerdict(job) : undefined;
  const repeated = isRepeat && before?.pass === pass ? before : undefined;
  // A miss is judged again, so that a change of `expect` can accept it with no new crawl.
  if (repeated?.missed.length === 0) {
    if (repeated.isAccepted) await files.accept();
    return { failure: repeated.failure, missed: [] };
  }

  const isFinished = ending.reason === "finished";
  const isOrderly = !wasInterrupted && !ending.error;
  const isWhole = isFinished || (isOrderly && ending.reason === "stopped" && !job.saved);
  const yardstick = repeated?.yardstick ?? (await yardstickOf(context, circumstances, before));
  const run = repeated?.run ?? context.stats.thisRun;
  const counts = isWhole ? missedCounts(totals, settings.expect, yardstick) : [];
  const verdict: Verdict = {
    failure: isOrderly ? failureOf(totals, isFinished) : undefined,
    missed: [...missedShares(totals, settings.expect), ...(isRetry ? [] : counts)],
  };
  if (isOrderly && !isShared) judgeRun(run, settings, verdict);

  // A retry does not answer for the number of items, and does not make up for it either.
  const isGood = !verdict.failure && verdict.missed.length + counts.length === 0;
  const isAccepted = isGood && (isFinished || (isOrderly && !job.saved));
  if (job.saved && isFinished) {
    const lastGoodItems = (isAccepted ? itemsOf(totals) : undefined) ?? before?.lastGoodItems;
    const note: VerdictNote = { ...verdict, pass, yardstick, run, isAccepted, lastGoodItems };
    await job.commit({ notes: new Map([[NOTE, JSON.stringify(note)]]) });
  }
  if (isAccepted) await files.accept();
  return verdict;
}

async function yardstickOf(
  { ending }: Context,
  { pass, files }: Circumstances,
  before: VerdictNote | undefined,
): Promise<Yardstick> {
  const mayCount = ending.reason === "finished" || ending.reason === "stopped";
  const lastGoodItems =
    before?.lastGoodItems ?? (mayCount ? await files.lastGoodItemsCount() : undefined);
  return { lastGoodItems, replacesFile: files.replaces, isSameJob: pass > 1 };
}

/** The good work of a job's earlier runs must not hide that nothing works now. */
function judgeRun(
  { pages, brokenPages, items }: RunCounts,
  settings: Settings,
  verdict: Verdict,
): void {
  if (pages === 0 || brokenPages < pages) return;
  if (items === 0) verdict.failure ??= "Every callback threw, and no item was scraped.";
  else if (verdict.missed.length === 0)
    verdict.missed = missedLostOf(pages, pages, settings.expect);
}
