import { unescape } from "node:querystring";
import type { RequestRecord } from "@crawl/core/internal";
import { originOf } from "../lib/domain-key.js";

type HeaderValues = Readonly<Record<string, string>>;

/** The `homeOrigin` of a request whose URL may have come from anywhere. No URL has this origin. */
export const NO_HOME = "null";

/** Any header may hold a secret, so only these go to an origin that the user has not named. */
const HARMLESS =
  /^(accept(-(charset|encoding|language))?|content-(encoding|language|type)|sec-ch-ua(-.+)?|sec-fetch-(dest|mode|site|user)|user-agent|from|referer|origin|cache-control|pragma|range|if-modified-since|priority|dnt|sec-gpc|save-data|upgrade-insecure-requests|x-requested-with)$/;
const CREDENTIAL = /auth|cookie|token|key|secret|session|passw|credential|signature|jwt|[cx]srf/;

export function isHarmless(name: string): boolean {
  return HARMLESS.test(name);
}

export function onlyHarmless(headers: HeaderValues): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => isHarmless(name)));
}

/** For `https://host`, `http://host`: what has been sent there in the clear may follow it to TLS. */
export function insecureTwinOf(origin: string): string {
  return /:\d+$/.test(origin) ? origin : origin.replace("https:", "http:");
}

/** Whether redirects have taken a request to another origin than it was made for. */
export function isRedirectedAway({ url, redirects }: RequestRecord): boolean {
  if (!redirects) return false;
  const [first, origin] = [originOf(redirects[0]!), originOf(url)];
  return first !== origin && first !== insecureTwinOf(origin);
}

/** A guess by name, which must never decide what is sent. */
export function isCredential(name: string): boolean {
  return CREDENTIAL.test(name);
}

export function withoutCredentials(headers: HeaderValues): HeaderValues {
  if (!Object.keys(headers).some(isCredential)) return headers;
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !isCredential(name)));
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
