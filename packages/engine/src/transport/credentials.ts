import { unescape } from "node:querystring";
import type { RequestRecord } from "@crawl/core/internal";
import { originOf } from "../lib/domain-key.js";

type HeaderValues = Readonly<Record<string, string>>;

/** Any header may hold a secret, so a redirect takes only these to another origin. */
const HARMLESS =
  /^(accept(-.+)?|content-.+|sec-(ch|fetch)-.+|user-agent|from|referer|cache-control|pragma|range|priority|dnt|sec-gpc|upgrade-insecure-requests|x-requested-with)$/;
const CREDENTIAL = /auth|cookie|token|key|secret|session|passw|credential|signature|jwt|[cx]srf/;

export function onlyHarmless(headers: HeaderValues): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => HARMLESS.test(name)));
}

export function withoutCredentials(headers: HeaderValues): HeaderValues {
  if (!Object.keys(headers).some((name) => CREDENTIAL.test(name))) return headers;
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !CREDENTIAL.test(name)));
}

/** Sets `homeOrigin`, where its chain of links and redirects began, if the request has left it. */
export function traceHome(request: RequestRecord, source: RequestRecord): void {
  const home = source.homeOrigin ?? originOf(source.url);
  if (originOf(request.url) !== home) request.homeOrigin = home;
  else if (request.homeOrigin) delete request.homeOrigin;
}

/** The value for `Authorization` or `Proxy-Authorization` that a URL's userinfo stands for. */
export function basicAuthOf({ username, password }: URL): string | undefined {
  if (!username && !password) return undefined;
  return `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString("base64")}`;
}
