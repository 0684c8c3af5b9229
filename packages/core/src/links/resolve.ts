import { encodeQuery } from "@crawl/html";
import { browserHref } from "./browser-href.js";
import type { Page } from "./page.js";
import { resolvePlain } from "./resolve-plain.js";

const ABSOLUTE_HTTP = /^https?:\/\//;
const NON_ASCII = /[\x80-\uFFFF]/;

/** The URL that a browser makes of a link. It is a new string, which keeps no page in memory. */
export function resolve(href: string, page: Page): string | undefined {
  return resolvePlain(href, page) ?? parse(href, page);
}

/** Like `resolve`, for a link that can be downloaded: not blank, `mailto:` or `javascript:`. */
export function resolveHttp(href: string | undefined, page: Page): string | undefined {
  if (href === undefined) return undefined;
  const plain = resolvePlain(href, page);
  if (plain !== undefined || !href.trim()) return plain;
  const url = parse(href, page);
  return url !== undefined && ABSOLUTE_HTTP.test(url) ? url : undefined;
}

export function withoutFragment(url: string): string {
  const hash = url.indexOf("#");
  return hash < 0 ? url : url.slice(0, hash);
}

/** The fragment, if it is one by which a scripted site names a page: `#/tea/7` or `#!tea`. */
export function routeOf(url: string): string {
  const hash = url.indexOf("#");
  if (hash < 0) return "";
  const fragment = url.slice(hash);
  return /^#(!?\/.|![^/])/.test(fragment) ? fragment : "";
}

function parse(href: string, page: Page): string | undefined {
  const link = NON_ASCII.test(href) ? withEncodedQuery(href, page.outputEncoding()) : href;
  const url = ABSOLUTE_HTTP.test(link) ? URL.parse(link) : URL.parse(link, page.base().url);
  return url ? browserHref(url) : undefined;
}

/** A path is always sent as UTF-8, but a query is sent in the page's own encoding. */
function withEncodedQuery(href: string, encoding: string): string {
  if (encoding === "utf-8") return href;
  const link = href.replace(/[\t\n\r]/g, "").replace(/(?<! ) +$/, "");
  const [, path, query, fragment] = /^([^?#]*\?)([^#]*)(.*)$/s.exec(link) ?? [];
  return query ? `${path}${encodeQuery(query, encoding)}${fragment}` : href;
}
