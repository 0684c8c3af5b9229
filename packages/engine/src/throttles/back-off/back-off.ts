import type { Answer } from "@crawl/core";
import { retryAfterMs } from "../headers/times.js";
import { isRobotsFile } from "../inferred/latency.js";
import type { Limit, Notice } from "../limit.js";
import { asksToSlowDown, describeTrouble, isServed, wasRefused } from "../refusal.js";
import { afterGap, NEVER } from "../spacing.js";
import { describeDuration, describePace } from "../wording.js";
import {
  climbEndsAt,
  cutRate,
  ease,
  gapAt,
  judgeCut,
  measurePace,
  type Policy,
  usualShare,
} from "./rate.js";
import { acquitIfSiteWide, isAlwaysRefused, noteRefusal, noteServed } from "./refused-urls.js";
import { State } from "./state.js";

/** Few enough probes for a site that counts refusals: six in the first ten minutes. */
const BLIND_PAUSES_MS = [1000, 4000, 16_000, 60_000, 180_000];
/** So many bare 503s in a row are taken for a limiter that has closed. */
const CLOSED_STREAK = 4;
/** A probe that hangs holds the others back for no longer than this. */
const PROBE_MS = 5000;
/** How long refusals cut no rate, once a URL has proved to be refused at any rate. */
const URL_FAULT_MS = 60_000;

/**
 * Finds a limit that shows only as trouble: a pause, a lower rate for a while, and a climb back.
 * `slowdown` hears the refusals that are expressly about pace, and `errors` all other trouble.
 */
export function backOff(policy: Policy): Limit<State> {
  return {
    name: policy.isStated ? "slowdown" : "errors",
    isKeptByGroup: true,
    initialState: () => new State(),
    entryDefaults: { refused: { id: 0, servedAtFirst: 0, served: 0, refusals: 0, repeats: 0 } },
    nextSendAt(state, _nowMs, load) {
      const isProbing =
        state.bursts > 0 || (state.streak > Math.min(state.strays, 2) && !state.isUsual);
      const probeMs = isProbing && load.inFlight > 0 ? PROBE_MS : 0;
      const gapMs = Math.max(gapAt(state, state.sentAtMs, policy), probeMs);
      return Math.max(state.pausedUntilMs, afterGap(state, gapMs, load));
    },
    onSend: measurePace,
    onAnswer(state, answer) {
      if (isServed(answer)) return onServed(state, answer, policy);
      if (asksToSlowDown(answer) !== policy.isStated) return;
      if (wasRefused(answer)) return onRefused(state, answer, policy);
      if (answer.status || answer.failure === "timeout" || answer.failure === "connection")
        return onFailed(state, answer, policy);
    },
    delayMs: (state, nowMs) => gapAt(state, nowMs, policy),
    isPause: (state) => state.bursts > 0,
    forgettableAt: (state) =>
      Math.max(state.pausedUntilMs, state.gapMs > 0 ? climbEndsAt(state, policy) : NEVER),
  };
}

function onServed(state: State, answer: Answer, policy: Policy): Notice | void {
  if (noteServed(state.refused, answer.url)) {
    state.warrantedGapMs = state.gapMs;
    state.blamesUrlsUntilMs = NEVER;
  }
  state.served++;
  if (answer.sentAtMs >= state.refusedSendMs) {
    if (state.streak === 1 && state.gapMs === 0 && state.resumedAtMs === NEVER) state.strays++;
    state.streak = 0;
  }
  state.series.served++;
  if (answer.sentAtMs >= state.cut.atMs) state.cut.served++;
  if (!isRobotsFile(answer))
    state.latencyMs += (answer.latencyMs - state.latencyMs) / (state.latencyMs ? 8 : 1);
  const drain = policy.isStated ? 2 * usualShare(state) : 0.1 + 3 * usualShare(state);
  state.score = Math.max(0, state.score - drain);
  if (answer.sentAtMs < state.resumedAtMs) return;
  if (state.resumedAtMs === NEVER) return ease(state, answer.nowMs, policy);

  const { bursts, closure } = state;
  state.workingPauseMs = bursts > 1 ? closure.waitedMs : state.workingPauseMs / 4;
  // It may have been a window, which would close again after about as many pages.
  if (closure.waitedMs > 2000)
    state.easesFrom = state.served + Math.min(2 * state.cut.earlier, 300);
  state.bursts = 0;
  state.resumedAtMs = NEVER;
  const briefMs = Math.max(PROBE_MS, (state.gapMs * state.cut.earlier) / 4);
  return judgeCut(state, bursts <= 1 && closure.waitedMs <= briefMs);
}

/** A run of 5xx or time-outs is broken pages or a wall. Only those among good pages suggest load. */
function onFailed(state: State, answer: Answer, policy: Policy): Notice | void {
  const url = noteRefusal(state.refused, answer.url, state.served);
  // Broken pages fail again however slowly they are asked for, and none of them recovers.
  if (isAlwaysRefused(url) && state.series.cuts > 1 && state.warrantedGapMs === 0)
    return undoCutsForUrls(state, answer.nowMs);
  if (url.refusals > 1 || state.failedAt === state.served) return;
  state.failedAt = state.served;
  if (!isTooMuch(state, 0.6, policy)) return;
  if (state.resumedAtMs !== NEVER || !beginClosure(state, answer, true, policy)) return;
  return { message: `${causeOf(answer, policy)}: slowing to ${describePace(state.gapMs)}` };
}

