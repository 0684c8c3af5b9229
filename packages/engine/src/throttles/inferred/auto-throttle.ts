import type { Answer } from "@crawl/core";
import type { AutoThrottleSettings } from "@crawl/core/internal";
import { FORGET_AFTER_MS, type Limit, type Notice } from "../limit.js";
import { isServed } from "../refusal.js";
import { afterGap, NEVER, stampSend } from "../spacing.js";
import { describeDuration, describePace } from "../wording.js";
import { addLatency, isRobotsFile, latencyOf, logOf, Latencies } from "./latency.js";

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
  /** A dip lowers the load for one round. Meanwhile, this is the load to go back to. */
  dip: { window: number; gapMs: number } | null = null;
  /** The last round, and the latency of the one before it. */
  last = { latency: 0, count: 1, earlier: 0 };
  /** The rounds since the last dip, how many of them were slow, and how many start a trial. */
  rounds = { all: 0, slow: 0, patience: 2 };
  /** A trial dips and returns in turn, for as long as there is evidence that latency follows. */
  evidence = 0;
  /** A trial has shown that our load slows the site. */
  isFragile = false;
  announcedWindow = 0;
}

/** A rise that calls for a trial: about half a doubling. A fragile site gets less allowance. */
const RAISED = Math.log(1.4);
const FRAGILE_RAISED = Math.log(1.27);
/** A change of latency that follows the load, and one that is as good as none. */
const FOLLOWS = Math.log(1.65);
const SAME = Math.log(1.35);
/** Latencies that differ by no more than a timer does. */
const STEADY = Math.log(1.04);
/** The evidence that ends a trial: five changes of load on a steady site, and more on others. */
const PROOF = 8;
/** A host that answers within 20 ms is not overloaded, whatever its base. */
const QUICK = logOf(20);
/** Enough for the first base, which an idle site gives, and for a round of a trial. */
const FEW_ANSWERS = 4;
/** A round's length. Between these, it is enough answers to know their mean to about 10%. */
const FEWEST_ANSWERS = 8;
const MOST_ANSWERS = 100;
/** The base never rests on more earlier answers than this, so that it can move. */
const BASE_ANSWERS = 25;
/** The base may have been measured on a slow page, so now and then there is a dip without cause. */
const DIP_ROUNDS = 50;
/** After overloading a fragile site, it waits this long before it tries for more. */
const RESTING_ROUNDS = 4;
/** A first request that hangs holds the others back for no longer than this. */
const FIRST_ANSWER_MS = 1000;

/**
 * Finds how many requests a site can work on at once. A rise in latency proves nothing by itself,
 * for the pages may have changed or others may be loading the site. So it switches between the
 * full load and a quarter of it, and slows the site only if latency follows again and again.
 */
