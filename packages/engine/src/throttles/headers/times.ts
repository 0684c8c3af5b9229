import type { Answer } from "@crawl/core";
import ms, { type StringValue } from "ms";

export type HeaderValues = Answer["headers"];

export const DAY_MS = 86_400_000;

/** No date or number is this long, and the bound keeps every pattern here quick. */
const LONGEST_VALUE = 200;

/** "06 Nov 30", "Nov 6 … 2030" or "2030-11-06". `Date.parse` alone takes even "-1" for a date. */
const DAY = /\d[ -][a-z]{3}[ -]\d\d|[a-z]{3} +\d\d? .*\d{4}|\d{4}-\d\d-\d\d/i;
/** A time of day, and the start of its zone if it has one. */
const CLOCK = /\d:\d\d[\d:.]*(?: ?([a-z+-]))?/i;
const DURATION_PART = /\d+(?:\.\d+)? ?[smhd][a-z]*/gi;

/** A plain decimal that is not negative. */
export function parseAmount(text: string | undefined): number | undefined {
  if (text === undefined || !/^\s*\d+(?:\.\d+)?\s*$/.test(text)) return undefined;
  return Math.min(Number(text), Number.MAX_SAFE_INTEGER);
}

/** Milliseconds since the epoch. A date with no zone is in UTC, not in local time. */
function parseDate(text = ""): number | undefined {
  const clock = text.length <= LONGEST_VALUE && DAY.test(text) && CLOCK.exec(text);
  if (!clock) return undefined;
  const zoned = clock[1] ? text.replace(/ ?(?:gmt|utc)\s*$/i, "Z") : `${text.trim()}Z`;
  return Date.parse(zoned.trim()) || undefined;
}

/** A time as a header gives it: a length from now, or a moment on the server's clock. */
export type HeaderTime = { inMs: number } | { atMs: number };

/** Reads seconds, an epoch in seconds or milliseconds, a duration such as "6m0s", or a date. */
export function parseTime(text = ""): HeaderTime | undefined {
  const amount = parseAmount(text);
  if (amount !== undefined) {
    // Since 2001 an epoch has been over 1e9 seconds, which is 31 years as a length of time.
    if (amount >= 1e12) return { atMs: amount };
    return amount >= 1e9 ? { atMs: amount * 1000 } : { inMs: amount * 1000 };
  }
  const inMs = parseDuration(text);
  if (inMs !== undefined) return { inMs };
  const atMs = parseDate(text);
  return atMs === undefined ? undefined : { atMs };
}

/**
 * How far the server's clock is ahead of ours, at the least. `Date` is cut to whole seconds and is
 * often cached for one, so a clock that agrees with ours to within that is taken to be right.
 */
export function clockSkewMs({ headers, nowMs, sentAtMs }: Answer): number {
  const dateMs = parseDate(headers.date);
  if (dateMs === undefined) return 0;
  return dateMs <= nowMs && dateMs > sentAtMs - 1000 ? 0 : dateMs - nowMs;
}

/** The wait that `Retry-After` asks for. Nothing, if it is absent, junk, zero or in the past. */
export function retryAfterMs({ headers, nowMs }: Answer): number | undefined {
  const text = headers["retry-after"];
  if (text === undefined) return undefined;
  // A proxy may have repeated the header, and a date has a comma of its own.
  const time = parseTime(text.trim().split(/(?<!^[a-z]{3,9}),/i, 1)[0]);
  if (!time) return undefined;
  const waitMs = "inMs" in time ? time.inMs : time.atMs - (parseDate(headers.date) ?? nowMs);
  return waitMs > 0 ? believableWaitMs(waitMs) : undefined;
}

/** A wait of over a week is probably a mistake, so the site is asked again each day. */
export function believableWaitMs(waitMs: number): number {
  return waitMs <= 7 * DAY_MS ? waitMs : DAY_MS;
}

/** `ms` reads one amount, and a header may give several: "6m0s". */
function parseDuration(text: string): number | undefined {
  if (text.length > LONGEST_VALUE || text.replace(DURATION_PART, "").trim()) return undefined;
  const sumMs = text.match(DURATION_PART)?.reduce((sum, part) => sum + ms(part as StringValue), 0);
  return Number.isFinite(sumMs) ? sumMs : undefined;
}
