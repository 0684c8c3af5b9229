import type { RequestRecord } from "@crawl/core/internal";
import { encodeRecord, type Lease } from "@crawl/engine/plugin";
import type { DomainLease, DomainLeases } from "./domain-leases.js";
import type { Message, Reply } from "./protocol.js";
import { idOf, leasesIn, QueueBuffer } from "./queue-buffer.js";
import type { SyncListener, Worker } from "./worker.js";

type Watcher = (queue: string, size: number, priority: number) => void;

/** The queues of the domains that this worker holds, and the requests that the engine has leased. */
export class Queues implements SyncListener {
  readonly buffers = new Map<string, QueueBuffer>();
  /** Buffers that may need a refill. */
  readonly #changed = new Set<QueueBuffer>();
  /** With each request as it was when it was leased. */
  readonly #leased = new Map<Lease, { domain: DomainLease; request: RequestRecord }>();
  #watcher: Watcher | undefined;

  constructor(
    private readonly worker: Worker,
    private readonly domains: DomainLeases,
  ) {
    domains.onLeaving = ({ buffers }) => buffers.forEach((buffer) => this.#close(buffer));
  }

  watch(watcher: Watcher): void {
    this.#watcher = watcher;
    for (const { queue, size, priority } of this.buffers.values()) watcher(queue, size, priority);
  }

  /** Nothing, once the request has ended or has passed to another worker. */
  domainOf(lease: Lease): DomainLease | undefined {
    return this.#leased.get(lease)?.domain;
  }

  lease(queue: string): Promise<Lease | undefined> {
    const buffer = this.buffers.get(queue);
    if (!buffer?.size) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      buffer.want((lease) => {
        if (lease) this.#leased.set(lease, { domain: buffer.domain, request: lease.request });
        if (lease) buffer.domain.leased++;
        resolve(lease);
      });
      this.#refresh(buffer);
    });
  }

  release(lease: Lease): void {
    const { domain, request } = this.#leased.get(lease) ?? {};
    if (!domain) return;
    if (lease.request !== request)
      this.worker.draft.updated.push([idOf(lease), encodeRecord(lease.request)]);
    // First, since whoever is waiting for a lease may be given this one at once.
    this.end(lease);
    const buffer = this.#bufferOf(lease.queue, domain);
    if (buffer) return this.#refresh(buffer.put(lease));
    this.#giveBack([lease]);
    this.worker.syncSoon();
  }

  /** The engine has done with the lease. Tells whether it was still this worker's. */
  end(lease: Lease): boolean {
    const domain = this.domainOf(lease);
    if (!domain) return false;
    this.#leased.delete(lease);
    domain.leased--;
    this.domains.review(domain);
    return true;
  }

  beforeSync({ added, orders }: Message): void {
    // What this message adds to a queue of our own comes back in its reply.
    const addedTo = new Set<QueueBuffer>();
    for (const { domain, queue } of added) {
      const buffer = this.#bufferOf(queue, this.domains.held.get(domain));
      if (buffer) addedTo.add(buffer);
    }
    for (const buffer of new Set([...this.#changed, ...addedTo])) {
      const count = buffer.shortfall(addedTo.has(buffer));
      if (count > 0) orders.push([buffer.domain.grant.domain, buffer.queue, count]);
      this.#giveBack(buffer.trim());
    }
    this.#changed.clear();
  }

  afterSync({ queues }: Reply): void {
    for (const report of queues) {
      const buffer = this.#bufferOf(report.queue, this.domains.held.get(report.domain));
      if (buffer) this.#refresh(buffer.receive(report));
      else this.#giveBack(leasesIn(report));
    }
  }

  onExpired(): void {
    this.#leased.clear();
  }

  onFailure(): void {
    for (const buffer of this.buffers.values()) this.#close(buffer);
  }

  /** Nothing, if the domain is not held or is leaving. */
  #bufferOf(queue: string, domain: DomainLease | undefined): QueueBuffer | undefined {
    if (!domain || domain.isLeaving) return undefined;
    let buffer = this.buffers.get(queue);
    if (buffer) return buffer;
    this.buffers.set(queue, (buffer = new QueueBuffer(queue, domain)));
    domain.buffers.add(buffer);
    return buffer;
  }

  #refresh(buffer: QueueBuffer): void {
    buffer.serve();
    this.#changed.add(buffer);
    if (buffer.waiters.length > 0) this.worker.syncSoon();
    this.#watcher?.(buffer.queue, buffer.size, buffer.priority);
  }

  #close(buffer: QueueBuffer): void {
    this.buffers.delete(buffer.queue);
    buffer.domain.buffers.delete(buffer);
    this.#changed.delete(buffer);
    this.#giveBack(buffer.leases);
    for (const waiter of buffer.waiters) waiter(undefined);
    this.#watcher?.(buffer.queue, 0, buffer.priority);
  }

  #giveBack(leases: readonly Lease[]): void {
    for (const lease of leases) this.worker.draft.returned.push(idOf(lease));
  }
}
