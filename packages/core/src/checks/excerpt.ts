/** No token, key or cookie has one of these. */
const BREAK = /[\s"'<>,;{}]/;

/** The beginning of a text, in whole words: half of a secret would not be known as one, and masked. */
export function beginningOf(text: string, most: number): string {
  if (text.length <= most) return text;
  let end = most;
  while (end > 0 && !BREAK.test(text[end]!)) end--;
  return `${text.slice(0, end)}…`;
}

/** As `beginningOf`, for its end. */
export function endOf(text: string, most: number): string {
  if (text.length <= most) return text;
  let start = text.length - most;
  while (start < text.length && !BREAK.test(text[start - 1]!)) start++;
  return `…${text.slice(start)}`;
}
