import type { CookieJar } from "@crawl/core";
import { LRUCache } from "lru-cache";
import { appliesTo, type Cookie, cookieDomainOf, isLive, parseCookie } from "./cookie.js";
import { asUtf8 } from "../transport/header-values.js";

/** As in Chromium and Firefox. */
const MAX_COOKIES_PER_DOMAIN = 180;
/** Bounds a broad crawl's memory: about 50 MB at a kilobyte a domain. */
const MAX_DOMAINS = 50_000;

/** A crawl's cookies, in named jars that share nothing. */
export class CookieJars {
  /** Called when the spider or a saved job changes cookies. `text` identifies the change. */
  onGiven: ((key: string, text: string) => void) | undefined;

  readonly #changed = new Set<string>();
  /** By `DOMAIN/JAR`. */
  readonly #cookies = new LRUCache<string, Cookie[]>({
    max: MAX_DOMAINS,
    dispose: (_, key, reason) => reason === "evict" && this.#changed.delete(key),
  });

  /** The value of the `Cookie` header for a request to this URL. */
  header(jar: string, url: string): string | undefined {
    if (this.#cookies.size === 0) return undefined;
    const cookies = this.#cookiesFor(jar, new URL(url));
    return (
      cookies.map(({ name, value }) => (name ? `${name}=${value}` : value)).join("; ") || undefined
    );
  }

  /**
   * Takes in a response's `Set-Cookie` lines, ignoring the bad ones, and tells whether a value
   * changed. The cookies of a response that is `ageMs` old live as long as they did when it was new.
   */
  store(jar: string, url: string, setCookie: string | string[], ageMs = 0): boolean {
    const source = new URL(url);
    const key = keyOf(jar, source);
    const nowMs = Date.now();
    let hasChanged = false;
    for (const line of [setCookie].flat()) {
      const cookie = parseCookie(line, source, nowMs - ageMs);
      if (cookie?.expiresMs !== undefined) cookie.expiresMs += ageMs;
      if (cookie && this.#put(key, cookie, nowMs)) hasChanged = true;
    }
    return hasChanged;
  }

  open(jar: string): CookieJar {
    const text = (bytes: string): string => asUtf8(bytes) ?? bytes;
    return {
      get: (url) => {
        // Reversed, so that of two with one name the more specific wins.
        const cookies = this.#cookiesFor(jar, new URL(url)).reverse();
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

  /** In the order of sending: the longest path first, then the oldest. */
  #cookiesFor(jar: string, url: URL): Cookie[] {
    const key = keyOf(jar, url);
    const cookies = this.#cookies.get(key);
    if (!cookies) return [];
    const nowMs = Date.now();
    return cookies
      .filter((cookie) => isLive(cookie, nowMs) && appliesTo(cookie, url))
      .sort((a, b) => b.path.length - a.path.length);
  }

  #put(key: string, cookie: Cookie, nowMs: number): boolean {
    const cookies = this.#cookies.get(key) ?? [];
    const index = cookies.findIndex((other) => isSameCookie(cookie, other));
    if (JSON.stringify(cookies[index]) === JSON.stringify(cookie)) return false;
    const updated = index < 0 ? [...cookies, cookie] : cookies.with(index, cookie);
    const live = updated.filter((each) => isLive(each, nowMs));
    if (cookies.length + live.length > 0) this.#replace(key, live.slice(-MAX_COOKIES_PER_DOMAIN));
    return cookies[index]?.value !== (isLive(cookie, nowMs) ? cookie.value : undefined);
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

function isSameCookie(a: Cookie, b: Cookie): boolean {
  return a.name === b.name && a.domain === b.domain && a.path === b.path;
}
