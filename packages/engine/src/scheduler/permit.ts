import type { Answer } from "@crawl/core";
import { asksToSlowDown } from "../throttles/refusal.js";
import type { Domain } from "./domain.js";
import type { Scheduler } from "./scheduler.js";
import type { Scope } from "./scope.js";

type Outcome = Pick<Answer, "url" | "status" | "failure" | "headers" | "blocked">;

/** Told what becomes of a permit, each time after the throttles have been. */
export interface PermitWatcher {
  /** Asked just before the write, since much can change while a connection is made. */
  revokes?(): boolean;
  onSent?(): void;
  onAnswer?(answer: Answer): void;
  onRelease?(): void;
}

/** Permission to put one request on the wire. It holds a slot of its domain and one of the crawl. */
export class Permit {
  isSent = false;
  /** The address of the server that answered, unless a proxy hides it. */
  address: string | undefined;

  readonly #watchers: PermitWatcher[] = [];
  readonly #scopes: readonly Scope[];
  readonly #slowdownsAtIssue: number;
  #sentAtMs: number;
  #heard: { latencyMs: number; ownLagMs: number } | undefined;
  #isAnswered = false;
  #isReleased = false;

  constructor(
    readonly domain: Domain,
    private readonly scheduler: Scheduler,
  ) {
    this.#scopes = domain.group
      ? [domain, scheduler.crawl, domain.group]
      : [domain, scheduler.crawl];
    this.#slowdownsAtIssue = domain.slowdowns;
    this.#sentAtMs = scheduler.clock.now();
    for (const scope of this.#scopes) {
      scope.inFlight++;
      scope.unsent++;
    }
    domain.tally.peakConcurrency = Math.max(domain.tally.peakConcurrency, domain.inFlight);
  }

  watch(watcher: PermitWatcher): void {
    this.#watchers.push(watcher);
  }

  /** A request that is still connecting when the site asks for a pause must wait like any other. */
  get isRevoked(): boolean {
    if (this.domain.slowdowns > this.#slowdownsAtIssue) return true;
    return this.#watchers.some((watcher) => watcher.revokes?.());
  }

  /** The request has been written to the socket: the next gap is measured from here. */
  sent(): void {
    if (this.isSent || this.#isReleased) return;
    const { domain } = this;
    const nowMs = this.scheduler.clock.now();
    this.isSent = true;
    this.#sentAtMs = nowMs;
    const { tally, lastSentAtMs } = domain;
    if (lastSentAtMs !== undefined)
      tally.minGapMs = Math.min(tally.minGapMs ?? Infinity, nowMs - lastSentAtMs);
    domain.lastSentAtMs = nowMs;
    for (const observer of this.scheduler.observers) observer.onSend(domain, nowMs);
    this.#inEachScope((scope) => {
      scope.unsent--;
      scope.throttles.onSend(nowMs);
    });
    for (const watcher of this.#watchers) watcher.onSent?.();
  }

  /** The response's headers have come, which ends its latency. */
  heard(): { latencyMs: number; ownLagMs: number } {
    if (this.#heard) return this.#heard;
    const { clock } = this.scheduler;
    const latencyMs = clock.now() - this.#sentAtMs;
    return (this.#heard = { latencyMs, ownLagMs: Math.min(latencyMs, clock.busyForMs?.() ?? 0) });
  }

  /** Tells the throttles how the send ended. Only the first call counts. */
  answered({ url, status, failure, headers, blocked }: Outcome): void {
    if (this.#isAnswered) return;
    this.#isAnswered = true;
    const { latencyMs, ownLagMs } = this.heard();
    const nowMs = this.scheduler.clock.now();
    const sentAtMs = this.#sentAtMs;
    for (const observer of this.scheduler.observers)
      observer.onAnswer(this.domain, { nowMs, latencyMs, status, headers, blocked });
    if (asksToSlowDown({ status, headers, blocked })) this.domain.slowdowns++;
    const own = this.#isReleased ? 0 : 1;
    this.#inEachScope((scope) => {
      const { throttles, inFlight, unsent } = scope;
      const load = { inFlight: inFlight - own, unsent: this.isSent ? unsent : unsent - own };
      const answer = {
        url,
        nowMs,
        sentAtMs,
        latencyMs,
        ownLagMs,
        status,
        failure,
        headers,
        blocked,
        load,
      };
      throttles.onAnswer(answer);
      if (scope !== this.domain) return;
      for (const watcher of this.#watchers) watcher.onAnswer?.(answer);
      if (this.address) this.#tellNeighbours(this.address, answer);
    });
  }

  release(): void {
    if (this.#isReleased) return;
    this.#isReleased = true;
    this.#inEachScope((scope) => {
      scope.inFlight--;
      if (!this.isSent) scope.unsent--;
    });
    for (const watcher of this.#watchers) watcher.onRelease?.();
  }

  #tellNeighbours(address: string, answer: Answer): void {
    const joined = this.scheduler.neighbours?.onAnswer(this.domain, address, answer);
    joined?.throttles.onAnswer(answer);
    joined?.members.forEach((member) => this.scheduler.wake(member));
  }

  #inEachScope(apply: (scope: Scope) => void): void {
    this.scheduler.change(this.domain, () => this.#scopes.forEach(apply));
  }
}
