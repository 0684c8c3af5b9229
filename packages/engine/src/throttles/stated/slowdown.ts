import type { Answer } from "@crawl/core";
import type { Settings } from "@crawl/core/internal";
import { retryAfterMs } from "../headers/times.js";
import { isRobotsFile } from "../inferred/latency.js";
import type { Limit, Notice } from "../limit.js";
import {
  acceptedGapMs,
  sustainedGapMs,
  meterSend,
  SendMeter,
  restartMeter,
} from "../send-meter.js";
import { asksToSlowDown, blindPauseMs, isServed } from "../refusal.js";
import { afterGap, NEVER } from "../spacing.js";
import { describeDuration, describePace } from "../wording.js";
import {
  isAlwaysRefused,
  isSiteWide,
  noteRefusal,
  noteServed,
  type RefusedUrl,
} from "./refused-urls.js";

type Options = Settings["slowdown"];

class State {
  meter = new SendMeter();
  /** The gap that was set, or 0. It holds until `heldUntilMs`, and then shrinks. */
  gapMs = 0;
  heldUntilMs = NEVER;
  isClimbing = false;
  /** Whatever was sent before this time belongs to the last burst of refusals. */
  pausedUntilMs = NEVER;
  /** The end of the first pause in a series. What is sent from then on and served ends the series. */
  resumedAtMs = NEVER;
  /** The bursts of refusals since a request was last served. */
  bursts = 0;
  served = 0;
  /** When the rate was last cut, and `served` at that time. */
  cut = { atMs: NEVER, served: 0 };
  /** The best pace that the site has kept up from one cut to the next, pauses included, or 0. */
  provenGapMs = 0;
  /** How many requests are served from one cut to the next, on average. */
  servedPerCut = 0;
  refused: RefusedUrl[] = [];
  /** The gap when a refused URL was last served after all, which shows that pace was the cause. */
  warrantedGapMs = 0;
  /** Until this time, refusals are put down to their URLs, and cut no rate. */
  blamesUrlsUntilMs = NEVER;
}

/** The pace taken to have been accepted if the first request after a lull is refused. */
const UNKNOWN_GAP_MS = 100;
/** As slow as the longest pause that `blindPauseMs` gives. */
const LONGEST_GAP_MS = 60_000;
/** How long refusals cut no rate, once a URL has proved to be refused at any rate. */
const URL_FAULT_MS = 60_000;
/** The climb back doubles the rate in each half of `duration`, and ends at 64 times the cut rate. */
const DOUBLINGS = 6;

/** After a 429: a pause, a lower rate for a while, and a gradual climb back. */
export function slowdown(options: Options): Limit<State> {
  return {
    name: "slowdown",
    initialState: () => new State(),
    entryDefaults: { refused: { id: 0, served: 0, refusals: 0, repeats: 0 } },
    nextSendAt(state, _nowMs, load) {
      const gapMs = gapAt(state, state.meter.sentAtMs, options);
      return Math.max(state.pausedUntilMs, afterGap(state.meter, gapMs, load));
    },
    onSend: (state, nowMs) => meterSend(state.meter, nowMs),
    onAnswer(state, answer) {
      if (asksToSlowDown(answer)) return onRefused(state, answer, options);
      if (!isServed(answer)) return;
      if (noteServed(state.refused, answer.url)) {
        state.warrantedGapMs = state.gapMs;
        state.blamesUrlsUntilMs = NEVER;
      }
      if (answer.sentAtMs < state.resumedAtMs) return;
      state.served++;
      state.bursts = 0;
      return noticeOfClimb(state, answer.nowMs, options);
    },
    delayMs: (state, nowMs) => gapAt(state, nowMs, options),
    isPause: (state) => state.bursts > 0,
    forgettableAt: (state) => Math.max(state.pausedUntilMs, climbEndsAt(state, options)),
  };
}

function gapAt(state: State, nowMs: number, options: Options): number {
  if (nowMs >= climbEndsAt(state, options)) return 0;
  if (nowMs <= state.heldUntilMs) return state.gapMs;
  return state.gapMs / 2 ** ((nowMs - state.heldUntilMs) / (options.durationMs / 2));
}

function climbEndsAt({ gapMs, heldUntilMs }: State, { durationMs }: Options): number {
  return gapMs > 0 ? heldUntilMs + (DOUBLINGS * durationMs) / 2 : NEVER;
}

