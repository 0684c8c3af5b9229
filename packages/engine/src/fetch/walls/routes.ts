import { recordOf, type RequestRecord } from "@crawl/core/internal";
import { LRUCache } from "lru-cache";
import { originOf } from "../../lib/domain-key.js";
import type { Uses } from "../../store/run-parts.js";
import { TransportError } from "../../transport/transport.js";
import type { Download, Fetch } from "../call.js";
import { DownloadError } from "../errors.js";

/** One page, or one test, speaks for all the failures of this long. */
export const ROUTE_TEST_MS = 5000;

interface Route {
  /** The last page that came by it. */
  readonly request: RequestRecord;
  readonly workedAtMs: number;
  test?: { atMs: number; isDown: Promise<boolean> };
}

/**
 * The ways out of this machine: each proxy, and the direct one. A failure is the way's, and no
 * site's, only if a page that has just come by that way fails too.
 */
export class Routes {
  readonly #byProxy = new LRUCache<string, Route>({ max: 1000 });

  constructor(
    private readonly parts: Uses<"settings" | "clock" | "sites" | "log">,
    private readonly fetch: Fetch,
  ) {}

  notePage(request: RequestRecord, { response }: Download): void {
    const { proxy } = recordOf(response.request);
    const workedAtMs = this.parts.clock.now();
    this.#byProxy.set(String(proxy), {
      request: proxy ? { ...request, proxy } : request,
      workedAtMs,
    });
  }

  /** Whether an error is our own fault. A proxy's is so for `maxWait` at most. */
  async isDown(error: DownloadError): Promise<boolean> {
    const { clock, settings } = this.parts;
    const route = this.#byProxy.get(String(recordOf(error.request).proxy));
    const nowMs = clock.now();
    // A connection that is refused, or a name that does not exist, is an answer from outside.
    const mayBeOurs =
      error.cause instanceof TransportError &&
      error.cause.recovery === "later" &&
      error.kind !== "refused";
    if (!route || !mayBeOurs || nowMs < route.workedAtMs + ROUTE_TEST_MS) return false;
    if (error.kind === "proxy" && nowMs > route.workedAtMs + settings.maxWaitMs) return false;
    if (!route.test || nowMs >= route.test.atMs + ROUTE_TEST_MS)
      route.test = { atMs: nowMs, isDown: this.#fails(route) };
    return route.test.isDown;
  }

  async #fails({ request, test }: Route): Promise<boolean> {
    const { sites, log } = this.parts;
    try {
      await this.fetch({ request, origin: sites.origin(originOf(request.url)), purpose: "probe" });
      return false;
    } catch (error) {
      if (!(error instanceof DownloadError) || !error.isRetryable || error.kind === "refused")
        return false;
      if (!test)
        log.warn(
          `A page that just worked fails too, so the fault is on our side. Waiting for it to pass. ${error.message}`,
        );
      return true;
    }
  }
}
