import type { FailureKind } from "@crawl/core";
import type { RequestRecord } from "@crawl/core/internal";

export interface Trouble {
  readonly kind: FailureKind;
  readonly message: string;
  /** It is the whole host's, whichever URL had been asked for. */
  readonly isHostWide: boolean;
}

const URLS_FAILING_WHEN_DOWN = 4;
const FIRST_PROBE_MS = 500;

/** Whether one origin is up, as arithmetic. */
export class Health {
  /** A request that once succeeded, which can tell a host that is down from a few broken pages. */
  witness: RequestRecord | undefined;
  /** The latest failure, unless something has succeeded since. */
  latest: (Trouble & { url: string }) | undefined;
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

  /** Probes by queued requests come first, because they are work that has to be done anyway. */
  get isWitnessDue(): boolean {
    const isItsTurn = this.failedProbes >= 2 && this.failedProbes % 2 === 0;
    return isItsTurn && this.witness !== undefined && !this.latest?.isHostWide;
  }

  failed(
    url: string,
    trouble: Trouble,
    times: { startedAtMs: number; nowMs: number; longestGapMs: number },
  ): void {
    const { startedAtMs, nowMs, longestGapMs } = times;
    this.latest = { ...trouble, url };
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

  /** If it took the witness to succeed, the pages were at fault, and it takes more of them next time. */
  succeeded({ byWitness = false } = {}): void {
    this.#threshold = byWitness ? this.#threshold * 2 : URLS_FAILING_WHEN_DOWN;
    this.#failing = this.latest = this.downSinceMs = undefined;
    this.failedProbes = this.givenUpUntilMs = 0;
  }
}
