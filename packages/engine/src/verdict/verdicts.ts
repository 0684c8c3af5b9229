import type { Totals } from "../stats/evidence.js";
import { NOTES } from "../store/notes.js";
import type { Uses } from "../store/run-parts.js";
import { failureOf, isGood, itemsOf, missedCounts, missedShares, type Verdict } from "./judge.js";

interface Circumstances extends Uses<"settings" | "ending" | "job" | "pass" | "output"> {
  wasInterrupted: boolean;
  /** An earlier run finished the pass, and this one did nothing. */
  alreadyFinished: boolean;
}

/** Judges a run that has ended. Only a good and whole result takes the place of the last good one. */
export async function passVerdict(own: Totals, circumstances: Circumstances): Promise<Verdict> {
  const { settings, ending, job, pass, output, wasInterrupted, alreadyFinished } = circumstances;
  const before = await NOTES.verdict.read(job);
  const repeated = alreadyFinished && before?.pass === pass.number ? before : undefined;
  // A bad pass is judged again, so that a change of `expect` can accept it with no new crawl.
  if (repeated && isGood(repeated)) return output.accept().then(() => ({ missed: [] }));

  const totals = repeated ? { ...own, run: repeated.run } : own;
  const isFinished = ending.reason === "finished";
  const isOrderly = !wasInterrupted && !ending.error;
  const isWhole = isFinished || (isOrderly && ending.reason === "stopped" && !job.saved);
  const baseline = repeated?.baseline ?? {
    lastGoodItems:
      before?.lastGoodItems ?? (isWhole ? await output.lastGoodItemsCount() : undefined),
    replaces: output.replaces,
    isSameJob: pass.number > 1,
  };
  const verdict: Verdict = {
    failure: isOrderly ? failureOf(totals, isFinished) : undefined,
    missed: [
      ...missedShares(totals, settings.expect),
      ...(isWhole ? missedCounts(totals, settings.expect, baseline) : []),
    ],
  };

  if (job.saved && isFinished) {
    const lastGoodItems = (isGood(verdict) ? itemsOf(totals) : undefined) ?? before?.lastGoodItems;
    const note = { ...verdict, pass: pass.number, baseline, run: totals.run, lastGoodItems };
    await job.commit({ notes: NOTES.verdict.write(new Map(), note) });
  }
  if (isGood(verdict) && (isFinished || (isOrderly && !job.saved))) await output.accept();
  return verdict;
}
