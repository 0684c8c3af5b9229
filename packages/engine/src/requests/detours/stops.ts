import { LRUCache } from "lru-cache";
import { atMost } from "../../lib/at-most.js";
import { addressOf, fallsBack, namesItsEnd, plain, type Route, spellingsOf } from "./routes.js";

const MOST_STOPS = 10_000;
/** Well over what one domain has under way. */
const MOST_SOURCES = 256;
/** One could be luck: of several chains that are mixed up, the last gets its own page. */
const CONFIRMATIONS_TO_TRUST = 2;

/** An address, less its query, that redirects have led to. */
interface Stop {
  /** By the latest URLs that led here. */
  readonly sources: Map<string, Source>;
  /** The source, the stop's own URL and the target, of the last chain that it sent on. */
  lastPassage?: Route;
  /** Its answer goes by more than its URL: it has changed its mind, or led a chain back to a source. */
  isGate?: boolean;
  /** The latest `notedAt` of the sources that it has led back to. */
  ledBackAt: number;
  /** How often it has sent a chain that went alone to where it had sent it among others. */
  confirmations: number;
}

interface Source {
  readonly notedAt: number;
  /** When it was sent, unless it was a GET. */
  readonly postedAt: number | undefined;
  /** The address that the stop sent its chain on to. */
  ledTo: string | undefined;
}

/** What this run has seen of where redirects lead. */
export class Stops {
  /** Counts the redirects, which gives them an order. */
  now = 0;
  readonly #stops = new LRUCache<string, Stop>(atMost(MOST_STOPS));

  /** For the redirect that ends this route. */
  note(route: Route, postedAt?: number): void {
    const urls = route.map(plain);
    if (urls.length < 2) return;
    if (urls.length > 2) this.#notePassage(urls.slice(-3));
    this.#noteWayBack(urls);
    const [source, { sources }] = [urls.at(-2)!, this.#stopAt(urls.at(-1)!)];
    const ledTo = sources.get(source)?.ledTo;
    sources.delete(source);
    sources.set(source, { notedAt: ++this.now, postedAt, ledTo });
    if (sources.size > MOST_SOURCES) sources.delete(sources.keys().next().value!);
  }

  confirm(url: string): void {
    this.#stopAt(url).confirmations++;
  }

  isOwnWay(route: Route): boolean {
    const urls = route.map(plain);
    const target = urls.at(-1)!;
    if (urls.indexOf(target) < urls.length - 1) return true;
    return namesItsEnd(urls) && !this.#passedBy(urls).some((stop) => stop?.sources.has(target));
  }

  /** Whether its last hop may not be where its first URL leads. */
  isInDoubt(route: Route, referer: string | undefined): boolean {
    const urls = route.map(plain);
    this.#noteWayBack(urls); // The answer of its target may have come since.
    const stops = this.#passedBy(urls);
    if (stops.some((stop) => stop?.isGate)) return true;
    if ((stops.at(-1)?.confirmations ?? 0) >= CONFIRMATIONS_TO_TRUST) return false;
    // What an earlier run or another worker saw is not known.
    const hadToItself = (stop: Stop | undefined, place: number): boolean =>
      stop?.sources.has(urls[place]!) === true &&
      [...stop.sources.keys()].every((url) => urls.includes(url));
    return !stops.every(hadToItself) || fallsBack(urls, referer);
  }

  /** Whether it began with a POST, whose way back has gone to a chain that came after it or with it. */
  hasLostItsWay(route: Route, referer: string | undefined): boolean {
    const urls = route.map(plain);
    this.#noteWayBack(urls);
    const [gate] = this.#passedBy(urls);
    const postedAt = gate?.sources.get(urls[0]!)?.postedAt ?? Infinity;
    if (!gate || gate.ledBackAt <= postedAt) return false;
    return sourceAt(urls.at(-1)!, gate) !== undefined || fallsBack(urls, referer);
  }

  /** A signed URL is new each time, so only the address must stay the same for one source. */
  #notePassage(passage: Route): void {
    const [from, url, target] = passage as [string, string, string];
    const stop = this.#stopAt(url);
    const source = stop.sources.get(from);
    const [lastFrom, lastUrl, lastTarget] = stop.lastPassage ?? [];
    stop.lastPassage = passage;
    if (from !== lastFrom && url === lastUrl && target !== lastTarget) stop.isGate = true;
    if (source && (source.ledTo ??= addressOf(target)) !== addressOf(target)) stop.isGate = true;
  }

  #noteWayBack(urls: Route): void {
    for (const stop of this.#passedBy(urls)) {
      const source = stop && sourceAt(urls.at(-1)!, stop);
      if (!source) continue;
      stop.isGate = true;
      stop.ledBackAt = Math.max(stop.ledBackAt, source.notedAt);
    }
  }

  #passedBy(route: Route): (Stop | undefined)[] {
    return route.slice(1, -1).map((url) => this.#stops.get(addressOf(url)));
  }

  #stopAt(url: string): Stop {
    const address = addressOf(url);
    const stop = this.#stops.get(address) ?? { sources: new Map(), ledBackAt: 0, confirmations: 0 };
    this.#stops.set(address, stop);
    return stop;
  }
}

function sourceAt(url: string, { sources }: Stop): Source | undefined {
  return spellingsOf(url)
    .map((spelling) => sources.get(spelling))
    .find(Boolean);
}
