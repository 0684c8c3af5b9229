import type { HeaderValues } from "./headers/times.js";

/** Whether the site is turning us away for now, rather than forbidding the page or failing on it. */
export function isRefusal(status: number, headers: HeaderValues): boolean {
  if (status === 429 || status === 503) return true;
  if (status !== 403) return false;
  return (
    headers["retry-after"] !== undefined ||
    Object.entries(headers).some(
      ([name, value]) => /rate-?limit.*remaining/.test(name) && Number.parseFloat(value!) === 0,
    )
  );
}
