import type { Answer, Load } from "@crawl/core";
import type { BudgetReading } from "../headers/budgets.js";
import { believableWaitMs, clockSkewMs, retryAfterMs } from "../headers/times.js";
import { blindPauseMs, isRefusal } from "../refusal.js";
import { afterGap, marginMs, NEVER, type Spaced } from "../spacing.js";

/** Resets are given in whole seconds, rounded one way or the other. */
const ROUNDING_MS = 1000;
/** The last part of a budget is spent slowly, which shows in time whether others draw on it too. */
const TAIL_SHARE = 0.1;
/** Keeps a crawl that needs only part of that tail from waiting out a long window. */
const LONGEST_TAIL_GAP_MS = 500;
/** In a longer window, the second that rounding can waste is not worth saving. */
const SHORT_WINDOW_MS = 15_000;

/** What is known of one published allowance of requests. */
export class Budget {
  key = "";
  /** As last stated: the requests in flight have yet to be taken off it. */
  remaining = 0;
  /** The most that it has been known to hold. */
  limit = 0;
  /** The least step between readings, or 0: some sites charge several units a request. */
  cost = 0;
  resetAtMs = NEVER;
  /** The time from `earlyResetAt`. Saved states hold it under this name. */
  hunchAtMs = NEVER;
  /** The longest time to a reset that it has given, or 0. */
  windowMs = 0;
  heardAtMs = NEVER;
  /** The last reset, if it was given as a length of time. */
  countdownMs = 0;
  /** Its countdown is in milliseconds, not the usual seconds. */
  countsMs = false;
  /** A refusal has shown that its resets come later than it says. */
  isLate = false;
  /** Refusals in a row, not counting those that were already in flight. */
  refusals = 0;
  /** Answers since its reset that did not mention it. */
  silences = 0;
}

export function nextSendWithin(budget: Budget, last: Spaced, load: Load): number {
  const spare = Math.floor(budget.remaining / (budget.cost || 1)) - load.inFlight;
  // A reset need not refill the whole budget, so one request goes first to read the new figure.
  if (spare <= 0) return load.inFlight > 0 ? Infinity : budget.resetAtMs;
  const earlyResetMs = budget.hunchAtMs > last.sentAtMs ? budget.hunchAtMs : undefined;
  // The last request is within the budget either way, so it can test for an early reset.
  if (spare === 1 && earlyResetMs) return earlyResetMs;
  if (spare > budget.limit * TAIL_SHARE) return NEVER;
  const evenGapMs = ((earlyResetMs ?? budget.resetAtMs) - last.sentAtMs) / (spare + 1);
  return afterGap(last, Math.min(evenGapMs, LONGEST_TAIL_GAP_MS), load);
}

