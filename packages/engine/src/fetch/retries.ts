import type { RequestError } from "@crawl/core";
import { redactUrl, type RequestRecord, type Settings } from "@crawl/core/internal";
import type { Uses } from "../store/run-parts.js";
import { isIdempotent } from "../transport/idempotent.js";
import type { Download } from "./call.js";
import { DownloadError } from "./errors.js";

// What is tried again, and its backoff. The queue and `this.fetch` both go by these rules.

/** Doubling from here, the default five attempts span about eight seconds. */
const FIRST_BACKOFF_MS = 500;
export const LONGEST_BACKOFF_MS = 60_000;

/** A failure that may not happen again. If it had no effect on the server, even a POST can be sent again. */
export interface TransientFault {
  readonly hadNoEffect: boolean;
}

/** Whether a response with this status goes to the callback, as a page does. */
export function isHandled(status: number, request: RequestRecord, settings: Settings): boolean {
  return (request.handleStatuses ?? settings.handleStatuses).includes(status);
}

/** How many attempts it has after the one that it is making. */
export function attemptsLeft({ failedAttempts = 0 }: RequestRecord, settings: Settings): number {
  return settings.maxAttempts - failedAttempts - 1;
}

/** Nothing, unless a bad response is worth trying again. */
export function faultOfResponse(
  { response: { status }, refusal }: Download,
  { retryStatuses }: Settings,
): TransientFault | undefined {
  if (refusal === "blocked") return { hadNoEffect: false };
  // A 403 with Retry-After, or with no budget left, is a 429 by another name.
  const wasRefused = status === 429 || (status === 403 && refusal !== undefined);
  const isListed = retryStatuses.includes(status) || (wasRefused && retryStatuses.includes(429));
  return isListed ? { hadNoEffect: wasRefused } : undefined;
}

/** The same, for a request that got no response. */
export function faultOfError(error: RequestError): TransientFault | undefined {
  const isRetryable = error instanceof DownloadError && error.isRetryable;
  return isRetryable ? { hadNoEffect: !error.wasSent } : undefined;
}

function isSafeToRepeat({ method = "GET" }: RequestRecord, fault: TransientFault): boolean {
  return fault.hadNoEffect || isIdempotent(method);
}

/** A sentence for the error's message, if only the request's method kept it from a retry. */
export function retryAdvice(request: RequestRecord, fault: TransientFault): string {
  if (request.retry !== undefined || isSafeToRepeat(request, fault)) return "";
  return ` The ${request.method} was not sent again, since it may have had its effect. If it is safe to repeat, give it retry: true.`;
}

export type RetryParts = Uses<"settings" | "clock" | "random" | "stats" | "log">;

/** The request as it is to be tried again, which is counted. Nothing if it may not be. */
export function nextAttempt(
  request: RequestRecord,
  failure: { error: RequestError; fault: TransientFault; isHostAwaited: boolean },
  { settings: { maxAttempts }, clock, random, stats, log }: RetryParts,
): RequestRecord | undefined {
  const { error, fault, isHostAwaited } = failure;
  const before = request.failedAttempts ?? 0;
  if (!(request.retry ?? isSafeToRepeat(request, fault))) return undefined;
  // An outage must not use a request up: while one lasts, the count stops two short of the limit.
  if ((isHostAwaited ? 0 : before) + 1 >= maxAttempts) return undefined;
  const failedAttempts = isHostAwaited && before >= maxAttempts - 2 ? before : before + 1;

  stats.totals.retriesCount++;
  log.debug({ url: redactUrl(request.url), failedAttempts }, `Will try again: ${error.message}`);
  const notBeforeMs = clock.now() + backoffMs(Math.max(1, failedAttempts), error, random);
  return { ...request, failedAttempts, notBeforeMs };
}

/** It is spread, so that failures together do not return together. */
function backoffMs(
  failedAttempts: number,
  { response }: RequestError,
  random: () => number,
): number {
  // A page that is turned away again and again must outlast a limiter's window, or it is lost.
  const isShutOut = failedAttempts >= 4 && (response?.status === 429 || response?.status === 503);
  const doublings = failedAttempts - 1 + (isShutOut ? 2 : 0);
  const middleMs = Math.min(FIRST_BACKOFF_MS * 2 ** doublings, LONGEST_BACKOFF_MS);
  return middleMs * (0.8 + 0.4 * random());
}