function noticeOfClimb(state: State, nowMs: number, options: Options): Notice | void {
  if (state.gapMs === 0 || nowMs <= state.heldUntilMs) return;
  if (nowMs >= climbEndsAt(state, options)) {
    state.gapMs = state.warrantedGapMs = 0;
    return { message: "no refusal for a long time: the slowdown is over" };
  }
  if (state.isClimbing) return;
  state.isClimbing = true;
  return { message: `no refusal for ${describeDuration(options.durationMs)}: speeding up again` };
}

function onRefused(state: State, answer: Answer, options: Options): Notice | void {
  const { nowMs, status } = answer;
  const url = noteRefusal(state.refused, answer.url, state.served);
  if (isSiteWide(state.refused, state.served)) state.blamesUrlsUntilMs = NEVER;
  if (answer.sentAtMs < state.pausedUntilMs) return;
  if (isAlwaysRefused(url)) return undoCutsForUrls(state, nowMs);
  // URLs that keep being refused share one series of pauses, rather than each having its own.
  if (url.repeats > 0 && url.refusals <= state.bursts + 1) return;

  const askedMs = retryAfterMs(answer);
  const pauseMs = askedMs ?? blindPauseMs(state.bursts);
  state.pausedUntilMs = nowMs + pauseMs;
  if (state.bursts === 0) state.resumedAtMs = state.pausedUntilMs;
  const steps = askedMs === undefined ? [`pausing for ${describeDuration(pauseMs)}`] : [];
  // Until something has been served at the new rate, a refusal says nothing about that rate.
  const callsForCut = state.bursts++ === 0 && isAboutRate(state, answer);
  if (callsForCut && cutRate(state, nowMs, options)) {
    steps.push(
      `slowing to ${describePace(state.gapMs)} for ${describeDuration(options.durationMs)}`,
    );
  }
  if (state.bursts > 1) state.heldUntilMs = state.pausedUntilMs + options.durationMs;
  if (state.bursts > 2) state.provenGapMs = 0;
  restartMeter(state.meter);
  if (steps.length === 0) return;
  const message = `status ${status}: ${steps.join(", then ")}`;
  return askedMs === undefined ? { message, untilMs: state.pausedUntilMs } : { message };
}

/** A refusal of robots.txt before any page shows no rate to cut. */
function isAboutRate(state: State, answer: Answer): boolean {
  if (state.served === 0 && isRobotsFile(answer)) return false;
  return answer.nowMs >= state.blamesUrlsUntilMs;
}

/** Tells whether there was a cut to make. */
function cutRate(state: State, nowMs: number, options: Options): boolean {
  const { factor, durationMs } = options;
  if (factor === 1 || durationMs === 0) return false;
  const formerMs = gapAt(state, nowMs, options);
  const runningMs = Math.max(formerMs, acceptedGapMs(state.meter, nowMs, 1) ?? UNKNOWN_GAP_MS);
  const served = state.served - state.cut.served;
  const pauseMs = Math.min(state.pausedUntilMs - nowMs, LONGEST_GAP_MS);
  const acceptedMs = Math.max(runningMs, sustainedGapMs(runningMs, served, pauseMs) / 2);
  const gapMs = Math.min(acceptedMs / factor, slowestUsefulGapMs(state, nowMs, served) / factor);
  state.cut = { atMs: nowMs, served: state.served };
  if (Math.min(gapMs, LONGEST_GAP_MS) <= formerMs && nowMs <= state.heldUntilMs) return false;
  state.gapMs = Math.min(gapMs, LONGEST_GAP_MS);
  state.heldUntilMs = state.pausedUntilMs + durationMs;
  state.isClimbing = false;
  return true;
}

/** Rare refusals that go on far below a rate that the site has kept up are not about the rate. */
function slowestUsefulGapMs(state: State, nowMs: number, served: number): number {
  if (state.gapMs === 0 || nowMs > state.heldUntilMs) {
    state.provenGapMs = 0;
    state.servedPerCut = 0;
    return Infinity;
  }
  const gapMs = (nowMs - state.cut.atMs) / Math.max(1, served);
  state.provenGapMs = Math.min(state.provenGapMs || Infinity, gapMs);
  state.servedPerCut += (served - state.servedPerCut) / 4;
  return state.servedPerCut >= 5 ? state.provenGapMs * 2 : Infinity;
}

function undoCutsForUrls(state: State, nowMs: number): Notice | void {
  state.blamesUrlsUntilMs = nowMs + URL_FAULT_MS;
  if (state.warrantedGapMs >= state.gapMs) return;
  state.gapMs = state.warrantedGapMs;
  return { message: "some URLs are refused at any rate: taking back the slowdown they caused" };
}
