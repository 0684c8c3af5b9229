import { RequestError, type SkipReason } from "@crawl/core";
import type { RequestRecord } from "@crawl/core/internal";
import { TransportError } from "../transport/transport.js";
import { type Call, type Download, type Fetch, isPublic } from "./call.js";
import { Postponed, SkipError } from "./errors.js";
import type { Homes } from "./homes.js";
import { redirectFrom } from "./redirect.js";
import { refreshesSlowly } from "./refresh.js";
import {
  faultOfError,
  faultOfResponse,
  isHandled,
  nextAttempt,
  retryAdvice,
  type TransientFault,
  type RetryParts,
} from "./retries.js";
import type { Walls } from "./walls/walls.js";

// An import would make Node 22 and later load their whole fetch implementation.
const { STATUS_CODES } = process.getBuiltinModule("node:http");

/** What becomes of a request after one attempt. */
export type Outcome =
  /** `next` is where it refreshes to, once it has been read. */
  | { type: "page"; download: Download; next?: RequestRecord }
  | { type: "redirect"; next: RequestRecord }
  | { type: "retry"; next: RequestRecord }
  | { type: "failed"; error: RequestError }
  | { type: "skipped"; reason: SkipReason }
  /** Nothing was sent, and it costs the request nothing. */
  | { type: "later"; untilMs?: number };

/**
 * Makes one attempt. `headers` are for this send alone, and not for a redirect or a retry. It rejects
 * only for what is not about the request: the end of the crawl, or a fault of ours.
 */
export type Attempt = (call: Call, headers?: Record<string, string>) => Promise<Outcome>;

export const LATER: Outcome = { type: "later" };

export function attemptWith(
  fetch: Fetch,
  walls: Walls,
  parts: RetryParts & { homes: Homes },
): Attempt {
  const { settings } = parts;

  function retry(
    { request, origin }: Call,
    error: RequestError,
    fault?: TransientFault,
  ): Outcome | undefined {
    if (!fault) return undefined;
    const isHostAwaited = walls.of(origin).site.wall !== undefined;
    const next = nextAttempt(request, { error, fault, isHostAwaited }, parts);
    if (!next) error.message += retryAdvice(request, fault);
    return next && { type: "retry", next };
  }

  function ofDownload(call: Call, download: Download): Outcome {
    const { request } = call;
    const { status } = download.response;
    const isBlocked = download.refusal === "blocked";
    const isPage = !isBlocked && isHandled(status, request, settings);
    const redirect =
      isBlocked || isPage ? undefined : redirectOf(request, download, settings.maxRedirects);
    if (redirect?.type === "redirect") parts.homes.noteHop(request, redirect.next);
    if (redirect) return redirect;
    if (!isBlocked && status >= 200 && status < 300) return { type: "page", download };

    const error = errorOf(download);
    const last: Outcome = isPage ? { type: "page", download } : { type: "failed", error };
    return retry(call, error, faultOfResponse(download, settings)) ?? last;
  }

  function ofError(call: Call, error: unknown): Outcome {
    if (error instanceof Postponed) {
      const { untilMs: notBeforeMs } = error;
      return notBeforeMs ? { type: "retry", next: { ...call.request, notBeforeMs } } : LATER;
    }
    if (error instanceof SkipError) return { type: "skipped", reason: error.reason };
    if (!(error instanceof RequestError)) throw error;
    return retry(call, error, faultOfError(error)) ?? { type: "failed", error };
  }

  return (call, headers) => {
    const { request } = call;
    const sent = headers && { ...request, headers: { ...headers, ...request.headers } };
    return fetch(sent ? { ...call, request: sent } : call).then(
      (download) => ofDownload(call, download),
      (error) => ofError(call, error),
    );
  };
}

export function errorOf({ response, refusal }: Download): RequestError {
  const { status, request } = response;
  if (refusal === "blocked") {
    const message =
      "The response is a block page: a challenge, or one that isBlocked() recognised.";
    return new RequestError("blocked", message, { request, response });
  }
  const message = `The server answered ${status} ${STATUS_CODES[status] ?? ""}`.trim() + ".";
  return new RequestError("status", message, { request, response });
}

/** Nothing, unless the response is a redirect, or a page that refreshes. */
export function redirectOf(
  request: RequestRecord,
  download: Download,
  maxRedirects: number,
): Outcome | undefined {
  const { response } = download;
  const details = { request: response.request, response };
  try {
    const next = redirectFrom(request, response);
    if (!next) return undefined;
    const isPage = refreshesSlowly(response);
    if (next.redirects!.length > maxRedirects) {
      if (isPage) return undefined;
      const message = `There were more than ${maxRedirects} redirects, which is maxRedirects.`;
      return { type: "failed", error: new RequestError("redirectLoop", message, details) };
    }
    if (isPublic(download)) next.publicOnly = true;
    const isGet = (request.method ?? "GET") === "GET";
    const place = next.redirects!.length;
    next.chainStart = isGet && !isPage ? (request.chainStart ?? place - 1) : place;
    if (isPage) {
      // The request has had its answer, so what comes after it is checked for duplicates.
      const { dontFilter: _own, unfilteredChain: _chain, ...filtered } = next;
      return { type: "page", download, next: filtered };
    }
    if (request.dontFilter || !isGet) next.unfilteredChain = true;
    return { type: "redirect", next };
  } catch (error) {
    if (!(error instanceof TransportError)) throw error;
    return { type: "failed", error: new RequestError(error.kind, error.message, details) };
  }
}
