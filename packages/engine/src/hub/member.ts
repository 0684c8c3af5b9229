import { deferred, type Deferred } from "../lib/deferred.js";
import { type News, RENEW_EVERY_MS } from "./link.js";
import type { SharedDomain } from "./shared-domain.js";

/** A crawl that is silent for this long has hung, and must not hold the others up. */
const SILENCE_MS = 5 * RENEW_EVERY_MS;
/** How long a send is kept for a crawl whose turn has come. It may have no slot for it just now. */
const TURN_KEPT_MS = { least: 100, most: 3200 };

/** One crawl, as the hub sees it. */
export class Member {
  readonly domains = new Set<SharedDomain>();
  heardAtMs = 0;
  hasLeft = false;
  turnKeptMs = TURN_KEPT_MS.least;

  #news: News[] = [];
  #listener: Deferred<News[] | undefined> | undefined;

  isSilent(nowMs: number): boolean {
    return nowMs >= this.heardAtMs + SILENCE_MS;
  }

  tookTurn(): void {
    this.turnKeptMs = Math.max(this.turnKeptMs / 2, TURN_KEPT_MS.least);
  }

  /** Its next turn is kept for longer, or a crawl that is busy elsewhere would never get one. */
  missedTurn(): void {
    this.turnKeptMs = Math.min(this.turnKeptMs * 2, TURN_KEPT_MS.most);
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
