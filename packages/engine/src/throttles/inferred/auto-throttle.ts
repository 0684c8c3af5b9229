import type { Answer } from "@crawl/core";
import type { AutoThrottleSettings } from "@crawl/core/internal";
import type { Limit, Notice } from "../limit.js";
import { isServed } from "../refusal.js";
import { afterGap, NEVER, stampSend } from "../spacing.js";
import { describeDuration, describePace } from "../wording.js";
import { addLatency, isRobotsFile, latencyOf, logOf, Latencies } from "./latency.js";
import { FORGET_AFTER_MS } from "./pace-memory.js";

/** Latencies are logarithms here, so a difference between two is a ratio. */
class State {
  /** The load: the most requests in flight, and once that is down to one, a gap between them. */
  window = 1;
  gapMs = 0;
  sentAtMs = NEVER;
  /** The site's latency when we do not load it, and how many answers that rests on. */
  base = { latency: 0, count: 0 };
  /** The variance of latency from page to page, and the last one seen. */
  noise = { variance: 0, last: 0, count: 0 };
  /** The answers at the present load, and the most that were in flight. */
  round = new Latencies();
  peak = 0;
  /** Answers still to come that were sent at another load. */
  stale = 0;
  /** A trial halves the load for one round. Meanwhile, this is the load and latency before it. */
  trial: { window: number; gapMs: number; latency: number } | null = null;
  /** The lone requests that beat their neighbours less those that did not, and the round that came before them. */
  check = { count: 0, isOut: false, failures: 0, latency: 0, peak: 0 };
  roundsToTrial = TRIAL_ROUNDS;
  restingRounds = 0;
  /** The last round was slow. It takes two to start a trial. */
  isSuspect = false;
  /** A trial has shown that our load slows the site. */
  isFragile = false;
  announcedWindow = 0;
}

/** A rise that calls for a trial, and the fall that confirms it: about half a doubling. */
const RAISED = Math.log(1.4);
/** A site known to be fragile gets half that allowance. */
const FRAGILE_RAISED = Math.log(1.2);
/** A host that answers within 20 ms is not overloaded, whatever its base. */
const QUICK = logOf(20);
/** The first answers come from a site that we have hardly loaded, and are the first base. */
const OPENING_ANSWERS = 4;
/** A round's length. Between these, it is enough answers to know their mean to about 10%. */
const FEWEST_ANSWERS = 8;
const MOST_ANSWERS = 100;
/** The base may have been measured on a slow page, so now and then there is a trial without cause. */
const TRIAL_ROUNDS = 50;
/** After overloading a fragile site, it waits this long before it tries for more. */
const RESTING_ROUNDS = 2;
/** So many lone requests must be quicker than their neighbours before a site is slowed at all. */
const CHECKS = 5;
/** A first request that hangs holds the others back for no longer than this. */
const FIRST_ANSWER_MS = 5000;

/**
 * Finds how many requests a site can work on at once. A rise in latency proves nothing by itself,
 * for the pages may have changed or others may be loading the site. So it sends a few requests
 * alone. If they are quicker, it halves the load for a round, and stays there if latency falls too.
 */
