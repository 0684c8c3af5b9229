import prettyMs from "pretty-ms";

/** Not by `Intl`, whose first use costs tens of milliseconds. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** "500ms", "1.25s" or "2h5m": without a space, so that it is one word in a table. */
export function formatSeconds(seconds: number): string {
  if (!Number.isFinite(seconds)) return "-";
  const options = { unitCount: 2, secondsDecimalDigits: seconds < 60 ? 2 : 0 };
  return prettyMs(Math.round(seconds * 1000), options).replace(" ", "");
}
