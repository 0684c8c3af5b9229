import type { Answer } from "@crawl/core";

export type HeaderValues = Answer["headers"];

export const DAY_MS = 86_400_000;

const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: DAY_MS };
/** No date or number is this long, and the bound keeps every pattern here quick. */
const LONGEST_VALUE = 200;

const CLOCK = String.raw`(?<clock>\d\d?:\d\d(?::\d\d(?:\.\d+)?)?)`;
const ZONE = String.raw`(?: ?(?:gmt|utc?|z))?(?: ?(?<offset>[+-]\d\d:?\d\d))?(?: \(.*\))?`;
const WEEKDAY = "(?:[a-z]{3,9},? )?";
const MONTH = "(?<month>[a-z]{3})";
const DAY = String.raw`(?<day>\d\d?)`;
const YEAR = String.raw`(?<year>\d{4}|\d\d)`;

/** `Date.parse` will not do: it reads asctime as local time, and "120" or "-1" as dates. */
const DATE_FORMS = [
  `${WEEKDAY}${DAY}[ -]${MONTH}[ -]${YEAR} ${CLOCK}${ZONE}`, // IMF-fixdate and RFC 850
  `${WEEKDAY}${MONTH} +${DAY} ${CLOCK}${ZONE} ${YEAR}`, // asctime
  `${WEEKDAY}${MONTH} ${DAY} ${YEAR} ${CLOCK}${ZONE}`, // JavaScript's Date#toString
  String.raw`${YEAR}-(?<month>\d\d)-${DAY}[t ]${CLOCK}${ZONE}`, // ISO 8601
].map((form) => new RegExp(`^${form}$`));

const DURATION_PART = /(\d+(?:\.\d+)?) ?(ms|s|m|h|d)(?:ec(?:ond)?s?|in(?:ute)?s?|ours?|ays?)? ?/g;

/** A plain decimal that is not negative. */
export function parseAmount(text: string | undefined): number | undefined {
  if (text === undefined || !/^\s*\d+(?:\.\d+)?\s*$/.test(text)) return undefined;
  return Math.min(Number(text), Number.MAX_SAFE_INTEGER);
}

/** Milliseconds since the epoch. A date with no zone is in UTC. */
function parseDate(text: string, nowMs: number): number | undefined {
  if (text.length > LONGEST_VALUE) return undefined;
  const tidy = text.trim().toLowerCase();
  const parts = DATE_FORMS.find((form) => form.test(tidy))?.exec(tidy)?.groups;
  if (!parts) return undefined;
  const month = Number(parts.month) || MONTHS.indexOf(parts.month!) + 1;
  const day = Number(parts.day);
  const [hour = 0, minute = 0, second = 0] = parts.clock!.split(":").map(Number);
  if (month < 1 || month > 12 || day < 1 || day > 31) return undefined;
  if (hour > 23 || minute > 59 || second >= 61) return undefined;
  const dateMs = Date.UTC(fullYear(parts.year!, nowMs), month - 1, day, hour, minute);
  return dateMs + second * 1000 - offsetMs(parts.offset);
}

/** A time as a header gives it: a length from now, or a moment on the server's clock. */
export type HeaderTime = { inMs: number } | { atMs: number };

/** Reads seconds, an epoch in seconds or milliseconds, a duration such as "6m0s", or a date. */
export function parseTime(text: string, nowMs: number): HeaderTime | undefined {
  const amount = parseAmount(text);
  if (amount !== undefined) {
    if (amount >= 1e12) return { atMs: amount };
    return amount >= 1e9 ? { atMs: amount * 1000 } : { inMs: amount * 1000 };
  }
  const inMs = parseDuration(text);
  if (inMs !== undefined) return { inMs };
  const atMs = parseDate(text, nowMs);
  return atMs === undefined ? undefined : { atMs };
}

/**
 * How far the server's clock is ahead of ours, at the least. `Date` is cut to whole seconds and is
 * often cached for one, so a clock that agrees with ours to within that is taken to be right.
 */
export function clockSkewMs(answer: Answer): number {
  const { nowMs, sentAtMs } = answer;
  const dateMs = serverDateMs(answer);
  if (dateMs === undefined) return 0;
  return dateMs <= nowMs && dateMs > sentAtMs - 1000 ? 0 : dateMs - nowMs;
}

export function serverDateMs({ headers, nowMs }: Answer): number | undefined {
  return headers.date === undefined ? undefined : parseDate(headers.date, nowMs);
}

/** A wait of over a week is more likely a slip than a wish, so the site is asked again each day. */
export function believableWaitMs(waitMs: number): number {
  return waitMs <= 7 * DAY_MS ? waitMs : DAY_MS;
}

function parseDuration(text: string): number | undefined {
  if (text.length > LONGEST_VALUE) return undefined;
  const tidy = text.trim().toLowerCase();
  if (tidy === "" || tidy.replace(DURATION_PART, "") !== "") return undefined;
  return [...tidy.matchAll(DURATION_PART)].reduce(
    (sumMs, [, amount, unit]) => sumMs + Number(amount) * UNIT_MS[unit!]!,
    0,
  );
}

/** RFC 9110: a two-digit year is in the past century only if it would be over 50 years ahead. */
function fullYear(digits: string, nowMs: number): number {
  if (digits.length === 4) return Number(digits);
  const latest = new Date(nowMs).getUTCFullYear() + 50;
  return latest - ((latest - Number(digits)) % 100);
}

function offsetMs(offset = "+0000"): number {
  const minutes = Number(offset.slice(1, 3)) * 60 + Number(offset.slice(-2));
  return (offset.startsWith("-") ? -minutes : minutes) * 60_000;
}
