import { hash } from "node:crypto";
import type { Spider } from "@crawl/core";
import { requestOf, type RequestRecord, withoutFragment } from "@crawl/core/internal";

/** The URL without its fragment and with its query sorted. It is a key, and is never sent. */
export function canonicalUrl(href: string): string {
  const url = withoutFragment(href);
  const queryAt = url.indexOf("?");
  if (queryAt < 0) return url;
  // By name alone, and stably: the order of a repeated name's values can matter to a site.
  const fields = url
    .slice(queryAt + 1)
    .split("&")
    .filter(Boolean)
    .sort(byName);
  return fields.length > 0 ? url.slice(0, queryAt + 1) + fields.join("&") : url.slice(0, queryAt);
}

/** One spelling for all those of a URL that mean the same: `%7e` is `~`, and `%c3` is `%C3`. */
export function withPlainEscapes(url: string): string {
  return url.replace(/%[\da-f]{2}/gi, (escape) => {
    const character = String.fromCharCode(Number.parseInt(escape.slice(1), 16));
    return /[\w.~|^-]/.test(character) ? character : escape.toUpperCase();
  });
}

/**
 * 96 bits by which duplicates are found. Saved jobs and caches hold these, so the recipe cannot
 * change. `variant` tells apart requests with one method, URL and body.
 */
export function keyOf(request: RequestRecord, spider?: Spider, variant = ""): string {
  const own = spider?.fingerprint?.(requestOf(request));
  if (own !== undefined && typeof own !== "string") {
    throw new TypeError("fingerprint() must give a string, or undefined to keep the usual one.");
  }
  const body = request.body?.length ? ` ${hash("sha256", request.body)}` : "";
  const fingerprint =
    own ?? `${request.method ?? "GET"} ${canonicalUrl(request.url)}${body}${variant}`;
  return hash("sha256", fingerprint, "buffer").toString("hex", 0, 12);
}

function byName(a: string, b: string): number {
  const [nameA, nameB] = [a.split("=", 1)[0]!, b.split("=", 1)[0]!];
  if (nameA === nameB) return 0;
  return nameA < nameB ? -1 : 1;
}
