import type { Answer } from "@crawl/core";
import type { AutoThrottleSettings } from "@crawl/core/internal";
import { withDefaults } from "../defaults.js";
import type { Limit, Notice } from "../limit.js";
import { isServed } from "../refusal.js";
import { afterGap, NEVER, type Spaced, stampSend } from "../spacing.js";
import { describeDuration, describePace } from "../wording.js";
import {
  addLatency,
  isRobotsFile,
  type Latencies,
  latencyOf,
  logOf,
  noLatencies,
} from "./latency.js";
import { FORGET_AFTER_MS } from "./pace-memory.js";

/** How hard a site is pressed. The gap comes into play once the window is down to one request. */
interface Pressure {
  window: number;
  gapMs: number;
}

/** Latencies are logarithms here, so a difference between two is a ratio. */
interface State extends Pressure, Spaced {
  /** The site's latency when we do not load it, and how many answers that rests on. */
  base: { latency: number; count: number };
  /** The variance of latency from page to page, and the last one seen. */
  noise: { variance: number; last: number; count: number };
  /** The answers at the present pressure, and the most that were in flight. */
  round: Latencies;
  peak: number;
  /** Answers still to come that were sent at another pressure. */
  stale: number;
  /** The pressure and latency before it was halved, while the effect of that is being measured. */
  trial: (Pressure & { latency: number }) | null;
  roundsToTrial: number;
  restingRounds: number;
  /** The last round was slow. It takes two to start a trial. */
  isSuspect: boolean;
  /** A trial has shown that our load slows the site. */
  isFragile: boolean;
  announcedWindow: number;
}

/** Latency this far above the base calls for a trial, and must fall as far for it to succeed. */
const RAISED = Math.log(1.4);
/** A site known to be fragile is watched more closely. */
const FRAGILE_RAISED = Math.log(1.2);
/** A host that answers this soon is not suffering. */
const QUICK = logOf(20);
/** The first answers come from a site that we have hardly loaded, and are the first base. */
const OPENING_ANSWERS = 4;
const FEWEST_ANSWERS = 8;
const MOST_ANSWERS = 100;
/** The base may have been measured on a slow page, so now and then there is a trial without cause. */
const FIRST_TRIAL_ROUNDS = 30;
const TRIAL_ROUNDS = 50;
/** After pressing a fragile site too hard, it waits this long before it tries for more. */
const RESTING_ROUNDS = 2;
/** A first request that hangs holds the others back for no longer than this. */
const PATIENCE_MS = 5000;

/**
 * Finds how many requests a site can work on at once. A rise in latency proves nothing by itself,
 * for the pages may have changed or others may be loading the site. So it halves the pressure for
 * one round, and stays there only if latency falls too.
 */
export function autoThrottle(options: AutoThrottleSettings, cap: number): Limit<State> {
  return {
    name: "autoThrottle",
    initialState: () => ({
      window: 1,
      gapMs: options.startDelayMs ?? 0,
      sentAtMs: NEVER,
      base: { latency: 0, count: 0 },
      noise: { variance: 0, last: 0, count: 0 },
      round: noLatencies(),
      peak: 0,
      stale: 0,
      trial: null,
      roundsToTrial: FIRST_TRIAL_ROUNDS,
      restingRounds: 0,
      isSuspect: false,
      isFragile: false,
      announcedWindow: 0,
    }),
    mend(state) {
      const { window, gapMs, base } = state;
      state.trial &&= withDefaults(state.trial, { window, gapMs, latency: base.latency });
    },
    nextSendAt(state, _nowMs, load) {
      const gapMs = Math.min(state.gapMs, options.maxDelayMs);
      if (load.inFlight < state.window || state.window >= cap) return afterGap(state, gapMs, load);
      return state.base.count > 0 ? Infinity : afterGap(state, Math.max(gapMs, PATIENCE_MS), load);
    },
    onSend: stampSend,
    onAnswer(state, answer) {
      const isStale = state.stale > 0;
      if (isStale) state.stale--;
      if (isRobotsFile(answer)) return;
      const served = isServed(answer);
      if (served && !state.isFragile && !state.isSuspect && !state.trial)
        openUp(state, answer, cap);
      // Errors and redirects come quickly however busy a site is.
      const isTelling = served ? answer.status! < 300 : answer.failure === "timeout";
      if (isStale || !isTelling) return;
      measure(state, answer);
      if (!isRoundOver(state)) return;
      const notice = state.trial ? judgeTrial(state, cap) : judgeRound(state, cap);
      state.gapMs = Math.min(state.gapMs, options.maxDelayMs);
      state.round = noLatencies();
      state.peak = 0;
      if (state.trial || state.isSuspect || state.isFragile) state.stale = answer.load.inFlight;
      return notice;
    },
    delayMs: (state) => Math.min(state.gapMs, options.maxDelayMs),
    forgettableAt: (state) => (state.isFragile ? state.sentAtMs + FORGET_AFTER_MS : NEVER),
  };
}

