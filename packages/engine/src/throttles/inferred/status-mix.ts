import { crc32 } from "node:zlib";
import type { Answer } from "@crawl/core";
import type { Limit, Notice } from "../limit.js";
import {
  acceptedGapMs,
  sustainedGapMs,
  meterSend,
  SendMeter,
  restartMeter,
} from "../send-meter.js";
import { asksToSlowDown, isServed } from "../refusal.js";
import { afterGap, NEVER } from "../spacing.js";
import { describePace } from "../wording.js";
import { FORGET_AFTER_MS, isWorthAnnouncing } from "./pace-memory.js";

class Count {
  answers = 0;
  troubles = 0;
}

/** A run of cuts that have not stopped the trouble. */
class Run extends Count {
  cuts = 0;
  futileCuts = 0;

  constructor(readonly sinceMs: number) {
    super();
  }
}

class State {
  meter = new SendMeter();
  /** The gap that the last cut set, or 0. It shrinks as `recovery` grows. */
  gapMs = 0;
  /** At 1, the last cut has been made up for. */
  recovery = 0;
  /** How far `recovery` came before there was any trouble: an answer that `troubleOf` counts. */
  cleanRecovery = 0;
  cutAtMs = NEVER;
  sinceCut = new Count();
  /** Trouble beyond the usual, added up. */
  excess = 0;
  /** The troubles in a row just now, and the most since the last cut. */
  streak = 0;
  longestStreak = 0;
  /** The share of trouble that the site has at any rate. */
  usualShare = 0;
  run = new Run(NEVER);
  /** How many futile cuts it takes to call the trouble usual. */
  patience = FUTILE_CUTS;
  /** Hashes of the URLs last in trouble. One broken page counts once. */
  urls: number[] = [];
  announcedGapMs = 0;
}

/** A cut widens the gap at least this much, which takes a third off the rate. */
const CUT = 1.5;
/** A cut also goes this far below the rate that was being served. */
const HEADROOM = 1.05;
/** A measured gap may include a wait for something else, so a cut widens it at most this much. */
const DEEPEST_CUT = 4;
/** Three refusals close together call for a cut, or five other failures at the weight below. */
const MOST_EXCESS = 2.5;
const FAILURE_WEIGHT = 0.6;
/** Each answer takes this off the excess, so one error in fifty never adds up to a cut. */
const TOLERATED_SHARE = 0.02;
/** A cut is made up for after this many good answers, or this long, and ever faster from there. */
const RECOVERY_ANSWERS = 150;
const RECOVERY_MS = 180_000;
/** This many troubles in a row are taken for a limiter that has closed, for about this long. */
const CLUSTER = 3;
const CLOSED_MS = 1000;
/** A run this long spans several such closures, so its average pace can be trusted. */
const TELLING_RUN_MS = 5000;
/** A streak this unlikely at the usual share would take some 100,000 answers to come by chance. */
const BEYOND_CHANCE = 1e-5;
/** Three cuts leave under a third of the rate. Trouble that outlasts them is not about rate. */
const FUTILE_CUTS = 3;
/** A site that fails more often than this is in trouble, whatever the cause. */
const HIGHEST_USUAL_SHARE = 0.7;
/** Bounds the state, at four times the default number of requests in flight. */
const MOST_URLS = 64;

/** Slows a domain while its share of bare 503s, other 5xx, time-outs and block pages is raised. */
export function statusMix(maxDelayMs: number): Limit<State> {
  return {
    name: "errors",
    initialState: () => new State(),
    nextSendAt: (state, _nowMs, load) => afterGap(state.meter, gapOf(state), load),
    onSend: (state, nowMs) => meterSend(state.meter, nowMs),
    onAnswer(state, answer) {
      if (answer.sentAtMs <= state.cutAtMs) return;
      if (isServed(answer)) return onServed(state);
      const trouble = troubleOf(answer);
      if (!trouble || isRepeat(state, answer.url)) return;
      const mostExcess = MOST_EXCESS * (1 + 8 * state.usualShare);
      weigh(state, trouble.weight);
      if (state.excess < mostExcess) return;
      state.excess = mostExcess;
      // A host that serves nothing is down, and a gap would only slow its return.
      if (state.sinceCut.troubles === state.sinceCut.answers) return;
      return cut(state, answer.nowMs, maxDelayMs, trouble.name);
    },
    delayMs: gapOf,
    forgettableAt: (state) => (state.gapMs > 0 ? state.meter.sentAtMs + FORGET_AFTER_MS : NEVER),
  };
}

function troubleOf(answer: Answer): { name: string; weight: number } | undefined {
  const { status, failure, blocked } = answer;
  if (asksToSlowDown(answer)) return undefined;
  if (blocked) return { name: "block pages", weight: 1 };
  if (status !== undefined && status >= 500) {
    return { name: `status ${status}`, weight: status === 503 ? 1 : FAILURE_WEIGHT };
  }
  if (failure === "timeout") return { name: "time-outs", weight: FAILURE_WEIGHT };
  if (failure === "connection") return { name: "broken connections", weight: FAILURE_WEIGHT };
  return undefined;
}

