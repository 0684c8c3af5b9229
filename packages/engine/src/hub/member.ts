import { deferred, type Deferred } from "../lib/deferred.js";
import { type News, RENEW_EVERY_MS } from "./link.js";
import type { SharedDomain } from "./shared-domain.js";

/** A crawl that is silent for this long has hung, and must not hold the others up. */
export const SILENCE_MS = 5 * RENEW_EVERY_MS;

/** One crawl, as the hub sees it. */
export class Member {
  readonly domains = new Set<SharedDomain>();
  heardAtMs = 0;
  hasLeft = false;

  #news: News[] = [];
  #listener: Deferred<News[] | undefined> | undefined;

  isSilent(nowMs: number): boolean {
    return nowMs >= this.heardAtMs + SILENCE_MS;
  }

  tell(news: News): void {
    if (this.#listener) this.#listener.resolve([news]);
    else this.#news.push(news);
    this.#listener = undefined;
  }

  listen(): Promise<News[] | undefined> {
    if (this.hasLeft) return Promise.resolve(undefined);
    if (this.#news.length > 0) return Promise.resolve(this.#news.splice(0));
    return (this.#listener = deferred()).promise;
  }

  leave(): void {
    this.hasLeft = true;
    this.#news = [];
    this.#listener?.resolve(undefined);
  }
}
