import { createRequire } from "node:module";
import { isIP } from "node:net";
import { HEADER_VALUE } from "@crawl/core/internal";
import type * as ToughCookie from "tough-cookie";
import { registrableDomainOf } from "../lib/domain-key.js";
import { trimmed } from "../transport/header-values.js";
import { isLoopbackHost } from "../transport/http/network/addresses.js";

/** A stored cookie, as plain JSON. Its name and value have one character for each byte. */
export interface Cookie {
  name: string;
  value: string;
  domain: string;
  hostOnly: boolean;
  path: string;
  secure: boolean;
  /** Absent from a session cookie. */
  expiresMs?: number;
  httpOnly?: true;
  /** Absent if it is medium. */
  priority?: -1 | 1;
  /** A digest of the pasted cookie that it renews. Once dead it is still kept, so that the pasted one stays gone. */
  renews?: string;
}

/** Both limits are those of browsers (RFC 6265bis). */
const MAX_COOKIE_BYTES = 4096;
const MAX_LIFETIME_MS = 400 * 86_400_000;

let library: typeof ToughCookie | undefined;
const tough = (): typeof ToughCookie =>
  (library ??= createRequire(import.meta.url)("tough-cookie") as typeof ToughCookie);

/** The widest domain that a host may share cookies with. */
export function cookieDomainOf(host: string): string {
  return host.startsWith("[") || host.endsWith(".") ? host : registrableDomainOf(host);
}

/**
 * Reads one `Set-Cookie` line. It gives nothing for one that a browser would ignore. `serverNowMs`
 * is the time by the clock that wrote its `Expires`.
 */
export function parseCookie(
  line: string,
  url: URL,
  nowMs: number,
  serverNowMs: number,
): Cookie | undefined {
  const pair = line.split(";", 1)[0]!;
  const equalsAt = pair.indexOf("=");
  const name = trimmed(pair.slice(0, Math.max(equalsAt, 0)));
  const value = trimmed(pair.slice(equalsAt + 1));
  const size = name.length + value.length;
  if (size === 0 || size > MAX_COOKIE_BYTES || !HEADER_VALUE.test(pair)) return undefined;

  // The library reads only the attributes: it refuses or damages values that browsers keep.
  const parsed = tough().Cookie.parse(`_=${line.slice(pair.length)}`)!;
  const { secure } = parsed;
  const domain = parsed.domain ?? url.hostname;
  const isOwn = covers(domain, url.hostname) && covers(cookieDomainOf(url.hostname), domain);
  const path = parsed.path ?? tough().defaultPath(url.pathname);
  if (!isOwn || path.length > MAX_COOKIE_BYTES || (secure && !isSecure(url))) return undefined;

  const cookie: Cookie = { name, value, domain, hostOnly: !parsed.domain, path, secure };
  const lifeMs = (parsed.expiryTime(new Date(serverNowMs)) ?? Infinity) - serverNowMs;
  if (lifeMs < Infinity)
    cookie.expiresMs = nowMs + Math.max(Math.min(lifeMs, MAX_LIFETIME_MS), -MAX_LIFETIME_MS);
  if (parsed.httpOnly) cookie.httpOnly = true;
  const priority = /;\s*priority\s*=\s*(low|high)\s*(;|$)/i.exec(line)?.[1]!.toLowerCase();
  if (priority) cookie.priority = priority === "high" ? 1 : -1;
  return keepsItsPrefix(cookie) ? cookie : undefined;
}

/** Nothing, unless it is a `Date` header that can be read. */
export function timeOf(date: string | undefined): number | undefined {
  return date ? tough().parseDate(date)?.getTime() : undefined;
}

/** Whether the one takes the other's place. */
export function isSameCookie(a: Cookie, b: Cookie): boolean {
  if (a.name !== b.name || a.domain !== b.domain || a.path !== b.path) return false;
  return a.hostOnly === b.hostOnly || isIP(a.domain) !== 0; // An address has no subdomains.
}

/** A page that is not secure may neither replace a `Secure` cookie nor hide it behind one of its name. */
export function isGuardedBy(kept: Cookie, cookie: Cookie, source: URL): boolean {
  return (
    kept.secure &&
    kept.name === cookie.name &&
    !isSecure(source) &&
    (covers(kept.domain, cookie.domain) || covers(cookie.domain, kept.domain)) &&
    tough().pathMatch(cookie.path, kept.path)
  );
}

/** Whether a request to this URL carries the cookie, if it has not expired. */
export function appliesTo(cookie: Cookie, url: URL): boolean {
  return (
    (cookie.hostOnly ? cookie.domain === url.hostname : covers(cookie.domain, url.hostname)) &&
    tough().pathMatch(url.pathname, cookie.path) &&
    (!cookie.secure || isSecure(url))
  );
}

export function isLive({ expiresMs = Infinity }: Cookie, nowMs: number): boolean {
  return expiresMs > nowMs;
}

function covers(domain: string, host: string): boolean {
  return host === domain || host.endsWith(`.${domain}`);
}

function isSecure(url: URL): boolean {
  return url.protocol === "https:" || isLoopbackHost(url.hostname);
}

function keepsItsPrefix({ name, secure, hostOnly, path }: Cookie): boolean {
  if (/^__host-/i.test(name)) return secure && hostOnly && path === "/";
  return secure || !/^__secure-/i.test(name);
}
