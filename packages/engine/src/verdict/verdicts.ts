import type { Miss } from "@crawl/core";
import type { Totals } from "../stats/evidence.js";
import { type Baseline, NOTES } from "../store/notes.js";
import type { Uses } from "../store/run-parts.js";
import { failureOf, isGood, itemsOf, missedCounts, missedShares, type Verdict } from "./judge.js";

export type Circumstances = Uses<"settings" | "ending" | "job" | "pass" | "output">;

interface End extends Circumstances {
  wasInterrupted: boolean;
  /** An earlier run finished the pass, and this one did nothing. */
  alreadyFinished: boolean;
}

/** Judges a run that has ended. Only a good and whole result takes the place of the last good one. */
export async function passVerdict(own: Totals, circumstances: End): Promise<Verdict> {
  const { settings, ending, job, pass, output, wasInterrupted, alreadyFinished } = circumstances;
  const before = await NOTES.verdict.read(job);
  const repeated = alreadyFinished && before?.pass === pass.number ? before : undefined;
  // A bad pass is judged again, so that a change of `expect` can accept it with no new crawl.
  if (repeated && isGood(repeated)) return output.accept().then(() => ({ missed: [] }));

  const totals = repeated ? { ...own, run: repeated.run } : own;
  const isFinished = ending.reason === "finished";
  const isOrderly = !wasInterrupted && !ending.error;
  const isWhole = isFinished || (isOrderly && ending.reason === "stopped" && !job.saved);
  const baseline = repeated?.baseline ?? (await baselineOf(circumstances, isWhole));
  const verdict: Verdict = {
    failure: isOrderly ? failureOf(totals, isFinished) : undefined,
    missed: oneMaxLost([
      ...missedShares(totals, settings.expect),
      ...(isWhole ? missedCounts(totals, settings.expect, baseline) : []),
    ]),
  };

  if (job.saved && isFinished) {
    const lastGoodItems = (isGood(verdict) ? itemsOf(totals) : undefined) ?? before?.lastGoodItems;
    const { turnedAway } = totals.evidence;
    const lastGoodTurnedAway = isGood(verdict) ? turnedAway : before?.lastGoodTurnedAway;
    const lastGood = { lastGoodItems, lastGoodTurnedAway };
    const note = { ...verdict, ...lastGood, pass: pass.number, baseline, run: totals.run };
    await job.commit({ notes: NOTES.verdict.write(new Map(), note) });
  }
  if (isGood(verdict) && (isFinished || (isOrderly && !job.saved))) await output.accept();
  return verdict;
}

/** Whether a pass that is finishing has given the items that it should, whatever requests it lost. */
export async function hasItsItems(totals: Totals, circumstances: Circumstances): Promise<boolean> {
  const { expect } = circumstances.settings;
  const baseline = await baselineOf(circumstances, true);
  const missed = [...missedShares(totals, expect), ...missedCounts(totals, expect, baseline)];
  return !failureOf(totals, true) && missed.every(({ name }) => name === "maxLost");
}

/** Lost requests and the items behind them are one loss. */
function oneMaxLost(missed: Miss[]): Miss[] {
  const first = missed.find(({ name }) => name === "maxLost");
  return missed.filter((miss) => miss.name !== "maxLost" || miss === first);
}

async function baselineOf(
  { job, pass, output }: Circumstances,
  isWhole: boolean,
): Promise<Baseline> {
  const { lastGoodItems, lastGoodTurnedAway } = (await NOTES.verdict.read(job)) ?? {};
  return {
    lastGoodItems: lastGoodItems ?? (isWhole ? await output.lastGoodItemsCount() : undefined),
    lastGoodTurnedAway,
    replaces: output.replaces,
    reportsChanges: pass.changesSince !== undefined,
    isSameJob: pass.number > 1,
  };
}
