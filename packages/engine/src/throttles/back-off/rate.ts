import type { Notice } from "../limit.js";
import { NEVER } from "../spacing.js";
import { describeDuration } from "../wording.js";
import { State } from "./state.js";

export interface Policy {
  /** The site expressly asks for less, so one refusal is enough and its cut always lasts. */
  readonly isStated: boolean;
  readonly factor: number;
  readonly durationMs: number;
  readonly longestGapMs: number;
  /** The declared limits: the most requests in flight, and the least gap. */
  readonly cap: number;
  readonly delayMs: number;
}

/** The pace taken to have been accepted if the very first request is refused. */
const UNKNOWN_GAP_MS = 100;
/** The pace is averaged over two full rounds at the default concurrency. */
const PACE_SENDS = 32;
/** The climb back doubles the rate in each half of `duration`, and ends at 64 times the cut rate. */
const DOUBLINGS = 6;
/** Within this many pages, a crawl may still be gathering speed. */
const OPENING_PAGES = 300;
/** The share of a measured limit that is used. */
const HEADROOM = 0.9;

export function measurePace(state: State, nowMs: number): void {
  const { pace, sentAtMs } = state;
  state.sentAtMs = nowMs;
  // A pause or a lull says nothing about the pace around it.
  const isLull = pace.sends > 0 && nowMs - sentAtMs > Math.max(2000, 20 * pace.gapMs);
  if (sentAtMs <= state.pausedUntilMs || isLull) return;
  pace.gapMs += (nowMs - sentAtMs - pace.gapMs) / Math.min(++pace.sends, PACE_SENDS);
}

export function gapAt(state: State, nowMs: number, policy: Policy): number {
  if (nowMs >= climbEndsAt(state, policy)) return 0;
  if (nowMs <= state.heldUntilMs) return state.gapMs;
  return state.gapMs / 2 ** ((nowMs - state.heldUntilMs) / (policy.durationMs / 2));
}

export function climbEndsAt({ heldUntilMs }: State, { durationMs }: Policy): number {
  return heldUntilMs + (DOUBLINGS * durationMs) / 2;
}

/** Tells whether there was a cut to make. */
export function cutRate(state: State, nowMs: number, policy: Policy): boolean {
  const { factor, durationMs, isStated } = policy;
  const { served } = state.cut;
  const isFirst = state.isUsual || nowMs >= climbEndsAt(state, policy);
  // Until something has been served at the new rate, a refusal says nothing about that rate.
  if (factor === 1 || durationMs === 0 || (served === 0 && !isFirst)) return false;
  const sentMs = state.pace.sends > 0 ? Math.max(state.pace.gapMs, 0.1) : UNKNOWN_GAP_MS;
  const runningMs = Math.max(gapAt(state, nowMs, policy), sentMs);
  let gapMs = runningMs / factor;

  if (isFirst) state.series = new State().series;
  else {
    // A site that has not asked for less is brought down to its limit in smaller steps.
    const leastMs = isStated ? gapMs : runningMs / Math.sqrt(factor);
    gapMs = Math.max(leastMs, allowedGapMs(state, nowMs, gapMs) / HEADROOM);
    weighCut(state, nowMs, policy);
  }
  // It is the budget that is halved, not the pace of a crawl that had yet to reach it.
  const isGathering = served < 4 || (served < OPENING_PAGES && runningMs < 2 * state.latencyMs);
  state.isEasing = isFirst && (isGathering || !isStated);
  state.isUsual = state.isClimbing = false;
  state.series.cuts++;
  state.cut = { atMs: nowMs, served: 0, earlier: served };
  state.pace.sends = 0;
  state.gapMs = Math.min(gapMs, policy.longestGapMs);
  state.heldUntilMs = nowMs + durationMs;
  return true;
}

/** From one refusal to the next, a limiter has served all that it allows in that time. */
function allowedGapMs({ closure, cut, pace }: State, nowMs: number, gapMs: number): number {
  const sendingMs = 2 * Math.max(cut.served, pace.sends) * gapMs;
  const busyMs = Math.min(nowMs - cut.atMs, closure.waitedMs + sendingMs) - closure.spareMs;
  // A short wait makes an error cheap. After a long one, a sliding window may have barely opened.
  const isShort = closure.waitedMs <= 1000;
  return busyMs / (isShort ? cut.served + 1 : Math.max(cut.served - 1, cut.earlier / 2, 1));
}

/** No limiter refuses a rate that it has kept up from one refusal to the next. */
function weighCut({ series, cut, gapMs, heldUntilMs }: State, nowMs: number, policy: Policy): void {
  if (nowMs > heldUntilMs) return void Object.assign(series, { provenGapMs: 0, isFutile: false });
  const servedMs = (nowMs - cut.atMs) / cut.served;
  series.provenGapMs = Math.min(series.provenGapMs || servedMs, servedMs);
  // Each further halving of a slow rate costs minutes, so a long run near that rate will do.
  const isCostly = policy.isStated && cut.served >= 30 && gapMs > 100;
  series.isFutile = series.cuts >= 2 && gapMs * (isCostly ? 1.15 : 1) >= series.provenGapMs;
}

/** At the end of a closure. Brief refusals of a proven rate are not about the rate. */
export function judgeCut(state: State, isBrief: boolean): Notice | void {
  if (state.isUsual || !isBrief || !state.series.isFutile || state.series.served < 10) return;
  state.isUsual = state.isEasing = true;
  const percent = Math.ceil(100 * usualShare(state));
  return { message: `about ${percent}% of requests fail at any rate: speeding up again` };
}

export function usualShare({ isUsual, series }: State): number {
  return isUsual ? series.troubles / (series.troubles + series.served) : 0;
}

/** For each page served. */
export function ease(state: State, nowMs: number, policy: Policy): Notice | void {
  if (state.gapMs === 0) return;
  // The gap at the pace that the declared limits allow.
  const fullMs = Math.max(state.latencyMs / policy.cap, policy.delayMs, 0.1);
  const easiestMs = policy.isStated ? fullMs / policy.factor : 0;
  const isEasing = state.isEasing && (state.isUsual || state.served >= state.easesFrom);
  if (isEasing && state.gapMs > easiestMs)
    state.gapMs = Math.max(easiestMs, state.gapMs / (state.isUsual ? 1.3 : 1.03));
  const hasEased = isEasing && !policy.isStated && state.gapMs < fullMs / 2;
  if (hasEased || nowMs >= climbEndsAt(state, policy)) {
    state.gapMs = state.warrantedGapMs = 0;
    if (hasEased) return { message: "the errors have passed: back to full pace" };
    state.heldUntilMs = NEVER;
    state.isUsual = false;
    return { message: "no refusal for a long time: the slowdown is over" };
  }
  if (state.isClimbing || nowMs <= state.heldUntilMs) return;
  state.isClimbing = true;
  return { message: `no refusal for ${describeDuration(policy.durationMs)}: speeding up again` };
}
