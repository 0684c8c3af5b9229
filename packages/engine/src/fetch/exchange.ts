import type { Answer } from "@crawl/core";
import {
  type HeaderRecord,
  type RequestRecord,
  type Settings,
  settingsFor,
} from "@crawl/core/internal";
import { headersFor } from "./request-headers.js";
import type { Exchange } from "../transport/transport.js";

interface Circumstances extends Pick<Exchange, "isCalledOff" | "onSend"> {
  settings: Settings;
  domain: string;
  cookies: string | undefined;
}

/** What to put on the wire for a request: its own options, else the spider's. */
export function exchangeFor(
  request: RequestRecord,
  { settings, domain, cookies, isCalledOff, onSend }: Circumstances,
): Exchange {
  const domainHeaders = settingsFor(settings, domain).headers;
  return {
    url: request.url,
    method: request.method ?? "GET",
    headers: headersFor(request, settings, domainHeaders, cookies),
    body: request.body,
    timeoutMs: request.timeoutMs ?? settings.timeoutMs,
    proxy: request.proxy ?? settings.proxy,
    publicOnly: request.publicOnly === true && !settings.allowPrivateAddresses,
    isCalledOff,
    onSend,
  };
}

/** Whether a response's body is wanted. One that gives no type is, for it may be a page. */
export function isAccepted(
  types: readonly string[],
  status: number,
  headers: Answer["headers"],
): boolean {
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
