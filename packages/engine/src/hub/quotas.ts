import type { Load } from "@crawl/core";
import type { Quota } from "@crawl/core/internal";
import type { Limit } from "../throttles/limit.js";
import { NEVER } from "../throttles/spacing.js";
import type { Hold } from "../throttles/throttle-stack.js";
import { quotaLimit } from "../throttles/throttles.js";

const NAME = "rateLimitPerDomain";
/** The sends that are remembered for a quota that no crawl has named yet. */
const LEAST_KEPT = 1000;

interface Kept {
  readonly quota: Quota;
  readonly limit: Limit;
  readonly state: { spent?: number };
}

/** The quotas of one domain. One that comes late counts the sends that were made before it. */
export class Quotas {
  #kept: Kept[] = [];
  /** Oldest first. */
  #sendsMs: number[] = [];
  #mostSends = LEAST_KEPT;

  set(quotas: readonly Quota[]): void {
    this.#kept = quotas.map(
      (quota) => this.#kept.find((kept) => isSame(kept.quota, quota)) ?? this.#replay(quota),
    );
    this.#mostSends = Math.max(LEAST_KEPT, ...quotas.map(({ requests }) => requests));
  }

  /** Counts the sends of an earlier run. */
  addEarlier(sendsMs: readonly number[]): void {
    if (sendsMs.length === 0) return;
    this.#sendsMs = this.#sendsMs.concat(sendsMs).sort((a, b) => a - b);
    this.#kept = this.#kept.map(({ quota }) => this.#replay(quota));
  }

  hold(nowMs: number, load: Load): Hold | undefined {
    const untilMs = this.#latest(({ limit, state }) => limit.nextSendAt(state, nowMs, load));
    return untilMs > nowMs ? { untilMs, limit: NAME, isPause: false } : undefined;
  }

  onSend(nowMs: number): void {
    for (const { limit, state } of this.#kept) limit.onSend!(state, nowMs);
    if (this.#sendsMs.push(nowMs) > 2 * this.#mostSends)
      this.#sendsMs = this.#sendsMs.slice(-this.#mostSends);
  }

  forgettableAt(): number {
    return this.#latest(({ limit, state }) => limit.forgettableAt!(state));
  }

  #latest(timeOf: (kept: Kept) => number): number {
    return this.#kept.reduce((atMs, kept) => Math.max(atMs, timeOf(kept)), NEVER);
  }

  #replay(quota: Quota): Kept {
    const limit = quotaLimit(NAME, quota);
    const state: Kept["state"] = limit.initialState();
    for (const atMs of this.#sendsMs) {
      limit.onSend!(state, atMs);
      // These sends did not have to keep to it, and a bucket can be no worse than empty.
      if (quota.burst !== undefined) state.spent = Math.min(state.spent!, quota.burst);
    }
    return { quota, limit, state };
  }
}

function isSame(a: Quota, b: Quota): boolean {
  return a.requests === b.requests && a.perMs === b.perMs && a.burst === b.burst;
}

/** The times of the sends that saved throttles still count, by their fullest window or bucket. */
export function savedSends(states: Record<string, any>): number[] {
  const records = Object.entries(states).map(([id, state]): [number, number][] => {
    if (id.startsWith("window:")) return state.batches;
    return id.startsWith("bucket:") ? [[state.atMs, Math.ceil(state.spent)]] : [];
  });
  return records
    .map((batches) => batches.flatMap(([atMs, sends]) => Array<number>(sends).fill(atMs)))
    .reduce((fullest, sends) => (sends.length > fullest.length ? sends : fullest), []);
}