function onRefused(state: State, answer: Answer, policy: Policy): Notice | void {
  const { nowMs } = answer;
  const { isStated, durationMs } = policy;
  const url = noteRefusal(state.refused, answer.url, state.served);
  if (url.refusals === 1 && acquitIfSiteWide(state.refused, state.served))
    state.blamesUrlsUntilMs = NEVER;
  state.streak++;
  state.refusedSendMs = answer.sentAtMs;
  // Where refusals are rare, chance seldom picks one URL twice, or two in a row.
  const isUnlikely = isStated && (url.repeats > 0 || state.streak > 1);
  const isBeyondChance = isTooMuch(state, isUnlikely ? 2 : 1, policy);
  if (answer.sentAtMs < state.pausedUntilMs) return;
  if (isAlwaysRefused(url) && (isStated || !state.isUsual)) return undoCutsForUrls(state, nowMs);
  // URLs that keep being refused share one series of pauses, rather than each having its own.
  if (url.repeats > 0 && url.refusals <= state.bursts + 1) return;
  if (url.refusals > 1 && nowMs < state.blamesUrlsUntilMs) return;
  // A bare 503 could mean anything. A site that has served nothing is behind a wall.
  if (!isStated && (!isBeyondChance || state.served === 0)) return;

  const isNew = state.resumedAtMs === NEVER || (state.isUsual && isBeyondChance);
  const isCut = isNew && beginClosure(state, answer, isBeyondChance, policy);
  const askedMs = retryAfterMs(answer);
  if (url.repeats > 0) state.workingPauseMs = 0;
  const closedStreak = CLOSED_STREAK + Math.min(state.strays, 2);
  const isClosed = isStated || state.streak >= closedStreak || state.workingPauseMs > PROBE_MS;
  const pauseMs = isClosed ? pause(state, nowMs, askedMs, policy) : 0;
  const isBlind = askedMs === undefined && isClosed;
  const steps = isBlind ? [`pausing for ${describeDuration(pauseMs)}`] : [];
  if (isCut) {
    const length = isStated ? ` for ${describeDuration(durationMs)}` : "";
    steps.push(`slowing to ${describePace(state.gapMs)}${length}`);
  }
  if (steps.length === 0) return;
  const message = `${causeOf(answer, policy)}: ${steps.join(", then ")}`;
  return isBlind ? { message, untilMs: state.pausedUntilMs } : { message };
}

/** Tells whether it cut the rate. */
function beginClosure(state: State, answer: Answer, mayCut: boolean, policy: Policy): boolean {
  // A refusal of robots.txt before any page shows no rate to cut.
  const hasRate = state.served > 0 || !isRobotsFile(answer);
  const isAboutRate = hasRate && answer.nowMs >= state.blamesUrlsUntilMs;
  const isCut = mayCut && isAboutRate && cutRate(state, answer.nowMs, policy);
  state.resumedAtMs = answer.nowMs + 1;
  state.closure = { waitedMs: 0, spareMs: 0 };
  return isCut;
}

function pause(state: State, nowMs: number, askedMs: number | undefined, policy: Policy): number {
  const isFirst = state.bursts++ === 0;
  const { waitedMs } = state.closure;
  const longestMs = BLIND_PAUSES_MS.at(-1)!;
  const closedMs = waitedMs + (state.streak - 1) * state.gapMs;
  const nextMs = BLIND_PAUSES_MS.find((ms) => ms > 2 * closedMs) ?? longestMs;
  const pauseMs =
    askedMs ?? Math.min(Math.max(isFirst ? state.workingPauseMs : 0, nextMs), longestMs);
  // The site reopened at some point in a blind pause: probably early in the shortest one.
  const spareShare = pauseMs === BLIND_PAUSES_MS[0] ? 0.8 : isFirst ? 0 : 0.5;
  state.closure = { waitedMs: waitedMs + pauseMs, spareMs: askedMs ? 0 : pauseMs * spareShare };
  state.pausedUntilMs = nowMs + pauseMs;
  if (isFirst) state.resumedAtMs = state.pausedUntilMs;
  if (state.gapMs > 0) state.heldUntilMs = state.pausedUntilMs + policy.durationMs;
  return pauseMs;
}

/** Counts one trouble, and tells whether there has been more than chance explains. */
function isTooMuch(state: State, weight: number, { isStated }: Policy): boolean {
  const byChance = Math.min(2.5 + state.strays / 4, 5);
  const tolerated = state.isUsual
    ? 4 + 24 * usualShare(state)
    : isStated || state.gapMs
      ? 0
      : byChance;
  // The rest of a burst says nothing new.
  if (state.resumedAtMs === NEVER) state.series.troubles++;
  state.score = Math.min(state.score + weight, tolerated);
  return state.score >= tolerated;
}

function undoCutsForUrls(state: State, nowMs: number): Notice | void {
  state.blamesUrlsUntilMs = nowMs + URL_FAULT_MS;
  if (state.warrantedGapMs >= state.gapMs) return;
  state.gapMs = state.warrantedGapMs;
  return { message: "some URLs are refused at any rate: taking back the slowdown they caused" };
}

function causeOf(answer: Answer, { isStated }: Policy): string {
  return `${isStated ? "" : "a rising share of "}${describeTrouble(answer)}`;
}
