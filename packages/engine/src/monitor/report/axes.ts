import { timestamp } from "./figures.js";

const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];
const TIME_STEPS_MS = [
  ...[1, 2, 5, 10, 15, 30].flatMap((step) => [step * SECOND, step * MINUTE]),
  ...[1, 2, 3, 6, 12].map((step) => step * HOUR),
].sort((a, b) => a - b);
const MOST_TIME_TICKS = 7;

/** The next round number at or above a value, whose half is round too. */
export function roundUp(value: number): number {
  if (!(value > 0)) return 1;
  const power = 10 ** Math.floor(Math.log10(value));
  return power * [1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10].find((step) => step * power >= value)!;
}

/** A rate's unit, so that a slow crawl's axis does not read 0.0167. */
export function rateUnit(perSecond: number): { name: string; seconds: number } {
  if (perSecond >= 1 || perSecond === 0) return { name: "second", seconds: 1 };
  return perSecond >= 1 / 60 ? { name: "minute", seconds: 60 } : { name: "hour", seconds: 3600 };
}

/** Round times of day within a span. */
export function timeTicks(fromMs: number, toMs: number): { atMs: number; label: string }[] {
  const leastMs = (toMs - fromMs) / MOST_TIME_TICKS;
  const stepMs = TIME_STEPS_MS.find((ms) => ms >= leastMs) ?? Math.ceil(leastMs / DAY) * DAY;
  // The date is shown only over more than a day, and seconds only if the ticks are that close.
  const start = toMs - fromMs > DAY ? "YYYY-".length : "YYYY-MM-DD ".length;
  const end = stepMs < MINUTE ? undefined : -":ss".length;
  const ticks = [];
  for (let atMs = Math.ceil(fromMs / stepMs) * stepMs; atMs <= toMs; atMs += stepMs)
    ticks.push({ atMs, label: timestamp(atMs).slice(start, end) });
  return ticks;
}