function gapOf({ gapMs, recovery }: State): number {
  return gapMs === 0 ? 0 : gapMs / CUT ** (recovery * recovery);
}

function isRepeat({ urls }: State, url: string): boolean {
  const id = crc32(url);
  if (urls.includes(id)) return true;
  if (urls.push(id) > MOST_URLS) urls.shift();
  return false;
}

function weigh(state: State, weight: number): void {
  const troubles = weight > 0 ? 1 : 0;
  state.sinceCut.answers++;
  state.sinceCut.troubles += troubles;
  state.streak = troubles * (state.streak + 1);
  state.longestStreak = Math.max(state.longestStreak, state.streak);
  state.excess = Math.max(0, state.excess + weight - TOLERATED_SHARE - 1.5 * state.usualShare);
  if (troubles === 0) state.usualShare *= 0.9995;
}

function onServed(state: State): Notice | void {
  weigh(state, 0);
  if (state.gapMs === 0) return;
  state.recovery += Math.max(1 / RECOVERY_ANSWERS, gapOf(state) / RECOVERY_MS);
  if (state.sinceCut.troubles === 0) state.cleanRecovery = state.recovery;
  if (gapOf(state) >= Math.min(1, state.gapMs / 16)) return;
  state.gapMs = state.announcedGapMs = 0;
  state.patience = FUTILE_CUTS;
  return { message: "the errors have passed: back to full pace" };
}

function cut(state: State, nowMs: number, maxDelayMs: number, cause: string): Notice | void {
  const isUsual = learnUsualShare(state, nowMs);
  state.gapMs = isUsual ? 0 : Math.min(gapAfterCut(state, nowMs), maxDelayMs);
  state.cutAtMs = nowMs;
  state.recovery = state.cleanRecovery = state.excess = state.streak = state.longestStreak = 0;
  state.sinceCut = new Count();
  restartMeter(state.meter);

  if (!isUsual && !isWorthAnnouncing(state.gapMs, state.announcedGapMs)) return;
  state.announcedGapMs = state.gapMs;
  return {
    message: isUsual
      ? `about ${Math.round(state.usualShare * 100)}% of requests fail at any rate: speeding up again`
      : `a rising share of ${cause}: slowing to ${describePace(state.gapMs)}`,
  };
}

function gapAfterCut(state: State, nowMs: number): number {
  const formerMs = gapOf(state);
  const { answers, troubles } = state.sinceCut;
  const served = answers - troubles;
  const sentMs = Math.max(formerMs, acceptedGapMs(state.meter, nowMs, 0) ?? 1);
  const cutMs = sentMs * Math.max(CUT, (HEADROOM * answers) / served);
  const gapMs = formerMs > 0 ? Math.min(cutMs, formerMs * DEEPEST_CUT) : cutMs;
  const { run } = state;
  const runMs = nowMs - run.sinceMs;
  // No limiter is far slower than the pace at which it has been serving all this while.
  if (runMs > TELLING_RUN_MS) return Math.min(gapMs, (2 * runMs) / (run.answers - run.troubles));
  if (state.streak < CLUSTER || state.streak < troubles) return gapMs;
  return Math.max(gapMs, sustainedGapMs(gapMs, served, CLOSED_MS));
}

/** Tells whether the trouble has now proved to be the same however slow we go. */
function learnUsualShare(state: State, nowMs: number): boolean {
  const { sinceCut, longestStreak } = state;
  if (state.usualShare > 0 && state.usualShare ** longestStreak < BEYOND_CHANCE) {
    // What was taken for usual trouble may have been a limiter after all.
    state.usualShare = 0;
    state.patience = Math.min(state.patience + FUTILE_CUTS, 3 * FUTILE_CUTS);
  }
  const hasHelped = state.gapMs === 0 || state.cleanRecovery > 0.6;
  if (hasHelped) {
    const sentGapMs = acceptedGapMs(state.meter, nowMs, 0) ?? 0;
    state.run = new Run(nowMs - sentGapMs * sinceCut.answers);
  }
  const { run } = state;
  run.answers += sinceCut.answers;
  run.troubles += sinceCut.troubles;
  const share = run.troubles / run.answers;

  // A window limiter refuses in clusters, and two cuts satisfy a bucket that refuses under half.
  // Scattered trouble that goes on is neither.
  const isScattered = longestStreak < CLUSTER || share ** longestStreak * sinceCut.answers > 0.1;
  if (!hasHelped && isScattered && sinceCut.troubles <= sinceCut.answers / 2) run.futileCuts++;
  if (isScattered) run.cuts++;
  const isProved = run.futileCuts >= state.patience || run.cuts >= 3 * state.patience;
  if (!isProved || share > HIGHEST_USUAL_SHARE) return false;
  state.usualShare = Math.max(state.usualShare, share);
  state.run = new Run(nowMs);
  return true;
}
