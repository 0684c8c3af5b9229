import type { FailureKind } from "@crawl/core";
import type { RequestRecord } from "@crawl/core/internal";

export interface Trouble {
  readonly kind: FailureKind;
  readonly message: string;
  /** It is the whole host's, whichever URL had been asked for. */
  readonly isHostWide: boolean;
}

/** Fewer could well be broken pages on a healthy host. */
const URLS_FAILING_WHEN_DOWN = 4;
/** As long as a first retry waits. Each later probe waits twice as long. */
const FIRST_PROBE_MS = 500;

/** Whether one origin is up, as arithmetic. */
export class Health {
  /** A request that once succeeded. Asking again tells a host that is down from broken pages. */
  goodPage: RequestRecord | undefined;
  /** The latest failure, unless something has succeeded since. */
  latest: Trouble | undefined;
  downSinceMs: number | undefined;
  probeAtMs = 0;
  failedProbes = 0;
  /** Until this time its requests fail without being sent. */
  givenUpUntilMs = 0;

  #failing: Set<string> | undefined;
  #threshold = URLS_FAILING_WHEN_DOWN;

  get isDown(): boolean {
    return this.downSinceMs !== undefined;
  }

  /** Waiting requests make the first probes, and every other one after, since they must be sent anyway. */
  get isGoodPageDue(): boolean {
    const isItsTurn = this.failedProbes >= 2 && this.failedProbes % 2 === 0;
    return isItsTurn && this.goodPage !== undefined && !this.latest?.isHostWide;
  }

  failed(
    url: string,
    trouble: Trouble,
    times: { startedAtMs: number; nowMs: number; longestGapMs: number },
  ): void {
    const { startedAtMs, nowMs, longestGapMs } = times;
    this.latest = trouble;
    if (this.isDown) {
      if (startedAtMs < this.probeAtMs) return; // It was already under way, and says nothing new.
      this.failedProbes++;
    } else {
      (this.#failing ??= new Set()).add(url);
      if (!trouble.isHostWide && this.#failing.size < this.#threshold) return;
      this.downSinceMs = nowMs;
    }
    this.probeAtMs = nowMs + Math.min(FIRST_PROBE_MS * 2 ** this.failedProbes, longestGapMs);
  }

  /** If only the good page works, the failed pages are broken, and more must fail next time. */
  succeeded({ isGoodPage = false } = {}): void {
    this.#threshold = isGoodPage ? this.#threshold * 2 : URLS_FAILING_WHEN_DOWN;
    this.#failing = this.latest = this.downSinceMs = undefined;
    this.failedProbes = this.givenUpUntilMs = 0;
  }
}
