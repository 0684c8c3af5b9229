import type { Request } from "./request.js";
import type { Response } from "../response/response.js";

/** Why a request failed. */
export type FailureKind =
  /** The host's name did not resolve. */
  | "dns"
  /** Nothing accepted the connection. */
  | "refused"
  /** The connection broke, or the body was cut short. */
  | "connection"
  /** The handshake failed, or the certificate was not trusted. */
  | "tls"
  /** The proxy could not be reached, or would not carry the request. */
  | "proxy"
  /** The exchange outlasted `timeout`. */
  | "timeout"
  /** The answer was not HTTP, or its body could not be decompressed. */
  | "protocol"
  /** The URL, the headers, the body, or the depth or size of the markup passed its limit. */
  | "tooLarge"
  /** A public page led to a loopback, private or link-local address. */
  | "privateAddress"
  /** The status was neither 2xx nor in `handleStatuses`. */
  | "status"
  /** The spider's `isBlocked` said so on every attempt. */
  | "blocked"
  /** There were more redirects than `maxRedirects`. */
  | "redirectLoop"
  /** A redirect led to something other than an http(s) URL. */
  | "badRedirect"
  /** The page crashed its browser tab, or could not be rendered as asked. */
  | "render"
  /** `this.fetch` was asked for something that the crawl's own rules leave out. */
  | "skipped"
  /** A callback, hook, middleware or pipeline threw; the error is in `cause`. */
  | "spider";

/** A request that failed for good, as `errback`, `onError` and callers of `this.fetch` get it. */
export class RequestError<Meta = any> extends Error {
  override readonly name = "RequestError";
  /** Why it failed. */
  readonly kind: FailureKind;
  /** The request that failed. */
  readonly request: Request<Meta>;
  /** The last response, if there was one. */
  readonly response: Response<Meta> | undefined;

  constructor(
    kind: FailureKind,
    message: string,
    details: { request: Request<Meta>; response?: Response<Meta>; cause?: unknown },
  ) {
    super(message, "cause" in details ? { cause: details.cause } : undefined);
    this.kind = kind;
    this.request = details.request;
    this.response = details.response;
  }
}
