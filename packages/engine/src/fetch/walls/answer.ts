import { type FailureKind, RequestError, type Response } from "@crawl/core";
import {
  headerRecordOf,
  isHtml,
  shownUrl,
  type RequestRecord,
  type Settings,
} from "@crawl/core/internal";
import { isSameSite, withoutQuery } from "../../lib/domain-key.js";
import { isRedirect } from "../../transport/header-values.js";
import type { Download } from "../call.js";
import { DownloadError, Postponed } from "../errors.js";
import { faultOfResponse, isHandled } from "../retries.js";
import { isNotice } from "./notice.js";
import { NOTICE, pageKeyOf } from "./page-key.js";

const CLOSED_PATH = /\/[^/]*(?:maintenance|closed|unavailable)[^/]*\/?$/i;
const GATE_PATH = /\b(?:consent|captcha|challenge|blocked)\b/i;
const LOGOUT_PATH = /\/(?:log|sign)[-_]?(?:out|off)(?:\.\w+)?\/?$/i;
const LOGIN_PATH = /\/(?:wp-)?(?:log|sign)[-_]?in(?:\.\w+)?\/?$/i;

/** What a site answered, as far as it takes to tell whether two URLs got the same. */
export interface Answer {
  readonly type: "page" | "redirect" | "failure";
  /** A `PageKey`, a redirect's target without its query, or a failure's status or kind. */
  readonly key: string | number;
  readonly checksum?: number;
  readonly failure?: Failure;
}

export interface Failure {
  readonly kind: FailureKind;
  readonly message: string;
  readonly isRetryable: boolean;
  /** It would have been the same for any URL: nothing listens, or robots.txt cannot be had. */
  readonly isHostWide?: boolean;
  /** The site wants fewer requests, and `isTimed` if it said for how long. */
  readonly isRefusal?: boolean;
  readonly isTimed?: boolean;
  /** It is not retried, yet is what a wall gives to everybody, as a 401 or a 403 is. */
  readonly isShut?: boolean;
  readonly error?: DownloadError;
}

/** Nothing for an answer that cannot show whether the site is behind a wall. */
export function answerOf(
  request: RequestRecord,
  download: Download,
  settings: Settings,
  comparedWith: readonly (Answer | undefined)[],
): Answer | undefined {
  const { response, refusal, ageMs } = download;
  const { status } = response;
  if (ageMs !== undefined) return undefined;
  if (refusal === "blocked") {
    const failure = {
      kind: "blocked",
      message: "It answers with a block page.",
      isRetryable: true,
    } as const;
    return { type: "failure", key: "blocked", failure };
  }
  if (status < 300 && download.isRendered && hasFetchedNotice(response))
    return { type: "page", key: NOTICE };
  if (status < 300 || status === 304) {
    const isKnownLength = (length: number): boolean =>
      comparedWith.some((other) => other?.type === "page" && other.key === length);
    return { type: "page", ...pageKeyOf(response.body, isKnownLength) };
  }
  if (isHandled(status, request, settings) || (status === 401 && request.errback)) return undefined;
  const headers = headerRecordOf(response);
  if (isRedirect(status, headers)) {
    // A logout leads to the login by right. Asked for again, it would end each new session.
    if (isLogoutUrl(request.url)) return undefined;
    const target = URL.parse(String(headers.location), request.url);
    return { type: "redirect", key: withoutQuery(target?.href ?? "") };
  }
  const failure: Failure = {
    kind: "status",
    message: `It answers with status ${status}.`,
    isRetryable: faultOfResponse(download, settings) !== undefined,
    isShut: status === 401 || status === 403,
    isRefusal: refusal !== undefined,
    isTimed: refusal !== undefined && headers["retry-after"] !== undefined,
  };
  return { type: "failure", key: status, failure };
}

/** A page's shell may come from a cache while its site's API shows the closed sign. */
function hasFetchedNotice({ url, fetched }: Response): boolean {
  return fetched.some((each) => isHtml(each) && isNotice(each.body) && isSameSite(each.url, url));
}

