import {
  type FailureKind,
  type Request,
  RequestError,
  type Response,
  type SkipReason,
} from "@crawl/core";
import { messageOf, redactText, requestOf, type RequestRecord } from "@crawl/core/internal";
import { SKIP_EXPLANATIONS } from "../stats/outcomes.js";

/** A send that failed, before anyone has decided whether to try again. */
export class DownloadError extends RequestError {
  /** The same request might succeed later. */
  readonly isRetryable: boolean = false;
  /** The server may have acted on it. */
  readonly wasSent: boolean = false;
  /** The fault was the connection's and not the site's, so it can go again at once. */
  readonly isSafeToResend: boolean = false;
  /** Any other URL of the origin would have failed in the same way. */
  readonly isHostWide: boolean = false;
  /** It is not retried, yet may be a wall's doing. */
  readonly isSuspect: boolean = false;

  constructor(kind: FailureKind, message: string, details: Details) {
    const { request, cause, ...prospects } = details;
    super(kind, message, { request, cause });
    Object.assign(this, prospects);
  }
}

type Details = Partial<Omit<DownloadError, keyof RequestError>> & {
  request: Request;
  cause?: unknown;
};

/** A step's answer of "later". It costs no attempt: the queue takes the request back, and `this.fetch` waits. */
export class Postponed extends DownloadError {
  constructor(
    request: RequestRecord,
    /** For one that was sent in vain. It comes back as a retry does, and so lets others go first. */
    readonly untilMs?: number,
  ) {
    const message = "The request was not sent, and will be when its host is ready for it.";
    super("connection", message, { request: requestOf(request), isRetryable: true });
  }
}

/** A request that the crawl's own rules leave out. */
export class SkipError extends RequestError {
  constructor(
    readonly reason: SkipReason,
    request: RequestRecord,
  ) {
    const message = `The request was left out: ${SKIP_EXPLANATIONS[reason]}.`;
    super("skipped", message, { request: requestOf(request) });
  }
}

/** Wraps what the spider's own code threw. */
export function spiderError(
  where: string,
  cause: unknown,
  request: Request,
  response?: Response,
): RequestError {
  const what = redactText(messageOf(cause));
  return new RequestError("spider", `Error in ${where}: ${what}`, { request, response, cause });
}
