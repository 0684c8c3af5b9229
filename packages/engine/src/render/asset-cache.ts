import type { Response } from "@crawl/core";
import { LRUCache } from "lru-cache";
import type { Clock } from "../lib/clock.js";

/** Room for the bundles of a few dozen sites. */
const MOST_BYTES = 64 * 2 ** 20;
/** RFC 9111's guess for an answer that gives no lifetime: this share of the time since it changed. */
const HEURISTIC_SHARE = 0.1;
/** The least that such a guess comes to. A bundle that was deployed just now does not change again at once. */
const LEAST_GUESS_MS = 60_000;

/** Scripts and styles, kept for as long as HTTP allows, so that a site's pages fetch each once. */
export class AssetCache {
  readonly #kept = new LRUCache<string, { response: Response; untilMs: number }>({
    maxSize: MOST_BYTES,
    sizeCalculation: ({ response }) => response.body.length + 1024,
  });
  readonly #underWay = new Map<string, Promise<unknown>>();

  constructor(private readonly clock: Clock) {}

  async get(key: string, fetch: () => Promise<Response>): Promise<Response> {
    // Whether it is cacheable is known only from the first answer, so the others wait for that.
    if (this.#underWay.has(key)) await this.#underWay.get(key);
    const kept = this.#kept.get(key);
    if (kept && kept.untilMs > this.clock.now()) return kept.response;

    const fetching = fetch().then((response) => this.#keep(key, response));
    if (!this.#underWay.has(key)) {
      const forget = (): boolean => this.#underWay.delete(key);
      this.#underWay.set(key, fetching.then(forget, forget));
    }
    return fetching;
  }

  #keep(key: string, response: Response): Response {
    const nowMs = this.clock.now();
    const untilMs = nowMs + freshForMs(response, nowMs);
    if (untilMs > nowMs) this.#kept.set(key, { response, untilMs });
    return response;
  }
}

/** `NaN` if it gives no grounds to keep it. */
function freshForMs({ status, headers }: Response, nowMs: number): number {
  const control = headers.get("cache-control") ?? "";
  const varies = /\*|cookie|authorization/i.test(headers.get("vary") ?? "");
  if (status === 206 || status >= 400 || varies || /no-store|no-cache/i.test(control)) return 0;

  const maxAge = /(?:^|[\s,])max-age="?(\d+)/i.exec(control)?.[1];
  if (maxAge) return (Number(maxAge) - (Number(headers.get("age")) || 0)) * 1000;
  const timeOf = (name: string): number => Date.parse(headers.get(name) ?? "");
  const sentAtMs = timeOf("date") || nowMs;
  if (headers.has("expires")) return timeOf("expires") - sentAtMs;
  return Math.max(LEAST_GUESS_MS, (sentAtMs - timeOf("last-modified")) * HEURISTIC_SHARE);
}
