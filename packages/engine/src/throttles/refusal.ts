import type { Answer } from "@crawl/core";
import { readBudgets } from "./headers/budgets.js";
import type { HeaderValues } from "./headers/times.js";

/** Whether the site is turning us away for now, rather than forbidding the page or failing on it. */
export function isRefusal(status: number | undefined, headers: HeaderValues): boolean {
  if (status === 429 || status === 503) return true;
  // MediaWiki turns requests away with a 200 while its replicas lag.
  if (headers["x-database-lag"] !== undefined) return headers["retry-after"] !== undefined;
  if (status !== 403) return false;
  return (
    headers["retry-after"] !== undefined ||
    readBudgets(headers).some(({ remaining }) => remaining === 0)
  );
}

type Verdict = Pick<Answer, "status" | "headers" | "blocked">;

/** Whether a refusal is expressly about pace. A bare 503 could mean anything. */
export function asksToSlowDown({ status, headers, blocked }: Verdict): boolean {
  // With no response, it was HTTP/2's ENHANCE_YOUR_CALM.
  if (status === undefined) return blocked;
  return status === 429 || (headers["retry-after"] !== undefined && isRefusal(status, headers));
}

/** Whether the site dealt with the request, if only to say that there is no such page. */
export function isServed({ status, headers, blocked }: Answer): boolean {
  return status !== undefined && status < 500 && !blocked && !isRefusal(status, headers);
}

/** Whether the status, or the spider's `isBlocked`, says that the site wants fewer requests. */
export function wasRefused(answer: Verdict): boolean {
  return answer.blocked || isRefusal(answer.status, answer.headers);
}

/** The pause when a site names none: 1, 4, 16, then 60 seconds. */
export function blindPauseMs(earlierPauses: number): number {
  return Math.min(1000 * 4 ** earlierPauses, 60_000);
}

/** For the log: "status 503", "time-outs". */
export function describeTrouble({ status, failure, blocked }: Answer): string {
  if (status !== undefined) return blocked ? "block pages" : `status ${status}`;
  if (blocked) return "ENHANCE_YOUR_CALM";
  return failure === "timeout" ? "time-outs" : "broken connections";
}
