import type { Response } from "@crawl/core";
import { headerRecordOf, isHttpUrl, shownUrl, type RequestRecord } from "@crawl/core/internal";
import { insecureTwinOf, onlyHarmless, traceHome } from "../transport/credentials.js";
import { isRedirect, urlTextOf } from "../transport/header-values.js";
import { refreshTargetOf } from "./refresh.js";
import { TransportError } from "../transport/transport.js";

/** The next hop, if the response is a redirect or soon refreshes. */
export function redirectFrom(
  request: RequestRecord,
  response: Response,
): RequestRecord | undefined {
  const headers = headerRecordOf(response);
  if (isRedirect(response.status, headers)) {
    const hop = hopTo(locationOf(headers.location!, request.url), request);
    return turnsIntoGet(response.status, request.method) ? asGet(hop) : hop;
  }
  const target = refreshTargetOf(request, response);
  return target && { ...asGet(hopTo(target, request)), referer: response.url };
}

function locationOf(header: string | string[], base: string): URL {
  const [location = "", ...others] = new Set([header].flat());
  if (others.length > 0) throw badRedirect("The redirect has several different Location headers.");

  const text = urlTextOf(location);
  const target = URL.parse(text, base);
  if (!isHttpUrl(target)) {
    const shown = JSON.stringify(shownUrl(text));
    throw badRedirect(`The redirect leads to ${shown}, which is not an http(s) URL.`);
  }
  if (!text.includes("#")) target.hash = new URL(base).hash;
  return target;
}

function badRedirect(message: string): TransportError {
  return new TransportError("badRedirect", "never", message);
}

export function hopTo(target: URL, request: RequestRecord): RequestRecord {
  const { failedAttempts: _attempts, notBeforeMs: _notBefore, ...hop } = request;
  const from = new URL(request.url);
  if (target.origin !== from.origin && insecureTwinOf(target.origin) !== from.origin) {
    if (hop.headers) hop.headers = onlyHarmless(hop.headers);
  } else if (!target.username && !target.password) {
    // A browser stays logged in to the origin, even if the Location is absolute.
    target.username = from.username;
    target.password = from.password;
  }
  hop.url = target.href;
  hop.redirects = [...(request.redirects ?? []), request.url];
  traceHome(hop, request);
  return hop;
}

/** A hop back to the first GET of its chain, which can give a new URL for one that has expired. */
export function hopToStart(hop: RequestRecord): RequestRecord | undefined {
  const { redirects = [], chainStart = redirects.length, issued } = hop;
  const start = redirects[chainStart];
  if (start === undefined || hop.retry === false) return undefined;
  return {
    ...hopTo(new URL(start), hop),
    ...(issued?.headers && { headers: issued.headers }),
    redirects: redirects.slice(0, chainStart + 1),
    chainStart: chainStart + 1,
  };
}

function turnsIntoGet(status: number, method = "GET"): boolean {
  return status === 303 ? method !== "HEAD" : status <= 302 && method === "POST";
}

function asGet({ method: _method, body: _body, ...hop }: RequestRecord): RequestRecord {
  if (!hop.headers) return hop;
  const kept = Object.entries(hop.headers).filter(([name]) => !name.startsWith("content-"));
  return { ...hop, headers: Object.fromEntries(kept) };
}