export function autoThrottle(options: AutoThrottleSettings, cap: number): Limit<State> {
  return {
    name: "autoThrottle",
    initialState: () => Object.assign(new State(), { gapMs: options.startDelayMs ?? 0 }),
    entryDefaults: { dip: { window: 1, gapMs: 0 } },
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
      if (served && !state.isFragile && state.evidence <= 0) openUp(state, answer, cap);
      // Errors and redirects come quickly however busy a site is.
      const showsLoad = served ? answer.status! < 300 : answer.failure === "timeout";
      if (isStale || !showsLoad) return;
      measure(state, answer);
      if (!isRoundOver(state)) return;
      const { window, gapMs, round, last } = state;
      const notice = judgeRound(state, cap);
      state.gapMs = Math.min(state.gapMs, options.maxDelayMs);
      if (state.window !== window) state.stale = Math.max(answer.load.inFlight, state.window - 1);
      else if (state.gapMs !== gapMs) state.stale = FEW_ANSWERS;
      // Our own lag is never taken for an effect of load.
      const latency = state.dip ? round.least : round.most;
      state.last = { latency, count: round.count, earlier: last.latency };
      state.round = new Latencies();
      state.peak = 0;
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
  if (base.count < FEW_ANSWERS) base.latency += (latency - base.latency) / ++base.count;
  // A short queue makes every other request wait, so a fragile site shows its own noise only within a dip.
  if (!state.isFragile || (state.dip && state.round.count > 1)) {
    // Differences between neighbours leave out the drift that our own load causes.
    if (noise.count > 0)
      noise.variance += ((latency - noise.last) ** 2 / 2 - noise.variance) / noise.count;
    noise.count = Math.min(noise.count + 1, 32);
  }
  // A dip's answers that agree so well show that what the trial added to the noise was our own doing.
  const spread = Math.abs(latency - noise.last) + Math.abs(latency - state.round.most);
  if (state.isFragile && state.dip && state.round.count > 2 && spread < STEADY) noise.variance /= 2;
  noise.last = latency;
}

/** The noisier the site, the more answers it takes. In a trial, a plain outcome is enough. */
function isRoundOver(state: State): boolean {
  const { round, noise, window, last } = state;
  if (round.count >= MOST_ANSWERS) return true;
  if (state.evidence <= 0)
    return round.count >= Math.max(FEWEST_ANSWERS, window, noise.variance * (state.dip ? 50 : 100));
  const effect = effectOfLoad(state);
  return round.count >= FEW_ANSWERS && (effect < FOLLOWS || effect > 2 * errorOf(state, last));
}

/** The standard error of the difference between this round's latency and another. */
function errorOf({ noise, round }: State, other: { count: number }): number {
  return Math.sqrt(noise.variance * (1 / other.count + 1 / round.count));
}

/** Of this round and the last, how much slower the one with more load was. */
function effectOfLoad({ dip, last, round }: State): number {
  return dip ? last.latency - round.most : round.least - last.latency;
}

function judgeRound(state: State, cap: number): Notice | void {
  if (state.evidence > 0) return judgeTrial(state, cap);
  if (state.dip) return judgeDip(state, cap);
  if (state.round.most < state.base.latency - 3 * errorOf(state, state.base)) learnBase(state);
  return state.isFragile ? steerFragile(state, cap) : watchHealthy(state);
}

function watchHealthy(state: State): void {
  const { base, rounds } = state;
  const { least, most } = state.round;
  if (least <= QUICK) return;
  if (least - base.latency - 3 * errorOf(state, base) > RAISED) rounds.slow++;
  const isDue = ++rounds.all >= DIP_ROUNDS && state.peak > 1 && most - least < RAISED / 2;
  if (rounds.slow < rounds.patience && !isDue) return;
  // Each false alarm makes the next wait longer.
  rounds.patience = isDue ? Math.max(2, rounds.patience / 2) : rounds.patience * 2;
  state.evidence = 1;
  state.last.latency = base.latency;
  beginDip(state, 4);
}

function beginDip(state: State, depth: number): void {
  const { window, gapMs, round } = state;
  const inFlight = Math.min(window, state.peak);
  state.dip = { window, gapMs };
  state.rounds.all = state.rounds.slow = 0;
  state.window = Math.max(1, Math.floor(inFlight / depth));
  if (inFlight === 1) state.gapMs = depth * Math.max(gapMs, latencyOf(round.least));
}

function judgeTrial(state: State, cap: number): Notice | void {
  const { base, dip, last } = state;
  const latency = state.round.most;
  // A change of section can pass for an effect, but seldom repeats the latency at each load.
  if (effectOfLoad(state) < FOLLOWS) state.evidence -= 2;
  else state.evidence += Math.abs(latency - last.earlier) < SAME ? 2 : 1;
  if (dip && state.evidence >= PROOF) {
    state.isFragile = true;
    state.evidence = base.count = 0;
    return judgeDip(state, cap);
  }
  if (dip) Object.assign(state, dip, { dip: null });
  else if (state.evidence > 0) beginDip(state, 4);
  if (state.evidence > 0) return;
  // The pages are slower, so the base moves to them as far as noise cannot explain it.
  base.latency = Math.max(base.latency, Math.min(latency, last.latency) - 2 * errorOf(state, last));
}

/** A fragile site gains load until it queues. A dip then measures its base afresh. */
function steerFragile(state: State, cap: number): Notice | void {
  const { base, rounds } = state;
  const { least } = state.round;
  const doubt = (state.window === 1 ? 3 : 0.5) * errorOf(state, base);
  const isRaised = least - base.latency - doubt > FRAGILE_RAISED;
  if (least > QUICK && (isRaised || rounds.all >= DIP_ROUNDS)) return beginDip(state, 2);
  if (++rounds.all < RESTING_ROUNDS) return;
  if (state.gapMs > 0) state.gapMs = state.gapMs > latencyOf(least) ? state.gapMs * 0.8 : 0;
  else if (state.peak >= state.window) state.window = Math.min(Math.ceil(state.window * 1.25), cap);
  if (state.window < cap || state.gapMs > 0) return;
  state.isFragile = false;
  rounds.patience = 2;
  if (state.announcedWindow === 0) return;
  state.announcedWindow = 0;
  return { message: "the site keeps up again: back to full pace" };
}

function judgeDip(state: State, cap: number): Notice | void {
  const before = state.dip!;
  const fall = effectOfLoad(state);
  const isNew = learnBase(state);
  if (isNew && fall > FOLLOWS && state.window > 1 && state.round.most > QUICK)
    return beginDip(state, 2);
  state.dip = null;
  if (fall < RAISED) state.gapMs = before.gapMs;
  // If the dip helped, the last step up was one too many. If not, there is no need to rest.
  const hasHelped = fall > RAISED * 0.6;
  state.window = hasHelped ? Math.max(1, Math.floor(before.window * 0.8)) : before.window;
  if (!hasHelped) state.rounds.all = RESTING_ROUNDS;
  return noticeOfEasing(state, cap);
}

/** Adds the round to the base, or puts it in its place if they disagree. Tells whether they did. */
function learnBase(state: State): boolean {
  const { base, round } = state;
  const change = round.most - base.latency;
  const isNew = base.count === 0 || Math.abs(change) > 4 * errorOf(state, base);
  base.count = (isNew ? 0 : Math.min(base.count, BASE_ANSWERS)) + round.count;
  base.latency += (change * round.count) / base.count;
  return isNew;
}

function noticeOfEasing(state: State, cap: number): Notice | void {
  const baseMs = latencyOf(state.base.latency);
  const window = state.gapMs > 0 ? Math.min(1, baseMs / state.gapMs) : state.window;
  // The window swings around what the site can take, which is not worth logging.
  if (window >= (state.announcedWindow / 3 || cap)) return;
  state.announcedWindow = window;
  const pace = state.gapMs > 0 ? describePace(state.gapMs) : `${window} at a time`;
  const unloaded = describeDuration(baseMs);
  return { message: `latency (${unloaded} at best) grows with our load: keeping to ${pace}` };
}
