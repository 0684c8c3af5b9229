import type { Answer } from "@crawl/core";
import type { Settings } from "@crawl/core/internal";
import { retryAfterMs } from "../headers/retry-after.js";
import type { Limit, Notice } from "../limit.js";
import {
  acceptedGapMs,
  meterSend,
  type RateMeter,
  rateMeter,
  restartMeter,
} from "../rate-meter.js";
import { asksToSlowDown, blindPauseMs, isServed } from "../refusal.js";
import { afterGap, NEVER } from "../spacing.js";
import { describeDuration, describePace } from "../wording.js";
import { noteRefusal, type RefusedUrl } from "./refused-urls.js";

type Options = Settings["slowdown"];

interface State {
  meter: RateMeter;
  /** The gap that was set, or 0. It holds until `heldUntilMs`, and then shrinks. */
  gapMs: number;
  heldUntilMs: number;
  isClimbing: boolean;
  /** Whatever was sent before this time belongs to the last burst of refusals. */
  pausedUntilMs: number;
  /** The bursts since a request was last served. */
  bursts: number;
  served: number;
  servedAtRefusal: number;
  /** When the rate was last cut, and `served` at that time. */
  cut: { atMs: number; served: number };
  /** The best pace that the site has kept up from one cut to the next, pauses included, or 0. */
  provenGapMs: number;
  /** How many requests are served from one cut to the next, on average. */
  servedPerCut: number;
  refused: RefusedUrl[];
}

/** The pace taken to have been accepted if the very first request is refused. */
const UNKNOWN_GAP_MS = 100;
const LONGEST_GAP_MS = 60_000;
/** The climb back doubles the rate this often, each time in half of `duration`. */
const DOUBLINGS = 6;

/** After a 429: a pause, a lower rate for a while, and a gradual climb back. */
export function slowdown(options: Options): Limit<State> {
  return {
    name: "slowdown",
    initialState: () => ({
      meter: rateMeter(),
      gapMs: 0,
      heldUntilMs: NEVER,
      isClimbing: false,
      pausedUntilMs: NEVER,
      bursts: 0,
      served: 0,
      servedAtRefusal: 0,
      cut: { atMs: NEVER, served: 0 },
      provenGapMs: 0,
      servedPerCut: 0,
      refused: [],
    }),
    nextSendAt(state, _nowMs, load) {
      const gapMs = gapAt(state, state.meter.sentAtMs, options);
      return Math.max(state.pausedUntilMs, afterGap(state.meter, gapMs, load));
    },
    onSend: (state, nowMs) => meterSend(state.meter, nowMs),
    onAnswer(state, answer) {
      if (asksToSlowDown(answer)) return onRefused(state, answer, options);
      if (!isServed(answer) || answer.sentAtMs < state.pausedUntilMs) return;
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
    state.gapMs = 0;
    return { message: "no refusal for a long time: the slowdown is over" };
  }
  if (state.isClimbing) return;
  state.isClimbing = true;
  return { message: `no refusal for ${describeDuration(options.durationMs)}: speeding up again` };
}

function onRefused(state: State, answer: Answer, options: Options): Notice | void {
  const { nowMs, status } = answer;
  const url = noteRefusal(state.refused, answer.url, state.served);
  if (answer.sentAtMs < state.pausedUntilMs) return;
  const isAlone = state.served > state.servedAtRefusal;
  state.servedAtRefusal = state.served;
  if (url.repeats > 0 && isAlone) return excuse(state, url);

  const askedMs = retryAfterMs(answer);
  const pauseMs = askedMs ?? blindPauseMs(state.bursts);
  const formerGapMs = gapAt(state, nowMs, options);
  state.pausedUntilMs = nowMs + pauseMs;
  const steps = askedMs === undefined ? [`pausing for ${describeDuration(pauseMs)}`] : [];
  // Until something has been served at the new rate, a refusal is no verdict on it.
  if (state.bursts++ === 0 && cutRate(state, nowMs, options)) {
    url.formerGapMs = formerGapMs;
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

/** Tells whether there was a cut to make. */
function cutRate(state: State, nowMs: number, options: Options): boolean {
  const { factor, durationMs } = options;
  if (factor === 1 || durationMs === 0) return false;
  const formerMs = gapAt(state, nowMs, options);
  const runningMs = Math.max(formerMs, acceptedGapMs(state.meter, nowMs, 1) ?? UNKNOWN_GAP_MS);
  const served = state.served - state.cut.served;
  // A dash and then a long pause: the site's true rate lies between the dash's and their average.
  const pauseMs = Math.min(state.pausedUntilMs - nowMs, LONGEST_GAP_MS);
  const averageMs = runningMs + pauseMs / Math.max(2, served);
  const acceptedMs = Math.max(runningMs, Math.sqrt(runningMs * averageMs) / 2);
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

/** One URL is refused while others are served. The second time, that is hardly chance. */
function excuse(state: State, url: RefusedUrl): Notice | void {
  const { formerGapMs } = url;
  if (url.repeats < 2 || formerGapMs === undefined || formerGapMs >= state.gapMs) return;
  state.gapMs = formerGapMs;
  delete url.formerGapMs;
  return { message: "one URL is refused whatever the rate: taking back the slowdown it caused" };
}
