import type { CrawlResult, Miss } from "@crawl/core";
import type { Settings } from "@crawl/core/internal";
import { countOf, type Evidence, type RunCounts, type Totals } from "../stats/evidence.js";
import type { Baseline } from "../store/notes.js";

/** Was the run good? It was if there is no failure and nothing was missed. */
export type Verdict = Pick<CrawlResult, "failure" | "missed">;

type Expected = Settings["expect"];

/** A smaller result may well be empty the next time, as a list of dead links may. */
const LEAST_ITEMS_FOR_DEFAULTS = 10;
const DEFAULT_MAX_SHRINK = 0.5;
/** Dead attachments are common. When nearly all files fail, the site is refusing them. */
const MOST_FAILED_FILES_SHARE = 0.8;
const LEAST_FAILED_FILES = 3;

/** All that is wrong with a run, a line for each. */
export function faultsOf({ failure, missed }: Verdict): string[] {
  return failure ? [failure] : missed.map(({ message }) => message);
}

export function isGood(verdict: Verdict): boolean {
  return faultsOf(verdict).length === 0;
}

/** Why the work came to nothing, if it did. */
export function failureOf(
  { stats, evidence, run }: Totals,
  isFinished: boolean,
): string | undefined {
  if (isAllBroken(run) && run.items === 0)
    return "Every callback or pipeline threw, and no item was scraped.";
  if (stats.pagesCount > evidence.closedPages || stats.skipped.unchanged) return undefined;
  if (evidence.closedPages > 0)
    return "The site is shut: it gave only a challenge, a closed sign or a redirect to its login. The log says which.";
  if (stats.failedRequestsCount > 0 && evidence.fetches === 0)
    return `Every request failed. ${causesOf(stats)}`;
  if (!isFinished || evidence.starts === 0) return undefined;
  const reasons = Object.entries(stats.skipped).map(([reason, count]) => `${count} ${reason}`);
  return `No start request gave a page.${reasons.length > 0 ? ` Skipped: ${reasons.join(", ")}.` : ""}`;
}

/** Enough to tell a ban from an outage in cron's mail. */
function causesOf({ failures, responseStatusCount }: Totals["stats"]): string {
  const list = (counts: object): string =>
    Object.entries(counts)
      .map(([name, count]) => `${name} × ${count}`)
      .join(", ");
  const statuses = list(responseStatusCount);
  return `Failures: ${list(failures)}.${statuses && ` Statuses: ${statuses}.`}`;
}

/** The misses that any part of a pass can show. */
export function missedShares(totals: Totals, expected: Expected): Miss[] {
  const lost = missedLost(totals, expected);
  return [
    ...(lost.length > 0 ? lost : missedFiles(totals, expected)),
    ...missedFields(totals, expected),
  ];
}

/** The items of the pass, with those of its unchanged pages. Nothing, if that is not known. */
export function itemsOf({ stats, evidence }: Totals): number | undefined {
  return evidence.uncountedPages > 0 ? undefined : stats.itemsScraped + evidence.unchanged.items;
}

/** The misses that only a whole pass can show. */
export function missedCounts(totals: Totals, expected: Expected, baseline: Baseline): Miss[] {
  const { lastGoodItems = 0, replaces, reportsChanges, isSameJob } = baseline;
  const items = itemsOf(totals);
  if (items === undefined) return [];
  const hasDefaults = (replaces || reportsChanges) && lastGoodItems >= LEAST_ITEMS_FOR_DEFAULTS;
  const { minItems = hasDefaults && replaces ? 1 : 0 } = expected;
  const { maxShrink = hasDefaults && isSameJob ? DEFAULT_MAX_SHRINK : 1 } = expected;
  const shrink = lastGoodItems && (lastGoodItems - items) / lastGoodItems;

  const missed: Miss[] = [];
  if (items < minItems) {
    const fact = `The items came to ${items}, and at least ${minItems} must`;
    missed.push(miss({ name: "minItems", expected: minItems, actual: items }, fact, 0));
  }
  if (shrink > maxShrink) {
    const fact = `The items fell from ${lastGoodItems} to ${items}, by more than ${percent(maxShrink)}`;
    missed.push(miss({ name: "maxShrink", expected: maxShrink, actual: shrink }, fact, 1));
  } else if (isSameJob && expected.maxShrink !== 1) {
    missed.push(...missedHidden(totals, expected, baseline, items));
  }
  return missed;
}

