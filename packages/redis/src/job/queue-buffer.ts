import { priorityOf } from "@crawl/core/internal";
import { decodeRecord, type Lease } from "@crawl/engine/plugin";
import type { DomainLease } from "./domain-leases.js";
import type { QueueReport } from "./protocol.js";

/** A queue's member is an id of 12 hex digits, a key of 24, and the request. */
const ID_END = 12;
const KEY_END = 36;
/** How many requests to keep at hand. Few for a slow queue, since a worker may hold thousands. */
const LEAST_DEPTH = 2;
const MOST_DEPTH = 64;

interface Rank {
  readonly id: number;
  readonly priority: number;
}

export const idOf = ({ id }: Lease): string => id.toString(16).padStart(ID_END, "0");

export function leasesIn({ queue, taken }: QueueReport): Lease[] {
  return taken.map((member) => ({
    id: Number.parseInt(member.slice(0, ID_END), 16),
    key: member.slice(ID_END, KEY_END),
    queue,
    request: decodeRecord(member.slice(KEY_END)),
  }));
}

const rankOf = ({ id, request }: Lease): Rank => ({ id, priority: priorityOf(request) });
const compare = (a: Rank, b: Rank): number => b.priority - a.priority || a.id - b.id;

/** The first few requests of a queue, taken from the server ahead of need. */
export class QueueBuffer {
  /** Whoever asked for a lease that the buffer could not give. */
  readonly waiters: ((lease: Lease | undefined) => void)[] = [];
  /** The best first. */
  readonly leases: Lease[] = [];
  /** What is still on the server. */
  #left = 0;
  #bestLeft: Rank | undefined;
  /** It grows for a queue that drains faster than syncs refill it. */
  #depth = LEAST_DEPTH;

  constructor(
    readonly queue: string,
    readonly domain: DomainLease,
  ) {}

  get size(): number {
    return Math.max(0, this.leases.length + this.#left - this.waiters.length);
  }

  get priority(): number {
    return (this.#isInOrder ? rankOf(this.leases[0]!) : this.#bestLeft)?.priority ?? 0;
  }

  /** How many to order, if the server has any or is about to. */
  shortfall(isBeingAddedTo: boolean): number {
    if (this.#left === 0 && !isBeingAddedTo) return 0;
    if (!this.#isInOrder) return this.waiters.length + this.#depth;
    return this.leases.length > this.#depth / 2 ? 0 : this.#depth - this.leases.length;
  }

  want(waiter: (lease: Lease | undefined) => void): void {
    this.waiters.push(waiter);
    if (this.leases.length === 0) this.#depth = Math.min(MOST_DEPTH, this.#depth * 2);
  }

  receive(report: QueueReport): this {
    const { left, bestId, bestScore } = report;
    this.#left = left;
    this.#bestLeft = bestId
      ? { id: Number.parseInt(bestId, 16), priority: 0 - Number(bestScore) }
      : undefined;
    for (const lease of leasesIn(report)) this.put(lease);
    return this;
  }

  put(lease: Lease): this {
    const rank = rankOf(lease);
    const before = this.leases.findLastIndex((other) => compare(rankOf(other), rank) < 0);
    this.leases.splice(before + 1, 0, lease);
    return this;
  }

  /** Serves the waiters, as far as the server has nothing better. */
  serve(): void {
    while (this.waiters.length > 0 && (this.#isInOrder || this.#left === 0))
      this.waiters.shift()!(this.leases.shift());
  }

  /** Takes out the requests that better ones have pushed far back. */
  trim(): Lease[] {
    return this.leases.splice(2 * MOST_DEPTH + this.waiters.length);
  }

  get #isInOrder(): boolean {
    const [first] = this.leases;
    return first !== undefined && (!this.#bestLeft || compare(rankOf(first), this.#bestLeft) < 0);
  }
}
