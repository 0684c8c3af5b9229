import type { RequestRecord } from "@crawl/core/internal";
import { hopToStart } from "../fetch/redirect.js";
import type { Uses } from "../store/run-parts.js";
import { routeOf } from "./detours/routes.js";
import type { VisitOutcome } from "./visit.js";

/** No signed URL is made to last less than this. */
const FRESH_MS = 5000;

export type StaleHopParts = Uses<"settings" | "clock" | "pass">;

/** A redirect may lead to a signed URL, which expires while its hop waits in the queue or in a saved job. */
export class StaleHops {
  readonly #runBeganAtMs: number;

  constructor(private readonly parts: StaleHopParts) {
    this.#runBeganAtMs = parts.clock.now();
  }

  /** The hop that `source` has just led to, with what it takes to renew it. */
  stamp(hop: RequestRecord, source: RequestRecord): RequestRecord {
    const { pass, clock } = this.parts;
    const issued = { ...hop.issued, pass: pass.number, atMs: clock.now() };
    delete issued.firstKey;
    const [start, ...later] = routeOf(source);
    // A hop to another origin loses headers, which only the URL that they were sent to may get again.
    const headers = later.length > 0 ? source.issued?.headers : source.headers;
    if (headers && start === routeOf(hop)[0]) issued.headers = headers;
    else delete issued.headers;
    return { ...hop, issued };
  }

  /** Whether an earlier run of this pass queued it. */
  isFromEarlierRun({ pass, atMs }: NonNullable<RequestRecord["issued"]>): boolean {
    return pass === this.parts.pass.number && atMs < this.#runBeganAtMs;
  }

  /** The hop to make instead, if this outcome may only mean that the URL has expired. */
  renewalOf(hop: RequestRecord, outcome: VisitOutcome): RequestRecord | undefined {
    const { pass, clock } = this.parts;
    const { issued, saveTo } = hop;
    // A later pass has made a chain of its own for the page, and a file renews its own URL.
    if (issued?.pass !== pass.number || saveTo || !this.#isRejection(outcome)) return undefined;
    const nowMs = clock.now();
    const isStale = this.isFromEarlierRun(issued) || Math.abs(nowMs - issued.atMs) > FRESH_MS;
    // Once in a run, since under a long delay every hop is stale.
    const wasRenewed = (issued.renewedAtMs ?? -Infinity) >= this.#runBeganAtMs;
    if (!isStale || wasRenewed) return undefined;
    return hopToStart({ ...hop, issued: { ...issued, renewedAtMs: nowMs } });
  }

  /** A 4xx that has had no retries, even one that `handleStatuses` would give to the callback. */
  #isRejection(outcome: VisitOutcome): boolean {
    if (outcome.type !== "page" && outcome.type !== "failed") return false;
    const { response } = outcome.type === "page" ? outcome.download : outcome.error;
    const status = response?.status ?? 0;
    if (outcome.type === "failed" && outcome.error.kind !== "status") return false;
    return status >= 400 && status < 500 && !this.parts.settings.retryStatuses.includes(status);
  }
}
