import type { ObservedAnswer } from "../scheduler/observer.js";
import { isRefusal } from "../throttles/refusal.js";

/** Whether the status, or the spider's `isBlocked`, says that the site wants fewer requests. */
export function wasRefused({ status, headers, blocked }: ObservedAnswer): boolean {
  return blocked || (status !== undefined && isRefusal(status, headers));
}
