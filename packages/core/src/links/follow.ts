import { attributeOf, cssValues, Selector, SelectorList } from "@crawl/html";
import type { Page } from "./page.js";
import { resolveHttp, routeOf, withoutFragment } from "./resolve.js";
import { buildRecord, shallowCopy } from "../request/build-record.js";
import { withLoginOf } from "../request/login.js";
import type { RequestOptions } from "../request/request-options.js";
import type { RequestRecord } from "../request/request-record.js";
import { type Request, requestOf } from "../request/request.js";

/** An address, an element that has one, or a result of `links()`. A missing one is skipped. */
export type Followable =
  | string
  | URL
  | Selector
  | SelectorList
  | { readonly url: string }
  | null
  | undefined;

/** A link goes on with its page's session, by the same route. */
const INHERITED = ["cookieJar", "proxy", "homeOrigin", "headersOrigin"] as const;

export function followLink(
  page: Page,
  link: Followable,
  options?: RequestOptions,
): Request | undefined {
  const url = resolveHttp(hrefOf(link), page);
  return url === undefined ? undefined : requestMaker(page, options)(url);
}

/** A request for each distinct, usable link, in order. A string is CSS. */
export function followLinks(
  page: Page,
  links: string | Iterable<Followable>,
  options?: RequestOptions,
): Request[] {
  const requestFor = requestMaker(page, options);
  const requests: Request[] = [];
  const seen = new Set<string>();
  const found = typeof links === "string" ? cssValues(page.root(), links, ["href", "src"]) : links;
  for (const link of found) {
    const url = resolveHttp(hrefOf(link), page);
    if (url === undefined) continue;
    // Comparing sizes takes one lookup for each link, where `has` and then `add` would take two.
    const seenBefore = seen.size;
    seen.add(routeOf(url) ? url : withoutFragment(url));
    if (seen.size > seenBefore) requests.push(requestFor(url));
  }
  return requests;
}

/** Checks the options once, and gives a function that makes requests that lead on from the page. */
export function requestMaker(page: Page, options?: RequestOptions): (url: string) => Request {
  const source = page.request();
  const shared: RequestRecord = {
    url: page.url,
    depth: (source.depth ?? 0) + 1,
    referer: page.url,
  };
  for (const name of INHERITED)
    if (source[name] !== undefined) Object.assign(shared, { [name]: source[name] });
  if (options) Object.assign(shared, buildRecord(page.url, options));
  const query = options?.query;
  return (url) => {
    const record = { ...shared };
    record.url = withLoginOf(source.url, query ? buildRecord(url, { query }).url : url);
    if (shared.meta) record.meta = shallowCopy(shared.meta);
    return requestOf(record);
  };
}

function hrefOf(link: Followable): string | undefined {
  if (typeof link === "string") return link;
  if (link instanceof Selector) {
    const address = attributeOf(link, "href") ?? attributeOf(link, "src");
    return address ?? (link.tagName === undefined ? link.get() : undefined);
  }
  if (link === undefined || link === null) return undefined;
  if (link instanceof SelectorList) return hrefOf(link[0]);
  if (link instanceof URL) return link.href;
  if (typeof link.url === "string") return link.url;
  const found = Array.isArray(link)
    ? "a list. For several, use followAll()"
    : `of type ${typeof link}`;
  throw new TypeError(`A link must be a string, a URL or a Selector, but this is ${found}.`);
}