/** As `answerOf`, for a request that got no response. */
export function answerOfError(error: unknown): Answer | undefined {
  if (
    error instanceof RequestError &&
    error.kind === "spider" &&
    error.cause instanceof RequestError
  )
    return answerToMiddleware(error.cause);
  if (error instanceof DownloadError && error.isSuspect) {
    const { kind, message } = error;
    const failure = { kind, message, isRetryable: false, isShut: true };
    return { type: "failure", key: kind, failure };
  }
  if (!(error instanceof DownloadError) || !error.isRetryable || error instanceof Postponed)
    return undefined;
  const { kind, message } = error;
  const isHostWide = error.isHostWide || ["dns", "refused", "proxy"].includes(kind);
  return {
    type: "failure",
    key: kind,
    failure: { kind, message, isRetryable: true, isHostWide, error },
  };
}

/** What a middleware fetched for a request, such as a token, has failed. Its retries are spent already. */
function answerToMiddleware({ kind, message, response }: RequestError): Answer | undefined {
  const status = response?.status;
  const isShut = status
    ? status >= 500 || [401, 403, 429].includes(status)
    : kind !== "spider" && kind !== "skipped";
  return isShut
    ? {
        type: "failure",
        key: status ?? kind,
        failure: { kind, message, isRetryable: false, isShut },
      }
    : undefined;
}

/** Empty pages are never the same: an API may well give many. */
export function isSame(a: Answer, b: Answer): boolean {
  if (a.type !== b.type || a.key !== b.key || a.key === 0) return false;
  return a.checksum === undefined || b.checksum === undefined || a.checksum === b.checksum;
}

/** Whether it is the sort of answer that a wall gives to everybody. */
export function isShutOut({ failure }: Answer): boolean {
  return failure !== undefined && (failure.isRetryable || failure.isShut === true);
}

/** Whether it says that the site is closed, by a page's heading or by where it redirects to. */
export function isClosedSign({ type, key }: Answer): boolean {
  return key === NOTICE || (type === "redirect" && CLOSED_PATH.test(String(key)));
}

export function leadsToLogin({ type, key }: Answer): boolean {
  return type === "redirect" && LOGIN_PATH.test(String(key));
}

/** Whether it redirects to a login, a consent page or a challenge, which is never how a page or a list ends. */
export function leadsToGate(answer: Answer): boolean {
  return leadsToLogin(answer) || (answer.type === "redirect" && GATE_PATH.test(String(answer.key)));
}

/** Whether it is the URL of a login, a consent page, a challenge or a closed sign. */
export function isGate(url: string): boolean {
  const answer: Answer = { type: "redirect", key: withoutQuery(url) };
  return leadsToGate(answer) || isClosedSign(answer);
}

export function isLoginUrl(url: string): boolean {
  return LOGIN_PATH.test(withoutQuery(url));
}

export function isLogoutUrl(url: string): boolean {
  return LOGOUT_PATH.test(withoutQuery(url));
}

/** One wall may have several faces: a 401 or a 503 from the API, and a login or a closed sign for the pages. */
export function turnsAway(answer: Answer): boolean {
  return leadsToLogin(answer) || isClosedSign(answer);
}

/** Whether an answer is the wall's own, or another that shuts us out. */
export function isFromWall(answer: Answer, wall: Answer): boolean {
  return isSame(answer, wall) || isShutOut(answer);
}

/** A sentence for the log. */
export function describe(answer: Answer): string {
  const { type, key, failure } = answer;
  if (key === NOTICE)
    return "It answers every URL with a challenge, or a notice that it is closed.";
  if (type === "page") return "It answers every URL with the same page.";
  if (failure) return failure.message;
  const cause = leadsToLogin(answer)
    ? " A login may have expired that crawl cannot repeat. A middleware can renew it, or onStart() in the next run."
    : "";
  return `It redirects every URL to ${shownUrl(String(key))}.${cause}`;
}

/** What the live view and the report call the wait. */
export function limitNameOf({ type, key, failure }: Answer): string {
  if (failure?.isRetryable && !failure.isRefusal && key !== "blocked") return "outage";
  return `wall (${{ page: "same page", redirect: "redirect", failure: key }[type]})`;
}
