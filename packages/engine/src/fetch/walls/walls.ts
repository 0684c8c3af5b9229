import { requestOf } from "@crawl/core/internal";
import type { Origin } from "../../scheduler/domain.js";
import type { Fetch, FetchStep } from "../call.js";
import { DownloadError } from "../errors.js";
import { describe } from "./answer.js";
import { OriginWatch } from "./origin-watch.js";
import type { WallParts } from "./prober.js";
import { Routes } from "./routes.js";

/**
 * Tells a site that has stopped giving real answers from pages that are broken, by asking again for
 * a page that worked. Behind a wall an origin is parked and probed, and its requests stay pending.
 */
export class Walls {
  readonly #watches = new WeakMap<Origin, OriginWatch>();
  readonly #parts: WallParts;
  #fetch: Fetch | undefined;

  constructor(parts: Omit<WallParts, "routes" | "fetch" | "progress">) {
    const fetch: Fetch = (call) => this.#fetch!(call);
    this.#parts = { ...parts, fetch, routes: new Routes(parts, fetch), progress: { count: 0 } };
  }

  /** How many real answers have come, from any origin. It tells a slow crawl from a stalled one. */
  get successes(): number {
    return this.#parts.progress.count;
  }

  /** Watches the rest of the chain, and sends its own tests and probes down it. */
  around(fetch: Fetch): Fetch {
    this.#fetch = fetch;
    return (call) => this.of(call.origin).fetch(call);
  }

  /** Fails a request unsent while its host is given up. It comes after the cache. */
  readonly failIfGivenUp: FetchStep = (call, next) => {
    const { site, prober } = this.of(call.origin);
    if (!prober.isGivenUp) return next(call);
    const { kind = "blocked", message = describe(site.last!) } = site.last!.failure ?? {};
    return Promise.reject(new DownloadError(kind, message, { request: requestOf(call.request) }));
  };

  of(origin: Origin): OriginWatch {
    let watch = this.#watches.get(origin);
    if (!watch) this.#watches.set(origin, (watch = new OriginWatch(this.#parts, origin)));
    return watch;
  }
}
