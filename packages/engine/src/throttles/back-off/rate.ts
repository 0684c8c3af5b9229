import type { Notice } from "../limit.js";
import { NEVER } from "../spacing.js";
import { describeDuration } from "../wording.js";
import { acceptedGapMs } from "./send-meter.js";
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

/** The pace taken to have been accepted if the first request after a lull is refused. */
const UNKNOWN_GAP_MS = 100;
/** The climb back doubles the rate in each half of `duration`, and ends at 64 times the cut rate. */
const DOUBLINGS = 6;
/** Within this many pages, a crawl may still be gathering speed. */
const OPENING_PAGES = 300;
/** The share of a measured limit that is used. */
const HEADROOM = 0.9;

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
  const served = state.served - state.cut.served;
  const isFirst = state.isUsual || nowMs >= climbEndsAt(state, policy);
  // Until something has been served at the new rate, a refusal says nothing about that rate.
  if (factor === 1 || durationMs === 0 || (served === 0 && !isFirst)) return false;
  const sentMs = acceptedGapMs(state.meter, nowMs, 1) ?? UNKNOWN_GAP_MS;
  const runningMs = Math.max(gapAt(state, nowMs, policy), sentMs);
  let gapMs = runningMs / factor;
  state.isEasing = false;

  if (isFirst) {
    state.series = { ...new State().series, troubles: 1 };
    state.isUsual = false;
    // It is the budget that is halved, not the pace of a crawl that had yet to reach it.
    const isGathering = served < 4 || (served < OPENING_PAGES && runningMs < 2 * state.latencyMs);
    state.isEasing = isGathering || !isStated;
  } else {
    // From one refusal to the next, a limiter has served all that it allows in that time.
    const { waitedMs, spareMs } = state.closure;
    const busyMs = Math.min(nowMs - state.cut.atMs, waitedMs + 2 * served * gapMs);
    gapMs = Math.max(gapMs, (busyMs - spareMs) / Math.max(1, served - 1) / HEADROOM);
    if (nowMs > state.heldUntilMs) Object.assign(state.series, { cuts: 1, futileCuts: -1 });
  }
  state.series.cuts++;
  state.cut = { atMs: nowMs, served: state.served };
  state.gapMs = Math.min(gapMs, policy.longestGapMs);
  state.heldUntilMs = nowMs + durationMs;
  state.isClimbing = false;
  return true;
}

/** Two cuts satisfy a limiter. Brief refusals that outlast them are not about the rate. */
export function judgeCut(state: State, isBrief: boolean): Notice | void {
  const { series } = state;
  series.futileCuts = isBrief ? series.futileCuts + 1 : 0;
  if (state.isUsual || series.cuts < 3 || series.futileCuts < 2 || series.served < 10) return;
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
    state.gapMs = Math.max(easiestMs, state.gapMs / (state.isUsual ? 1.15 : 1.03));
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
