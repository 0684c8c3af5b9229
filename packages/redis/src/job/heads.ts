import type { RequestRecord } from "@crawl/core/internal";
import { encodeRecord, type Lease, type QueueWatcher } from "@crawl/engine/internal";
import { listOf } from "../server/script.js";
import { Head, idOf } from "./head.js";
import type { Holdings, Tenure } from "./holdings.js";
import type { Message, Reply } from "./protocol.js";
import type { Party, Session } from "./session.js";

/** The queues of the domains that this worker holds, and the leases that it has given out of them. */
export class Heads implements Party {
  readonly #session: Session;
  readonly #holdings: Holdings;
  readonly #heads = new Map<string, Head>();
  readonly #byTenure = new WeakMap<Tenure, Set<Head>>();
  readonly #reportedSizes = new WeakMap<Head, number>();
  /** Heads that may need a refill. */
  readonly #changed = new Set<Head>();
  /** With each request as it was when it went out. */
  readonly #out = new Map<Lease, { tenure: Tenure; request: RequestRecord }>();
  #updates: Message["updated"] = [];
  #returns: Lease[] = [];
  #watcher: QueueWatcher | undefined;

  constructor(session: Session, holdings: Holdings) {
    this.#session = session;
    this.#holdings = holdings;
    holdings.onLeaving = (tenure) =>
      this.#byTenure.get(tenure)?.forEach((head) => this.#close(head));
  }

  watch(watcher: QueueWatcher): void {
    this.#watcher = watcher;
    for (const { queue, size, priority } of this.#heads.values()) watcher(queue, size, priority);
  }

  isOut(lease: Lease): boolean {
    return this.#out.has(lease);
  }

  tenureOf(lease: Lease): Tenure | undefined {
    return this.#out.get(lease)?.tenure;
  }

  serves(queue: string): boolean {
    return this.#heads.has(queue);
  }

  lease(queue: string): Promise<Lease | undefined> {
    const head = this.#heads.get(queue);
    if (!head?.size) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      head.waiters.push((lease) => {
        if (lease) this.#out.set(lease, { tenure: head.tenure, request: lease.request });
        if (lease) head.tenure.leased++;
        resolve(lease);
      });
      head.deepen();
      this.#refresh(head);
    });
  }

  release(lease: Lease): void {
    const { tenure, request } = this.#out.get(lease) ?? {};
    if (!tenure) return;
    if (lease.request !== request) this.#updates.push([idOf(lease), encodeRecord(lease.request)]);
    // First, since whoever is waiting for a lease may be given this one at once.
    this.end(lease);
    if (tenure.leavingSinceMs === undefined) {
      const head = this.#headOf(lease.queue, tenure);
      head.put(lease);
      this.#refresh(head);
    } else {
      this.#returns.push(lease);
      this.#session.soon();
    }
  }

  /** The engine has done with the lease. Tells whether it was still this worker's. */
  end(lease: Lease): boolean {
    const tenure = this.#out.get(lease)?.tenure;
    if (!tenure) return false;
    this.#out.delete(lease);
    tenure.leased--;
    this.#holdings.review(tenure);
    return true;
  }

  speak(message: Message): void {
    // What this message adds to a queue of our own comes back in its reply.
    const addedTo = new Set<Head>();
    for (const [, , domain, queue] of message.added) {
      const tenure = this.#holdings.active(domain);
      if (tenure) addedTo.add(this.#headOf(queue, tenure));
    }
    for (const head of new Set([...this.#changed, ...addedTo])) {
      const count = head.shortfall(addedTo.has(head));
      if (count > 0) message.orders.push([head.tenure.grant.domain, head.queue, count]);
      this.#returns.push(...head.trim());
    }
    this.#changed.clear();
    // Ahead of what the engine has committed since.
    message.updated.unshift(...this.#updates.splice(0));
    for (const lease of this.#returns.splice(0)) message.returned.push(idOf(lease));
  }

  hear({ queues }: Reply): void {
    for (const report of listOf(queues)) {
      const head = this.#headOf(report.queue, this.#holdings.of(report.domain)!);
      head.receive(report);
      if (head.tenure.leavingSinceMs === undefined) this.#refresh(head);
      else this.#close(head);
    }
  }

  onLapse(): void {
    this.#returns = [];
    this.#updates = [];
    this.#out.clear();
  }

  onFailure(): void {
    for (const head of this.#heads.values()) this.#close(head);
  }

  #headOf(queue: string, tenure: Tenure): Head {
    let head = this.#heads.get(queue);
    if (head) return head;
    this.#heads.set(queue, (head = new Head(queue, tenure)));
    this.#byTenure.set(tenure, (this.#byTenure.get(tenure) ?? new Set<Head>()).add(head));
    return head;
  }

  #refresh(head: Head): void {
    head.serve();
    this.#changed.add(head);
    if (head.waiters.length > 0) this.#session.soon();
    this.#report(head, head.size);
  }

  #close(head: Head): void {
    this.#heads.delete(head.queue);
    this.#byTenure.get(head.tenure)!.delete(head);
    this.#changed.delete(head);
    this.#returns.push(...head.leases.splice(0));
    for (const waiter of head.waiters.splice(0)) waiter(undefined);
    this.#report(head, 0);
  }

  #report(head: Head, size: number): void {
    head.tenure.backlog += size - (this.#reportedSizes.get(head) ?? 0);
    this.#reportedSizes.set(head, size);
    this.#watcher?.(head.queue, size, head.priority);
  }
}
