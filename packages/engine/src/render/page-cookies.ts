import type { CookieJars } from "../cookies/cookie-jars.js";
import type { Cookie } from "../cookies/cookie.js";
import type { PageCookies } from "./renderer.js";

/** With no jar, a page reads no cookies, and what it writes is lost. */
export function pageCookies(jars: CookieJars, jar: string | undefined): PageCookies {
  if (jar === undefined) return { read: () => [], write() {} };
  return {
    read: (url) => jars.ofSite(jar, url),
    // As a `Set-Cookie` line, so that the jar's own checks and limits apply.
    write: (cookie) => void jars.store(jar, `https://${cookie.domain}/`, setCookieOf(cookie)),
  };
}

function setCookieOf(cookie: Cookie): string {
  const { name, value, domain, hostOnly, path, secure, httpOnly, expiresMs } = cookie;
  const fields = [
    name ? `${name}=${value}` : value,
    `Path=${path}`,
    !hostOnly && `Domain=${domain}`,
    secure && "Secure",
    httpOnly && "HttpOnly",
    expiresMs !== undefined && `Expires=${new Date(expiresMs).toUTCString()}`,
  ];
  return fields.filter(Boolean).join("; ");
}
