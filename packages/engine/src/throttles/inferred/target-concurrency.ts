import type { AutoThrottleSettings } from "@crawl/core/internal";
import { FORGET_AFTER_MS, type Limit } from "../limit.js";
import { afterGap, NEVER, type Spaced, stampSend } from "../spacing.js";
import { describeDuration, describePace } from "../wording.js";
import { isRobotsFile } from "./latency.js";

interface State extends Spaced {
  delayMs: number;
  hasHeard: boolean;
  /** The delay jumps with every slow page, so the log follows its average. */
  averageMs: number;
  announcedMs: number;
}

/** Scrapy's AutoThrottle: a delay of latency / `target`, which rises at once and falls by halves. */
export function targetConcurrency(
  target: number,
  { startDelayMs = 0, maxDelayMs }: AutoThrottleSettings,
  leastDelayMs: number,
): Limit<State> {
  return {
    name: "autoThrottle",
    id: "targetConcurrency",
    initialState: () => ({
      sentAtMs: NEVER,
      delayMs: startDelayMs,
      hasHeard: false,
      averageMs: 0,
      announcedMs: 0,
    }),
    nextSendAt: (state, _nowMs, load) =>
      state.hasHeard || load.inFlight === 0 ? afterGap(state, state.delayMs, load) : Infinity,
    onSend: stampSend,
    onAnswer(state, answer) {
      if (answer.status === undefined || isRobotsFile(answer)) return;
      const latencyMs = Math.max(0, answer.latencyMs - answer.ownLagMs);
      const targetMs = latencyMs / target;
      const nextMs = Math.max(targetMs, (state.delayMs + targetMs) / 2, leastDelayMs);
      // An error page comes quickly, and must not speed things up.
      if (answer.status === 200 || nextMs > state.delayMs) {
        state.delayMs = Math.min(nextMs, maxDelayMs);
      }
      state.averageMs += (state.delayMs - state.averageMs) / (state.hasHeard ? 20 : 1);
      state.hasHeard = true;
      const isBinding = state.averageMs > Math.max(leastDelayMs, 1);
      const hasDoubledOrHalved = Math.abs(Math.log2(state.averageMs / state.announcedMs)) >= 1;
      if (!isBinding || !hasDoubledOrHalved) return;
      state.announcedMs = state.averageMs;
      const pace = describePace(state.averageMs);
      return { message: `latency is ${describeDuration(latencyMs)}: keeping to about ${pace}` };
    },
    delayMs: (state) => state.delayMs,
    forgettableAt: (state) => state.sentAtMs + Math.min(FORGET_AFTER_MS, 10 * state.delayMs),
  };
}
