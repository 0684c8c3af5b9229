import {
  type FailureKind,
  type Request,
  RequestError,
  type Response,
  type SkipReason,
} from "@crawl/core";
import { messageOf, redactText, requestOf, type RequestRecord } from "@crawl/core/internal";
import { SKIP_EXPLANATIONS } from "../stats/outcomes.js";

interface Prospects {
  /** The same request might succeed later. */
  isRetryable?: boolean;
  /** The server may have acted on it. */
  wasSent?: boolean;
  /** The fault was the connection's and not the site's, so it can go again at once. */
  isSafeToResend?: boolean;
  /** Any other URL of the origin would have failed in the same way. */
  isHostWide?: boolean;
  /** It is not retried, yet may be a wall's doing. */
  isSuspect?: boolean;
}

/** A send that failed, before anyone has decided whether to try again. */
export class DownloadError extends RequestError {
  readonly isRetryable: boolean;
  readonly wasSent: boolean;
  readonly isSafeToResend: boolean;
  readonly isHostWide: boolean;
  readonly isSuspect: boolean;

  constructor(
    kind: FailureKind,
    message: string,
    details: Prospects & { request: Request; cause?: unknown },
  ) {
    super(kind, message, details);
    this.isRetryable = details.isRetryable ?? false;
    this.wasSent = details.wasSent ?? false;
    this.isSafeToResend = details.isSafeToResend ?? false;
    this.isHostWide = details.isHostWide ?? false;
    this.isSuspect = details.isSuspect ?? false;
  }
}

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