/** While nothing speaks against it, the window triples with each round trip. */
function openUp(state: State, { latencyMs }: Answer, cap: number): void {
  state.window = Math.min(state.window + 2, cap);
  state.gapMs = state.gapMs > Math.max(latencyMs, 10) ? state.gapMs / 2 : 0;
}

function measure(state: State, answer: Answer): void {
  const { base, noise } = state;
  const latency = logOf(answer.latencyMs);
  addLatency(state.round, answer);
  state.peak = Math.max(state.peak, answer.load.inFlight + 1);
  if (base.count < OPENING_ANSWERS) base.latency += (latency - base.latency) / ++base.count;
  // Differences between neighbours leave out the drift that our own load causes.
  if (noise.count > 0) {
    noise.variance += ((latency - noise.last) ** 2 / 2 - noise.variance) / noise.count;
  }
  noise.count = Math.min(noise.count + 1, 32);
  noise.last = latency;
}

/** The noisier the site, the more answers it takes. A trial that shows no promise ends early. */
function isRoundOver({ round, noise, window, trial }: State): boolean {
  if (round.count < FEWEST_ANSWERS) return false;
  if (trial && trial.latency - round.most / round.count < RAISED / 2) return true;
  return round.count >= Math.min(Math.max(window, noise.variance * 100), MOST_ANSWERS);
}

function judgeRound(state: State, cap: number): Notice | void {
  const { base, round, noise } = state;
  const least = round.least / round.count;
  const most = round.most / round.count;
  // A site that has been shown to be fragile gets less benefit of the doubt.
  const doubt = Math.sqrt(noise.variance * (1 / base.count + 1 / round.count));
  const rise = least - base.latency - (state.isFragile ? doubt / 2 : doubt);
  const isDue = --state.roundsToTrial <= 0 && state.peak > 1 && most - least < RAISED / 2;
  const isRaised = least > QUICK && rise > (state.isFragile ? FRAGILE_RAISED : RAISED);
  const isConfirmed = isRaised && state.isSuspect;
  state.isSuspect = isRaised && !isConfirmed;
  if (isConfirmed || (isDue && least > QUICK && !isRaised)) return beginTrial(state, least);
  if (isRaised) {
    // On a site known to queue, the latency tells how many requests are waiting.
    const fitting = Math.round(state.window * Math.max(0.5, Math.exp(-rise)));
    if (state.isFragile) state.window = fitting;
    state.restingRounds = RESTING_ROUNDS;
    return;
  }

  if (most < base.latency - 2 * doubt) {
    base.count = Math.min(base.count, round.count) + round.count;
    base.latency += ((most - base.latency) * round.count) / base.count;
  }
  if (!state.isFragile) return;
  if (state.restingRounds > 0) {
    state.restingRounds--;
    return;
  }
  if (state.gapMs > 0) state.gapMs = state.gapMs > latencyOf(most) ? state.gapMs * 0.8 : 0;
  else if (state.peak >= state.window) state.window = Math.min(Math.ceil(state.window * 1.25), cap);
  if (state.window < cap || state.gapMs > 0) return;
  state.isFragile = false;
  if (state.announcedWindow < cap / 2) {
    state.announcedWindow = 0;
    return { message: "the site keeps up again: back to full pace" };
  }
}

function beginTrial(state: State, latency: number): void {
  const { window, gapMs, peak } = state;
  state.trial = { window, gapMs, latency };
  state.roundsToTrial = TRIAL_ROUNDS;
  state.window = Math.max(1, Math.floor(Math.min(window, peak) / 2));
  if (Math.min(window, peak) === 1) state.gapMs = 2 * Math.max(gapMs, latencyOf(latency));
}

function judgeTrial(state: State, cap: number): Notice | void {
  const { round } = state;
  const before = state.trial!;
  const latency = round.most / round.count;
  state.trial = null;
  if (before.latency - latency < RAISED) {
    state.window = before.window;
    state.gapMs = before.gapMs;
    // As far as the two rounds agree, both tell of the base.
    const doubt = 2 * Math.sqrt(state.noise.variance / round.count);
    const shift = Math.min(before.latency - latency, doubt);
    state.base = { latency: latency + Math.max(shift, -doubt) / 2, count: round.count };
    return state.isFragile ? noticeOfEasing(state, cap) : undefined;
  }
  state.isFragile = true;

  if (latency < state.base.latency) state.base = { latency, count: round.count };
  const least = round.least / round.count;
  if (state.window > 1 && least > QUICK) return beginTrial(state, least);
  return noticeOfEasing(state, cap);
}

function noticeOfEasing(state: State, cap: number): Notice | void {
  const baseMs = latencyOf(state.base.latency);
  const window = state.gapMs > 0 ? Math.min(1, baseMs / state.gapMs) : state.window;
  // The window swings between what the site can take and twice that, which is no news.
  const isSwing = window > state.announcedWindow / 3 && window < state.announcedWindow * 3;
  if (window >= cap || isSwing) return;
  state.announcedWindow = window;
  const pace = state.gapMs > 0 ? describePace(state.gapMs) : `${window} at a time`;
  const unloaded = describeDuration(baseMs);
  return { message: `latency (${unloaded} at best) grows with our load: keeping to ${pace}` };
}
