import { unescape } from "node:querystring";
import { type RequestRecord, withoutFragment, withoutLogin } from "@crawl/core/internal";
import { siteOf, withoutQuery } from "../../lib/domain-key.js";

/** A parameter that holds a path or a URL, as in `?next=/tea`. */
const WAY_BACK = /(?<=[?&])[^=&]+=((?:\/|%2F|https?(?::|%3A))[^&]*)/i;

/** URLs of one chain of redirects, up to its next hop. Those between the first and the last are its stops. */
export type Route = readonly string[];

/** The URLs of a hop's chain that may be asked for again, and last its own. */
export function routeOf({ url, redirects = [], chainStart }: RequestRecord): Route {
  return [...redirects.slice(chainStart ?? redirects.length), url];
}

/** The same from a URL that was posted to, until the chain has come back to that with a GET. */
export function postedRouteOf(hop: RequestRecord): Route | undefined {
  const { url, redirects = [], chainStart = 0, unfilteredChain } = hop;
  const place = redirects.lastIndexOf(redirects[0]!);
  return unfilteredChain && place < chainStart ? [...redirects.slice(place), url] : undefined;
}

/** The part of a route that begins on the site that it leads to. */
export function detourOf(route: Route): Route {
  const sites = route.map(siteOf);
  return route.slice(sites.indexOf(sites.at(-1)!));
}

/** Whether it ends at the path of one of its own URLs, or at one that its last stop had in its query. */
export function namesItsEnd(route: Route): boolean {
  const paths = route.map(pathOf);
  const end = paths.pop()!;
  const isTold = end !== "/" && unescape(new URL(route.at(-2)!).search).includes(unescape(end));
  return isTold || spellingsOf(end).some((path) => paths.includes(path));
}

/** Whether it has lost sight of its page, and ends where a site sends those whose way it does not know. */
export function fallsBack(route: Route, referer: string | undefined): boolean {
  const [first, ...later] = route.map((url) => new URL(url).pathname);
  const isFallback =
    later.pop() === "/" || spellingsOf(plain(route.at(-1)!)).includes(plain(referer ?? ""));
  return isFallback && later.some((path) => !path.includes(first!));
}

/** The path that a page such as `/login?next=/tea` is told to lead back to. */
export function wayBackIn(url: string): string | undefined {
  const told = WAY_BACK.exec(url)?.[1];
  return told && URL.parse(unescape(told), url)?.pathname;
}

export function withoutWayBack(url: string): string {
  return url.replace(WAY_BACK, "");
}

/** Whether it came from a page that was told a way back, and has gone another way. */
export function missesWayBack({ url, redirects = [], referer = "" }: RequestRecord): boolean {
  const told = wayBackIn(referer);
  return told !== undefined && ![...redirects, url].some((each) => new URL(each).pathname === told);
}

/** On the way back a site may add a parameter, such as `consent=1`, or a slash. */
export function spellingsOf(url: string): string[] {
  return [url, url.replace(/[?&][^?&]*$/, ""), url.replace(/\/(?=\?|$)/, "")];
}

export function addressOf(url: string): string {
  return withoutQuery(withoutLogin(url));
}

export function plain(url: string): string {
  return withoutFragment(withoutLogin(url));
}

function pathOf(url: string): string {
  const { pathname, search } = new URL(url);
  return pathname + search;
}
