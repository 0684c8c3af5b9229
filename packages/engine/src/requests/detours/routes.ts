import { unescape } from "node:querystring";
import { type RequestRecord, withoutFragment, withoutLogin } from "@crawl/core/internal";
import { hostOf, originOf, registrableDomainOf, withoutQuery } from "../../lib/domain-key.js";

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
  const sites = route.map((url) => registrableDomainOf(hostOf(originOf(url))));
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
