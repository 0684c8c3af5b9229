import { unescape } from "node:querystring";
import { withoutFragment, withoutLogin } from "@crawl/core/internal";
import { LRUCache } from "lru-cache";
import { originOf, withoutQuery } from "../../lib/domain-key.js";

const MOST_STOPS = 10_000;
/** Well over what one domain has under way. */
const MOST_SOURCES = 256;
/** One could be luck: of several chains that are mixed up, the last gets its own page. */
const CONFIRMATIONS_TO_TRUST = 2;

/** An address, less its query, that redirects have led to. */
interface Stop {
  /** The latest URLs that led here. */
  readonly sources: Set<string>;
  /** A chain that came by here has been led back to one of them. */
  leadsBack: boolean;
  /** How often it has sent a chain that went alone to where it had sent it among others. */
  confirmations: number;
}

/** What this run has seen of where redirects lead. A `route` is a chain's URLs, up to its next hop. */
export class Stops {
  readonly #stops = new LRUCache<string, Stop>({ max: MOST_STOPS });

  note(route: readonly string[]): void {
    const [source, target] = route.slice(-2).map(plain);
    if (!source || !target) return;
    this.#noteWayBack(route);
    const stop = this.#stopAt(target);
    stop.sources.delete(source);
    stop.sources.add(source);
    if (stop.sources.size > MOST_SOURCES) stop.sources.delete(stop.sources.keys().next().value!);
  }

  confirm(url: string): void {
    this.#stopAt(url).confirmations++;
  }

  /** Whether its last hop is one of its own URLs, or one that its last stop was told by its query. */
  isOwnWay(route: readonly string[]): boolean {
    const urls = route.map(plain);
    const target = urls.pop()!;
    if (urls.includes(target)) return true;
    if (this.#passedBy(route).some((stop) => stop?.sources.has(target))) return false;
    const [path, last] = [target.slice(originOf(target).length), urls.at(-1)!];
    const isTold = path !== "/" && unescape(new URL(last).search).includes(unescape(path));
    return isTold || spellingsOf(target).some((url) => urls.includes(url));
  }

  /** Whether its last hop may have been meant for another chain. */
  isInDoubt(route: readonly string[], hasSession: boolean): boolean {
    this.#noteWayBack(route); // The answer of its target may have come since.
    const [stops, urls] = [this.#passedBy(route), route.map(plain)];
    if (stops.some((stop) => stop?.leadsBack)) return true;
    if ((stops.at(-1)?.confirmations ?? 0) >= CONFIRMATIONS_TO_TRUST) return false;
    // What an earlier run or another worker saw is not known.
    if (stops.some((stop, place) => !stop?.sources.has(urls[place]!))) return true;
    return (
      hasSession && stops.some((stop) => [...stop!.sources].some((url) => !urls.includes(url)))
    );
  }

  #noteWayBack(route: readonly string[]): void {
    const spellings = spellingsOf(plain(route.at(-1)!));
    for (const stop of this.#passedBy(route))
      if (stop && spellings.some((url) => stop.sources.has(url))) stop.leadsBack = true;
  }

  #passedBy(route: readonly string[]): (Stop | undefined)[] {
    return route.slice(1, -1).map((url) => this.#stops.get(addressOf(url)));
  }

  #stopAt(url: string): Stop {
    const address = addressOf(url);
    const stop = this.#stops.get(address) ?? {
      sources: new Set(),
      leadsBack: false,
      confirmations: 0,
    };
    this.#stops.set(address, stop);
    return stop;
  }
}

export function addressOf(url: string): string {
  return withoutQuery(withoutLogin(url));
}

function plain(url: string): string {
  return withoutFragment(withoutLogin(url));
}

/** On the way back a site may add a parameter, such as `consent=1`, or a slash. */
function spellingsOf(url: string): string[] {
  return [url, url.replace(/[?&][^?&]*$/, ""), url.replace(/\/(?=\?|$)/, "")];
}