export function autoThrottle(options: AutoThrottleSettings, cap: number): Limit<State> {
  return {
    name: "autoThrottle",
    initialState: () => Object.assign(new State(), { gapMs: options.startDelayMs ?? 0 }),
    entryDefaults: { trial: { window: 1, gapMs: 0, latency: 0 } },
    nextSendAt(state, _nowMs, load) {
      const gapMs = Math.min(state.gapMs, options.maxDelayMs);
      if (load.inFlight < state.window || state.window >= cap) return afterGap(state, gapMs, load);
      return state.base.count > 0
        ? Infinity
        : afterGap(state, Math.max(gapMs, FIRST_ANSWER_MS), load);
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
      const showsLoad = served ? answer.status! < 300 : answer.failure === "timeout";
      if (isStale || !showsLoad) return;
      if (state.check.isOut) return judgeLoneRequest(state, answer);
      measure(state, answer);
      if (!isRoundOver(state)) return;
      const notice = state.trial ? judgeTrial(state, cap) : judgeRound(state, cap);
      state.gapMs = Math.min(state.gapMs, options.maxDelayMs);
      state.round = new Latencies();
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

/** The noisier the site, the more answers it takes. A trial with no clear fall ends early. */
function isRoundOver({ round, noise, window, trial, check, peak }: State): boolean {
  if (check.count > 0) return round.count >= Math.max(peak, FEWEST_ANSWERS);
  if (round.count < FEWEST_ANSWERS) return false;
  if (trial && trial.latency - round.most / round.count < RAISED / 2) return true;
  return round.count >= Math.min(Math.max(window, noise.variance * 100), MOST_ANSWERS);
}

function judgeRound(state: State, cap: number): Notice | void {
  const { base, round, noise } = state;
  const least = round.least / round.count;
  const most = round.most / round.count;
  // The standard error of the rise. Less of it is allowed for on a site known to be fragile.
  const error = Math.sqrt(noise.variance * (1 / base.count + 1 / round.count));
  const rise = least - base.latency - (state.isFragile ? error / 2 : 2 * error);
  const isDue = --state.roundsToTrial <= 0 && state.peak > 1 && most - least < RAISED / 2;
  const isRaised = least > QUICK && rise > (state.isFragile ? FRAGILE_RAISED : RAISED);
  const isConfirmed = isRaised && state.isSuspect;
  state.isSuspect = isRaised && !isConfirmed;
  const isWanted = isConfirmed || (isDue && least > QUICK && !isRaised);
  if (isWanted && state.isFragile && state.peak > 1) return beginTrial(state, least);
  const isResting = !state.isFragile && state.restingRounds > 0 && state.restingRounds-- > 0;
  if (state.check.count > 0 || (isWanted && !isResting)) return sendAlone(state, least);
  if (isRaised) {
    if (!state.isFragile) return;
    // On a site known to queue, the latency tells how many requests are waiting.
    const fitting = Math.round(state.window * Math.max(0.5, Math.exp(-rise)));
    state.window = fitting;
    state.restingRounds = RESTING_ROUNDS;
    return;
  }

  if (most < base.latency - 2 * error) {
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

/** If requests go one at a time already, the lone one comes after a rest. */
function sendAlone(state: State, latency: number): void {
  const { window, gapMs, peak } = state;
  state.trial = { window, gapMs, latency };
  if (state.check.count === 0) Object.assign(state.check, { latency, peak });
  state.check.isOut = true;
  state.window = 1;
  if (peak === 1) state.gapMs = 4 * latencyOf(latency);
}

function judgeLoneRequest(state: State, { latencyMs }: Answer): void {
  const { check, base, noise } = state;
  const { window, gapMs, latency } = state.trial ?? { window: 1, gapMs: 0, latency: 0 };
  Object.assign(state, { window, gapMs, trial: null });
  check.isOut = false;
  if (latency - logOf(latencyMs) >= RAISED / 2) {
    if (++check.count < CHECKS) return;
    // The first answers of an idle site are quick at any load, so the trial goes by none of them.
    beginTrial(state, check.latency, check.peak);
    state.stale = state.window;
    return;
  }
  // One slow page does not undo several quick ones.
  if (--check.count > 0) return;
  // The pages are slower, so the base moves to them as far as noise cannot explain it.
  // Each false alarm makes the next wait longer.
  const lone = logOf(latencyMs);
  const doubt = Math.min(2 * Math.sqrt(noise.variance), Math.max(0, lone - base.latency));
  state.base = { latency: lone - doubt, count: FEWEST_ANSWERS };
  state.restingRounds = Math.min(2 ** check.failures++, TRIAL_ROUNDS);
  state.roundsToTrial = TRIAL_ROUNDS;
  check.count = 0;
}

function beginTrial(state: State, latency: number, peak = state.peak): void {
  const { window, gapMs } = state;
  state.check.count = 0;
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
    // Load was not the cause, so the base becomes the mean of both rounds, as far as they agree.
    const error = 2 * Math.sqrt(state.noise.variance / round.count);
    const shift = Math.min(before.latency - latency, error);
    state.base = { latency: latency + Math.max(shift, -error) / 2, count: round.count };
    // Lone requests said otherwise, so they are soon tried again.
    if (!state.isFragile) state.roundsToTrial = RESTING_ROUNDS;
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
  // The window swings between what the site can take and twice that, which is not worth logging.
  const isSwing = window > state.announcedWindow / 3 && window < state.announcedWindow * 3;
  if (window >= cap || isSwing) return;
  state.announcedWindow = window;
  const pace = state.gapMs > 0 ? describePace(state.gapMs) : `${window} at a time`;
  const unloaded = describeDuration(baseMs);
  return { message: `latency (${unloaded} at best) grows with our load: keeping to ${pace}` };
}
