export const count = (value: number): string => value.toLocaleString("en-US");

/** To three significant digits. */
export const rough = (value: number): string =>
  value.toLocaleString("en-US", { maximumSignificantDigits: 3 });

export const counted = (value: number, noun: string): string =>
  `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

/** Never 0% or 100% unless it is so. */
export function percent(part: number, whole: number): string {
  if (part === 0 || part === whole) return part === 0 ? "0%" : "100%";
  return `${Math.min(Math.max(Math.round((1000 * part) / whole) / 10, 0.1), 99.9)}%`;
}

/** "2030-01-31 23:59:59", in UTC, which a site's owner can find in their logs. */
export const timestamp = (atMs: number): string =>
  new Date(atMs).toISOString().slice(0, 19).replace("T", " ");
