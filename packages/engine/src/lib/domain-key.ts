import { createRequire } from "node:module";

// Loaded as CommonJS: importing it as a module makes Node scan its whole suffix list for exports.
const { getDomain } = createRequire(import.meta.url)("tldts") as typeof import("tldts");

/** A page's links come in runs to one origin, and one string is hashed only once, however often it is looked up. */
let lastOrigin = "";

/** The origin of a URL in the form that `URL.href` gives, without the cost of parsing it. */
export function originOf(href: string): string {
  const hostAt = href.indexOf("//") + 2;
  const origin = href.slice(0, href.indexOf("/", hostAt));
  if (origin === lastOrigin) return lastOrigin;
  if (!origin.includes("@")) return (lastOrigin = origin);
  return origin.slice(0, hostAt) + origin.slice(origin.lastIndexOf("@") + 1);
}

export function withoutQuery(url: string): string {
  const end = url.search(/[?#]/);
  return end < 0 ? url : url.slice(0, end);
}

export function hostOf(origin: string): string {
  return origin.slice(origin.indexOf("//") + 2).replace(/\.?(:\d+)?$/, "");
}

/** By the public suffix list, private suffixes included. A host that has none is its own. */
export function registrableDomainOf(host: string): string {
  return getDomain(host, { allowPrivateDomains: true, extractHostname: false }) ?? host;
}

/** The domain whose limits an origin keeps to: the nearest named host, or its registrable domain. */
export function domainKeyOf(origin: string, named: { has(host: string): boolean }): string {
  let host = hostOf(origin);
  const registrable = registrableDomainOf(host);
  while (host.length > registrable.length && !named.has(host)) {
    host = host.slice(host.indexOf(".") + 1);
  }
  return host;
}

export function isSameSite(url: string, other: string): boolean {
  return siteOf(url) === siteOf(other);
}

/** The registrable domain of a URL, which its cookies and logins can span. */
export function siteOf(url: string): string {
  return registrableDomainOf(hostOf(originOf(url)));
}
