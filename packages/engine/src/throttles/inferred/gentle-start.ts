import { readBudgets } from "../headers/budgets.js";
import type { Limit } from "../limit.js";
import { isServed, wasRefused } from "../refusal.js";
import { afterGap, NEVER, type Spaced, stampSend } from "../spacing.js";

const FIRST_GAP_MS = 100;
const GROWTH = 1.03;
/** For this many pages, a limiter that closes can refuse only this many requests together. */
const OPENING = { pages: 300, inFlight: 4 };
/** After them, each of this many pages allows one more in flight. */
const PAGES_PER_SLOT = 4;

/** Meets a site whose limit nobody has declared slowly enough to find it with few refusals. */
export const gentleStart: Limit<Spaced & { served: number }> = {
  name: "autoThrottle",
  id: "gentleStart",
  initialState: () => ({ sentAtMs: NEVER, served: 0 }),
  nextSendAt(state, _nowMs, load) {
    // One at a time costs one refusal at most, so a quick site or a chain of pages never waits.
    if (load.inFlight === 0) return NEVER;
    const pastOpening = state.served - OPENING.pages;
    if (load.inFlight >= OPENING.inFlight + Math.max(0, pastOpening / PAGES_PER_SLOT))
      return Infinity;
    const gapMs = FIRST_GAP_MS / GROWTH ** state.served;
    return gapMs < 1 ? NEVER : afterGap(state, gapMs, load);
  },
  onSend: stampSend,
  onAnswer(state, answer) {
    // A published budget is as good as a declared one.
    if (state.served < OPENING.pages && readBudgets(answer.headers).length > 0)
      state.served = 10 * OPENING.pages;
    else if (isServed(answer)) state.served++;
    // A site that refuses even a lone request may close again after as many pages.
    else if (wasRefused(answer) && answer.load.inFlight === 0 && state.served < OPENING.pages)
      state.served = Math.min(state.served, 50);
  },
};
