import { redactUrl } from "./redact.js";

/** No token, key or cookie has one of these. */
const BREAK = /[\s"'<>,;{}]/;
const URL_BREAK = /[\s"'<>,;{}/?&#]/;
const LONGEST_URL = 200;

/** The beginning of a text, in whole words: half of a secret would not be known as one, and masked. */
export function beginningOf(text: string, most: number, breaks = BREAK): string {
  if (text.length <= most) return text;
  let end = most;
  while (end > 0 && !breaks.test(text[end]!)) end--;
  return `${text.slice(0, end)}…`;
}

/** A URL as a message shows it: masked, and if it is long, cut between its parts. */
export function shownUrl(url: string): string {
  return beginningOf(redactUrl(url), LONGEST_URL, URL_BREAK);
}

/** As `beginningOf`, for its end. */
export function endOf(text: string, most: number): string {
  if (text.length <= most) return text;
  let start = text.length - most;
  while (start < text.length && !BREAK.test(text[start - 1]!)) start++;
  return `…${text.slice(start)}`;
}
