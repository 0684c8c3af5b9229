import ms, { type StringValue } from "ms";

const NUMBER = String.raw`(\d+(?:\.\d*)?|\.\d+)`;
const SPAN = String.raw`${NUMBER}\s*([a-z]*)\.?(?:\s|$)`;
const CRAWL_DELAY = new RegExp(`^${SPAN}`, "i");
const REQUEST_RATE = new RegExp(String.raw`^${NUMBER}\s*/\s*${SPAN}`, "i");

/** The gap that a Crawl-delay such as `1.5` asks for, or 0 if it is junk. */
export function crawlDelayMs(value: string): number {
  const [, amount, unit] = CRAWL_DELAY.exec(value.replace(",", ".")) ?? [];
  return finiteOrZero(spanMs(amount, unit));
}

/** The gap that a Request-rate such as `1/10s` asks for. Hours of the day after it are ignored. */
export function requestRateMs(value: string): number {
  const [, requests, amount, unit] = REQUEST_RATE.exec(value) ?? [];
  return finiteOrZero(spanMs(amount, unit) / Number(requests));
}

/** A word that is no unit is a remark, and leaves the number in seconds. */
function spanMs(amount: string | undefined, word = ""): number {
  const unit = word.replace(/^mil.*/i, "ms").replace(/^min.*/i, "m") || "s";
  return Number(amount) * (ms(`1${unit}` as StringValue) || 1000);
}

function finiteOrZero(gapMs: number): number {
  return Number.isFinite(gapMs) ? gapMs : 0;
}
