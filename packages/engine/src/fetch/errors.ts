import {
  type FailureKind,
  type Request,
  RequestError,
  type Response,
  type SkipReason,
} from "@crawl/core";
import { messageOf } from "@crawl/core/internal";
import { SKIP_EXPLANATIONS } from "../context/outcomes.js";

/** A send that failed, before anyone has decided whether to try again. */
export class DownloadError extends RequestError {
  /** The same request might succeed later. */
  readonly mayPass: boolean;
  /** The server may have acted on it. */
  readonly wasSent: boolean;

  constructor(
    kind: FailureKind,
    message: string,
    details: {
      request: Request;
      response?: Response;
      cause?: unknown;
      mayPass: boolean;
      wasSent: boolean;
    },
  ) {
    super(kind, message, details);
    this.mayPass = details.mayPass;
    this.wasSent = details.wasSent;
  }
}

/** A request that the crawl's own rules leave out. */
export class SkipError extends RequestError {
  constructor(
    readonly reason: SkipReason,
    request: Request,
  ) {
    super("skipped", `The request was left out: ${SKIP_EXPLANATIONS[reason]}.`, { request });
  }
}

/** Wraps what the spider's own code threw. */
export function spiderError(
  where: string,
  cause: unknown,
  request: Request,
  response?: Response,
): RequestError {
  const what = messageOf(cause);
  return new RequestError("spider", `Error in ${where}: ${what}`, { request, response, cause });
}