/** One request can take many items with it, as a list does. So such losses are measured in items. */
function missedHidden(
  { evidence }: Totals,
  { maxLost }: Expected,
  baseline: Baseline,
  items: number,
): Miss[] {
  const { lastGoodItems: before = 0 } = baseline;
  // A page that takes only one item with it is an ordinary dead link, or counts as lost already.
  const actual = before && (before - items - evidence.vanishedLists - evidence.lostLists) / before;
  const fact =
    actual > maxLost &&
    explainFall(evidence, baseline, `the items fell from ${before} to ${items}`);
  return fact ? [miss({ name: "maxLost", expected: maxLost, actual }, fact, 1)] : [];
}

/** Nothing, if all was read, and so the fall is the site's own. */
function explainFall(
  { lostLists, vanishedLists, turnedAway }: Evidence,
  { lastGoodTurnedAway = Infinity }: Baseline,
  fall: string,
): string | undefined {
  const lists = (count: number): string => (count === 1 ? "A list page" : `${count} list pages`);
  if (lostLists > 0)
    return `${lists(lostLists)} could not be read, and ${fall}. --retry-failed tries again`;
  if (vanishedLists > 0)
    return `${lists(vanishedLists)} answered 404 or 410, and ${fall}. That is believed if the next pass finds the same`;
  // A spider may pass through the login on every night, so only a rise tells.
  const more = turnedAway - lastGoodTurnedAway;
  if (more <= 0) return undefined;
  const pages = more === 1 ? "A page" : `${more} pages`;
  return `${pages} that used to work led to a login or a closed sign, and ${fall}. The next pass tries again`;
}

/** A spider that catches each file's error would otherwise hide that none came. */
export function missedFiles({ evidence: { files } }: Totals, { maxLost }: Expected): Miss[] {
  const [all, expected] = [files.saved + files.failed, Math.max(maxLost, MOST_FAILED_FILES_SHARE)];
  if (files.failed < LEAST_FAILED_FILES || files.failed / all <= expected) return [];
  const fact = `${files.failed} of ${all} files failed, which is more than ${percent(expected)}`;
  return [miss({ name: "maxLost", expected, actual: files.failed / all }, fact, 1)];
}

function missedLost({ stats, evidence, run }: Totals, { maxLost }: Expected): Miss[] {
  const { pagesCount, failedRequestsCount, skipped, lostRequestsCount } = stats;
  const all =
    pagesCount +
    (skipped.unchanged ?? 0) +
    failedRequestsCount +
    evidence.badStarts +
    evidence.brokenRequests;
  const isHidden = isAllBroken(run) && lostRequestsCount <= maxLost * all;
  const [lost, ended] = isHidden ? [run.pages, run.pages] : [lostRequestsCount, all];
  const actual = lost && lost / Math.max(lost, ended);
  if (actual <= maxLost) return [];
  const fact = `Lost ${lost} of ${ended} requests, which is more than ${percent(maxLost)}. --retry-failed fetches them again in a saved job`;
  return [miss({ name: "maxLost", expected: maxLost, actual }, fact, 1)];
}

/** The good work of a job's earlier runs must not hide that nothing works now. */
function isAllBroken(run: RunCounts | undefined): run is RunCounts {
  return run !== undefined && run.pages > 0 && run.brokenPages === run.pages;
}

function missedFields({ evidence: { fill, unchanged } }: Totals, { filled }: Expected): Miss[] {
  const items = fill.items + unchanged.items;
  return Object.entries(filled).flatMap(([field, expected]) => {
    const count = countOf(fill.filled, field) + unchanged.items - countOf(unchanged.empty, field);
    if (items === 0 || count / items >= expected) return [];
    const fact = `${field} is filled in ${count} of ${items} items, which is less than ${percent(expected)}`;
    return miss({ name: "filled", field, expected, actual: count / items }, fact, 0);
  });
}

function miss(figures: Omit<Miss, "message">, fact: string, acceptingAll: number): Miss {
  const setting = ["expect", figures.name, figures.field].filter(Boolean).join(".");
  const pair = `${setting}=${acceptingAll}`;
  const typed = /^[\w.=-]+$/.test(pair) ? pair : `'${pair.replaceAll("'", "'\\''")}'`;
  return { ...figures, message: `${fact}. To accept that: -s ${typed}` };
}

function percent(share: number): string {
  return `${Number((share * 100).toPrecision(6))}%`;
}
