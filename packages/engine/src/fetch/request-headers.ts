import { ACCEPT_JSON, type RequestRecord, type Settings, settingsFor } from "@crawl/core/internal";
import { onlyHarmless } from "../transport/credentials.js";
import type { Call } from "./call.js";

const ACCEPT = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8";
const MAX_REFERER_LENGTH = 4096;

/** The headers to send. The request's outrank the domain's, which outrank the spider's. */
export function headersFor(
  request: RequestRecord,
  settings: Settings,
  domainHeaders: Readonly<Record<string, string>>,
  withJar: Call["cookies"],
): Record<string, string> {
  const forPage = request.prefersJson ? ACCEPT_JSON : ACCEPT;
  const accept = request.saveTo ? "*/*" : forPage;
  const headers: Record<string, string> = { "user-agent": settings.userAgent, accept };
  const referer = request.referer && refererFor(request.referer, request.url);
  if (referer) headers.referer = referer;

  const spiderHeaders = spiderHeadersFor(request, settings);
  Object.assign(headers, spiderHeaders, domainHeaders, request.headers);
  const cookie = withJar ? withJar(headers.cookie) : headers.cookie;
  if (cookie) headers.cookie = cookie;
  else if (headers.cookie) delete headers.cookie;
  return headers;
}

/** The `User-Agent` among those headers. */
export function userAgentFor(
  { headers }: RequestRecord,
  settings: Settings,
  domain: string,
): string {
  const ofDomain = settingsFor(settings, domain).headers["user-agent"];
  return headers?.["user-agent"] ?? ofDomain ?? settings.userAgent;
}

/** The spider's secrets are for the origins that the user named, not those that sites name. */
function spiderHeadersFor(
  { homeOrigin }: RequestRecord,
  { headers }: Settings,
): Settings["headers"] {
  return homeOrigin === undefined ? headers : onlyHarmless(headers);
}

/** The browsers' default policy, `strict-origin-when-cross-origin`. */
function refererFor(page: string, target: string): string | undefined {
  const from = URL.parse(page);
  if (!from || (from.protocol === "https:" && !target.startsWith("https:"))) return undefined;
  const { origin } = from;
  const isSameOrigin = target.startsWith(`${origin}/`) || new URL(target).origin === origin;
  const full = origin + from.pathname + from.search;
  return isSameOrigin && full.length <= MAX_REFERER_LENGTH ? full : `${origin}/`;
}
