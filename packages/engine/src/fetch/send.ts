import { type Answer, Response } from "@crawl/core";
import {
  type HeaderRecord,
  offerIndex,
  requestOf,
  type RequestRecord,
  type Settings,
  settingsFor,
} from "@crawl/core/internal";
import { hostOf } from "../lib/domain-key.js";
import type { Uses } from "../store/run-parts.js";
import { isRefusal } from "../throttles/refusal.js";
import { readBody, type Unpack } from "../transport/read-body.js";
import {
  CalmDownError,
  type Exchange,
  type Transport,
  TransportError,
  type WholeResponse,
  type WireResponse,
} from "../transport/transport.js";
import type { BodySink, Call, Download, Fetch, FetchStep, Received } from "./call.js";
import { DownloadError, SkipError } from "./errors.js";
import type { Homes } from "./homes.js";
import { headersFor } from "./request-headers.js";

type ChooseTransport = (request: RequestRecord) => Transport;

export interface SendParts extends Uses<"settings"> {
  homes: Homes;
  transportFor: ChooseTransport;
  unpack: Unpack;
}

const NO_BODY: Received = { body: new Uint8Array(), wireBytes: 0 };

/** The end of the chain: one exchange with the request's transport. */
export function send(parts: SendParts): Fetch {
  const { transportFor, settings, homes } = parts;
  return async (call) => {
    const { request, origin, purpose } = call;
    const permit = call.permit!;
    const sink = sinkOf(call);
    const plain = exchangeFor(call, settings);
    const exchange = sink ? { ...plain, headers: sink.headersFor(plain) } : plain;
    if (request.homeOrigin && purpose === "page") {
      const withheld = Object.keys(settings.headers).filter((name) => !(name in exchange.headers));
      const fix = `To send them, set domains = { "${hostOf(origin.name)}": {} }.`;
      homes.warnOfWithheld("The spider's headers", withheld, origin.name, fix);
    }
    try {
      return await receive(call, await transportFor(request).send(exchange), parts);
    } catch (cause) {
      if (!(cause instanceof TransportError)) throw cause;
      const { kind, message, recovery } = cause;
      const blocked = cause instanceof CalmDownError;
      if (blocked) origin.domain.tally.refusals++;
      const isSafeToResend = recovery === "resend";
      // A proxy's fault is not the site's, so its throttles do not hear of it.
      if (blocked || (!isSafeToResend && kind !== "proxy"))
        permit.answered({ url: request.url, failure: kind, headers: {}, blocked });
      throw new DownloadError(kind, message, {
        request: requestOf(request),
        cause,
        isRetryable: recovery !== "never" || kind === "dns" || kind === "refused",
        wasSent: permit.isSent && !isSafeToResend,
        isSafeToResend,
      });
    }
  };
}

/** A middleware may send another request on the way, such as a login, whose answer is not the file. */
function sinkOf({ sink, request, asked }: Call): BodySink | undefined {
  return sink && (request.saveTo || request.url === asked?.url) ? sink : undefined;
}

/** What to put on the wire. The request's options outrank the spider's settings. */
function exchangeFor(call: Call, settings: Settings): Exchange {
  const { request, origin, cookies, permit } = call;
  return {
    url: request.url,
    method: request.method ?? "GET",
    headers: headersFor(
      request,
      settings,
      settingsFor(settings, origin.domain.key).headers,
      cookies,
    ),
    body: request.body,
    timeoutMs: request.timeoutMs ?? settings.timeoutMs,
    proxy: request.proxy ?? settings.proxy,
    publicOnly: request.publicOnly === true && !settings.allowPrivateAddresses,
    signal: call.ofPage?.signal,
    isCalledOff: () => permit!.isRevoked,
    onSend: () => permit!.sent(),
  };
}

async function receive(
  call: Call,
  head: WireResponse,
  { settings, unpack }: SendParts,
): Promise<Download> {
  const { request, origin, purpose, permit } = call;
  const { status, isPublic } = head;
  const headers = joinedHeaders(head.headers);
  permit!.heard();
  permit!.address = head.address;
  origin.domain.answered.add(origin.name);
  // A refusal with a good status is no page, and is tried again as a block page is.
  const refusal = isRefusal(status, headers) ? (status < 400 ? "blocked" : "status") : undefined;
  // A refusal must stop the next send now, however long its body takes.
  const tell = (): void => permit!.answered({ url: request.url, status, headers, blocked: false });
  if (refusal) tell();

  // The spider's types are those of its pages, and a file's size is no bound for an error page.
  const sink = sinkOf(call);
  const types = request.acceptTypes ?? (sink ? [] : settings.acceptTypes);
  const maxBytes = (sink ? undefined : request.maxResponseSize) ?? settings.maxResponseSize;
  const isDeclined = !isAccepted(types, status, headers);
  let received = NO_BODY;
  if (isDeclined) head.body.cancel();
  else if (sink && status < 300 && !refusal) received = await sink.receive(head, tell);
  else received = await readBody(head, { maxBytes, truncate: purpose === "robots" }, unpack);
  const { body, wireBytes, isStreamed, takeIndex } = received;
  const wire = { status, headers: head.headers, isPublic, body, wireBytes };
  const response = responseOf(request, wire);
  offerIndex(response, takeIndex);
  return { response, wire, refusal, isDeclined, isStreamed };
}

export function responseOf(
  request: RequestRecord,
  { status, headers, body }: WholeResponse,
): Response {
  return new Response(request.url, { status, headers, body, request: requestOf(request) });
}

/** Skips a response whose body was declined, once the steps below have learnt from its head. */
export const acceptTypes: FetchStep = async (call, next) => {
  const download = await next(call);
  if (download.isDeclined) throw new SkipError("acceptTypes", call.request);
  return download;
};

/** A response that gives no type is accepted, since it may be a page. */
function isAccepted(types: readonly string[], status: number, headers: Answer["headers"]): boolean {
  if (types.length === 0 || status >= 300) return true;
  const type = headers["content-type"]?.split(/[;,]/, 1)[0]!.trim().toLowerCase();
  if (!type) return true;
  const patterns = [type, `${type.split("/", 1)[0]}/*`, "*/*"];
  return types.some((accepted) => patterns.includes(accepted.toLowerCase()));
}

/** Headers as throttles see them, with one string for each name. */
export function joinedHeaders(headers: HeaderRecord): Answer["headers"] {
  let joined = headers;
  for (const name in headers) {
    const value = headers[name];
    if (!Array.isArray(value)) continue;
    if (joined === headers) joined = { ...headers };
    joined[name] = value.join(", ");
  }
  return joined as Answer["headers"];
}
