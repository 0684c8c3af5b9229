import { RequestError, type SkipReason } from "@crawl/core";
import type { RequestRecord, Settings } from "@crawl/core/internal";
import { isIdempotent } from "../transport/idempotent.js";
import { redirectFrom } from "./redirect.js";
import { TransportError } from "../transport/transport.js";
import type { Download } from "./downloader.js";
import { DownloadError, SkipError } from "./errors.js";

// An import would make Node 22 and later load their whole fetch implementation.
const { STATUS_CODES } = process.getBuiltinModule("node:http");

/** What becomes of a request after one download. */
export type Verdict =
  | { type: "page"; download: Download }
  | { type: "redirect"; next: RequestRecord }
  | { type: "retry"; error: RequestError }
  | { type: "failed"; error: RequestError }
  | { type: "skipped"; reason: SkipReason };

const FIRST_BACKOFF_MS = 500;
export const LONGEST_BACKOFF_MS = 60_000;

export function judgeDownload(
  record: RequestRecord,
  download: Download,
  settings: Settings,
): Verdict {
  const { response, refusal } = download;
  const { status, request } = response;
  if (refusal === "blocked") {
    const error = new RequestError("blocked", "isBlocked() took the response for a block page.", {
      request,
      response,
    });
    return { type: mayRetry(record, settings, false) ? "retry" : "failed", error };
  }

  const isHandled = (record.handleStatuses ?? settings.handleStatuses).includes(status);
  const redirect = isHandled ? undefined : judgeRedirect(record, download, settings);
  if (redirect) return redirect;
  if (status >= 200 && status < 300) return { type: "page", download };

  const message = `The server answered ${status} ${STATUS_CODES[status] ?? ""}`.trim() + ".";
  const error = new RequestError("status", message, { request, response });
  // A 403 with no budget left is a 429 by another name.
  const wasRefused = status === 429 || (status === 403 && refusal !== undefined);
  const mayPass =
    settings.retryStatuses.includes(wasRefused ? 429 : status) ||
    settings.retryStatuses.includes(status);
  if (mayPass && mayRetry(record, settings, wasRefused)) return { type: "retry", error };
  return isHandled ? { type: "page", download } : { type: "failed", error };
}

/** Throws on whatever is not about the request: the end of the crawl, or a fault of ours. */
export function judgeError(record: RequestRecord, error: unknown, settings: Settings): Verdict {
  if (!(error instanceof RequestError)) throw error;
  if (error instanceof SkipError) return { type: "skipped", reason: error.reason };
  const isRetried =
    error instanceof DownloadError && error.mayPass && mayRetry(record, settings, !error.wasSent);
  return { type: isRetried ? "retry" : "failed", error };
}

/** About half a second, doubling, and spread so that failures together do not return together. */
export function backoffMs(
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

function mayRetry(record: RequestRecord, settings: Settings, hadNoEffect: boolean): boolean {
  if ((record.failedAttempts ?? 0) + 1 >= settings.maxAttempts) return false;
  return record.retry ?? (hadNoEffect || isIdempotent(record.method ?? "GET"));
}

export function judgeRedirect(
  record: RequestRecord,
  { response, isPublic }: Download,
  { maxRedirects }: Pick<Settings, "maxRedirects">,
): Verdict | undefined {
  const details = { request: response.request, response };
  try {
    const next = redirectFrom(record, response);
    if (!next) return undefined;
    if (next.redirects!.length > maxRedirects) {
      const message = `There were more than ${maxRedirects} redirects, which is maxRedirects.`;
      return { type: "failed", error: new RequestError("redirectLoop", message, details) };
    }
    if (isPublic) next.publicOnly = true;
    if (record.dontFilter || (record.method ?? "GET") !== "GET") next.unfilteredChain = true;
    return { type: "redirect", next };
  } catch (error) {
    if (!(error instanceof TransportError)) throw error;
    return { type: "failed", error: new RequestError(error.kind, error.message, details) };
  }
}
