import type { CookieJar } from "@crawl/core";
import { LRUCache } from "lru-cache";
import { atMost } from "../lib/at-most.js";
import {
  appliesTo,
  type Cookie,
  cookieDomainOf,
  isGuardedBy,
  isLive,
  isSameCookie,
  parseCookie,
  timeOf,
} from "./cookie.js";
import { withinLimit } from "./eviction.js";
import { isRenewed, nameOf, pairsOf, renewalOf } from "./pasted.js";
import { asUtf8 } from "../transport/header-values.js";

/** Bounds a broad crawl's memory: about 50 MB at a kilobyte a domain. */
const MAX_DOMAINS = 50_000;

/** What is known of the response that sets a cookie. */
interface Occasion {
  /** Its `Date` header. */
  date?: string;
  /** The cookies of one that is this old live as long as they did when it was new. */
  ageMs?: number;
  /** The `Cookie` header that the user gave to its request. */
  pasted?: string;
}

/** A crawl's cookies, in named jars that share nothing. */
export class CookieJars {
  /** Called when the spider or a saved job changes cookies. `text` identifies the change. */
  onGiven: ((key: string, text: string) => void) | undefined;

  readonly #changed = new Set<string>();
  /** By `DOMAIN/JAR`. */
  readonly #cookies = new LRUCache<string, Cookie[]>({
    ...atMost(MAX_DOMAINS),
    dispose: (_, key, reason) => reason === "evict" && this.#changed.delete(key),
  });

  /** The value of the `Cookie` header for a request to this URL, to which the user gave `pasted`. */
  header(jar: string, url: string, pasted?: string): string | undefined {
    if (this.#cookies.size === 0) return pasted;
    const cookies = this.#cookiesFor(jar, new URL(url));
    if (cookies.length === 0) return pasted;
    const pairs = pairsOf(pasted).filter((pair) => !isRenewed(pair, cookies));
    const [names, nowMs] = [pairs.map(nameOf), Date.now()];
    for (const cookie of cookies) {
      const { name, value } = cookie;
      if (isLive(cookie, nowMs) && !names.includes(name))
        pairs.push(name ? `${name}=${value}` : value);
    }
    return pairs.join("; ") || undefined;
  }

  /** Takes in a response's `Set-Cookie` lines, ignoring the bad ones, and tells whether a value changed. */
  store(
    jar: string,
    url: string,
    setCookie: string | string[],
    { date, ageMs = 0, pasted }: Occasion = {},
  ): boolean {
    const source = new URL(url);
    const nowMs = Date.now();
    const [serverNowMs, pairs] = [timeOf(date) ?? nowMs - ageMs, pairsOf(pasted)];
    let hasChanged = false;
    for (const line of [setCookie].flat()) {
      const cookie = parseCookie(line, source, nowMs, serverNowMs);
      if (cookie && this.#put(jar, source, cookie, pairs, nowMs)) hasChanged = true;
    }
    return hasChanged;
  }

  /** The live cookies of a URL's whole site. */
  ofSite(jar: string, url: string): Cookie[] {
    const cookies = this.#cookies.get(cookieKeyOf(jar, url)) ?? [];
    return cookies.filter((cookie) => isLive(cookie, Date.now()));
  }

  /** The cookies of the sites that were used last, in any jar. */
  usedLast(sitesCount: number): Cookie[] {
    const found: Cookie[] = [];
    for (const cookies of this.#cookies.values()) {
      if (sitesCount-- === 0) break;
      found.push(...cookies);
    }
    return found;
  }

  /** Counts as a use of the URL's site. */
  touch(jar: string, url: string): void {
    if (this.#cookies.size > 0) this.#cookies.get(cookieKeyOf(jar, url));
  }

  open(jar: string): CookieJar {
    const text = (bytes: string): string => asUtf8(bytes) ?? bytes;
    return {
      get: (url) => {
        // Reversed, so that of two with one name the more specific wins.
        const cookies = this.#cookiesFor(jar, new URL(url))
          .filter((cookie) => isLive(cookie, Date.now()))
          .reverse();
        return Object.fromEntries(cookies.map(({ name, value }) => [text(name), text(value)]));
      },
      set: (cookie, url) => {
        if (this.store(jar, url, Buffer.from(cookie).toString("latin1")))
          this.onGiven?.(cookieKeyOf(jar, url), cookie.split(";", 1)[0]!);
      },
      clear: () => {
        for (const key of Array.from(this.#cookies.keys())) {
          if (key.slice(key.indexOf("/") + 1) !== jar) continue;
          this.#replace(key, []);
          this.onGiven?.(key, "");
        }
      },
    };
  }

  /** JSON text for each `DOMAIN/JAR` changed since the last call; `undefined` if it is now empty. */
  takeChanges(): Map<string, string | undefined> {
    const changes = new Map<string, string | undefined>();
    for (const key of this.#changed) {
      const cookies = this.#cookies.peek(key);
      changes.set(key, cookies && JSON.stringify(cookies));
    }
    this.#changed.clear();
    return changes;
  }

  /** Puts back an entry that `takeChanges` gave. */
  restore(key: string, text: string): void {
    this.#cookies.set(key, JSON.parse(text) as Cookie[]);
    this.onGiven?.(key, text);
  }

  /** Dead ones too, in the order of sending: the longest path first, then the oldest. */
  #cookiesFor(jar: string, url: URL): Cookie[] {
    return (this.#cookies.get(keyOf(jar, url)) ?? [])
      .filter((cookie) => appliesTo(cookie, url))
      .sort((a, b) => b.path.length - a.path.length);
  }

  #put(jar: string, source: URL, cookie: Cookie, pasted: string[], nowMs: number): boolean {
    const key = keyOf(jar, source);
    const cookies = this.#cookies.get(key) ?? [];
    if (cookies.some((kept) => isLive(kept, nowMs) && isGuardedBy(kept, cookie, source)))
      return false;
    const former = cookies.find((other) => isSameCookie(cookie, other));
    cookie.renews = renewalOf(cookie, pasted, former);
    if (JSON.stringify(former) === JSON.stringify(cookie)) return false;
    const updated = former ? cookies.with(cookies.indexOf(former), cookie) : [...cookies, cookie];
    const kept = updated.filter((each) => each.renews || isLive(each, nowMs));
    if (cookies.length + kept.length > 0) this.#replace(key, withinLimit(kept, cookie));
    const valueOf = (each?: Cookie): string | undefined =>
      each && isLive(each, nowMs) ? each.value : undefined;
    return valueOf(former) !== valueOf(cookie);
  }

  #replace(key: string, cookies: Cookie[]): void {
    if (cookies.length > 0) this.#cookies.set(key, cookies);
    else this.#cookies.delete(key);
    this.#changed.add(key);
  }
}

/** The name under which a jar keeps the cookies of a URL's site. */
export function cookieKeyOf(jar: string, url: string): string {
  return keyOf(jar, new URL(url));
}

function keyOf(jar: string, url: URL): string {
  return `${cookieDomainOf(url.hostname)}/${jar}`;
}
