import { readBudgets } from "../headers/budgets.js";
import { FORGET_AFTER_MS, type Limit } from "../limit.js";
import { isServed, wasRefused } from "../refusal.js";
import { afterGap, NEVER, type Spaced, stampSend } from "../spacing.js";

const FIRST_GAP_MS = 100;
const GROWTH = 1.03;
/** For this many pages, a limiter that closes can refuse only this many requests together. */
const OPENING = { pages: 300, inFlight: 4 };
/** After them, each of this many pages allows one more in flight. */
const PAGES_PER_SLOT = 4;

interface State extends Spaced {
  served: number;
  /** The site has refused a request since the start began. */
  hasRefused: boolean;
}

/** Meets a site whose limit nobody has declared slowly enough to find it with few refusals. */
export const gentleStart: Limit<State> = {
  name: "autoThrottle",
  id: "gentleStart",
  initialState: () => ({ sentAtMs: NEVER, served: 0, hasRefused: false }),
  nextSendAt(state, nowMs, load) {
    // One at a time costs one refusal at most, so a quick site or a chain of pages never waits.
    if (load.inFlight === 0) return NEVER;
    const served = beginsAgain(state, nowMs) ? 0 : state.served;
    const pastOpening = served - OPENING.pages;
    if (load.inFlight >= OPENING.inFlight + Math.max(0, pastOpening / PAGES_PER_SLOT))
      return Infinity;
    const gapMs = FIRST_GAP_MS / GROWTH ** served;
    return gapMs < 1 ? NEVER : afterGap(state, gapMs, load);
  },
  onSend(state, nowMs) {
    if (beginsAgain(state, nowMs)) Object.assign(state, { served: 0, hasRefused: false });
    stampSend(state, nowMs);
  },
  onAnswer(state, answer) {
    // A published budget is as good as a declared one.
    if (state.served < OPENING.pages && readBudgets(answer.headers).length > 0)
      state.served = 10 * OPENING.pages;
    else if (isServed(answer)) state.served++;
    else if (wasRefused(answer)) {
      state.hasRefused = true;
      // A site that refuses even a lone request may close again after as many pages.
      if (answer.load.inFlight === 0 && state.served < OPENING.pages)
        state.served = Math.min(state.served, 50);
    }
  },
};

/** A slowdown wears off between the runs of a saved job, but the site's limit is still there. */
function beginsAgain({ hasRefused, sentAtMs }: State, nowMs: number): boolean {
  return hasRefused && nowMs > sentAtMs + FORGET_AFTER_MS;
}
