import { retryAfterMs } from "../headers/times.js";
import type { Limit } from "../limit.js";
import { asksToSlowDown, isServed } from "../refusal.js";
import { NEVER } from "../spacing.js";
import { describeDuration } from "../wording.js";

/** Nothing goes to a domain until the time that it named. */
export const retryAfter: Limit<{ untilMs: number }> = {
  name: "Retry-After",
  initialState: () => ({ untilMs: NEVER }),
  nextSendAt: (state) => state.untilMs,
  onAnswer(state, answer) {
    const { status = 0, nowMs } = answer;
    const waitMs = retryAfterMs(answer);
    if (waitMs === undefined) return;
    // Some sites put the header on every response, pages included.
    const isRedirect = status >= 300 && status < 400 && status !== 304;
    if (isServed(answer) && !isRedirect) return;
    const wasWaiting = state.untilMs > nowMs;
    const untilMs = (state.untilMs = Math.max(state.untilMs, nowMs + waitMs));
    if (wasWaiting || !asksToSlowDown(answer)) return;
    const message = `status ${status} with Retry-After: waiting ${describeDuration(waitMs)}`;
    return { message, untilMs };
  },
  isPause: () => true,
  forgettableAt: (state) => state.untilMs,
};