export function takeReading(budget: Budget, reading: BudgetReading, answer: Answer): void {
  const { remaining } = reading;
  const { nowMs, sentAtMs } = answer;
  // It was sent after the last reading came, so it cannot be the older of the two.
  const isFresh = sentAtMs >= budget.heardAtMs;
  const hasFallen = remaining < budget.remaining;
  const isRefused = remaining === 0 && isRefusal(answer.status, answer.headers);
  if (!isFresh && !isRefused && endedOnTheWay(budget, reading, answer)) return;
  if (hasFallen) budget.countsMs ||= countsDownInMs(budget, reading, answer);
  // Overtaken answers count too, or one fall that spans many requests would pass for their cost.
  const step = hasFallen || !isFresh ? Math.abs(budget.remaining - remaining) : 0;
  if (step > 0) budget.cost = Math.min(budget.cost || Infinity, step);
  if (isRefused && isFresh && budget.remaining === 0 && budget.windowMs > 0) {
    budget.isLate = true;
    budget.countsMs = false;
  }
  if (!isRefused && isFresh) budget.refusals = 0;

  const statedMs = statedWaitMs(budget, reading, answer);
  const slackMs = budget.isLate ? ROUNDING_MS : 0;
  const waitMs =
    (isRefused ? retryAfterMs(answer) : undefined) ??
    (statedMs ? statedMs + marginMs(statedMs) + slackMs : blindPauseMs(budget.refusals));
  if (isRefused && isFresh) budget.refusals++;

  // Every reading of one window is an upper bound on its end, so the earliest is the best.
  const resetAtMs = nowMs + waitMs;
  const vaguenessMs = reading.reset ? ROUNDING_MS : (reading.windowMs ?? 0);
  const isSameWindow = budget.resetAtMs > nowMs && resetAtMs < budget.resetAtMs + vaguenessMs;
  if (hasFallen && isSameWindow && !isRefused) {
    budget.resetAtMs = Math.min(budget.resetAtMs, resetAtMs);
  } else {
    budget.resetAtMs = isFresh ? resetAtMs : Math.max(budget.resetAtMs, resetAtMs);
  }

  if (isFresh && !hasFallen) budget.hunchAtMs = earlyResetAt(reading, statedMs, answer);

  // An answer that was overtaken must not raise what remains.
  if (isFresh || hasFallen) {
    budget.remaining = remaining;
    budget.heardAtMs = nowMs;
    budget.countdownMs = reading.reset && "inMs" in reading.reset ? reading.reset.inMs : 0;
  }
  budget.limit = reading.limit ?? Math.max(budget.limit, remaining + 1);
  budget.windowMs = reading.windowMs ?? Math.max(budget.windowMs, statedMs ?? 0);
  budget.silences = 0;
}

/** The time until the reset, if the reading gives one that is still ahead. */
function statedWaitMs(budget: Budget, reading: BudgetReading, answer: Answer): number | undefined {
  const { reset, windowMs = Infinity } = reading;
  let waitMs = reading.windowMs ?? 0;
  if (reset && "inMs" in reset) waitMs = budget.countsMs ? reset.inMs / 1000 : reset.inMs;
  else if (reset) waitMs = reset.atMs - clockSkewMs(answer) - answer.nowMs;
  return waitMs > 0 ? believableWaitMs(Math.min(waitMs, windowMs)) : undefined;
}

/** An answer from the last window, overtaken by one from the present window. */
function endedOnTheWay(budget: Budget, { reset }: BudgetReading, answer: Answer): boolean {
  if (!reset || !("atMs" in reset) || budget.resetAtMs < answer.nowMs + ROUNDING_MS / 2)
    return false;
  const endMs = reset.atMs - clockSkewMs(answer);
  return endMs > answer.sentAtMs && endMs <= answer.nowMs;
}

/**
 * Many windows open with their first request and last whole seconds, while their end is given as a
 * time that is rounded up. Waiting for that time would waste most of a second in each.
 */
function earlyResetAt(reading: BudgetReading, statedMs = 0, { nowMs, latencyMs }: Answer): number {
  const { reset, limit, remaining } = reading;
  const isRounded = reset !== undefined && "atMs" in reset && reset.atMs % ROUNDING_MS === 0;
  const isFirst = limit === undefined || remaining === limit - 1;
  const windowMs = Math.floor((statedMs + latencyMs) / ROUNDING_MS) * ROUNDING_MS;
  if (!isRounded || !isFirst || windowMs === 0 || windowMs > SHORT_WINDOW_MS) return NEVER;
  const waitMs = windowMs + marginMs(windowMs);
  return waitMs < statedMs ? nowMs + waitMs : NEVER;
}

/** Size cannot tell milliseconds from seconds, but they run down a thousand times as fast. */
function countsDownInMs(budget: Budget, { reset }: BudgetReading, answer: Answer): boolean {
  if (!reset || !("inMs" in reset)) return false;
  const fallMs = (budget.countdownMs - reset.inMs) / 1000;
  const elapsedMs = answer.nowMs - budget.heardAtMs;
  const isInMs = fallMs >= 5 && fallMs > elapsedMs / 2 && fallMs < elapsedMs * 2;
  if (isInMs) budget.windowMs = budget.countdownMs / 1000;
  return isInMs;
}
