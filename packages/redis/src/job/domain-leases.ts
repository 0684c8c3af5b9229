import type { DomainGrant } from "@crawl/engine/plugin";
import type { Message, Reply } from "./protocol.js";
import type { QueueBuffer } from "./queue-buffer.js";
import type { SyncListener, Worker } from "./worker.js";

/** This worker's hold on one domain, from when it is granted until it is released. */
export class DomainLease {
  readonly sinceMs = performance.now();
  usedAtMs = this.sinceMs;
  /** Since when it has been on its way to being released. Nothing more is sent or leased then. */
  leavingSinceMs: number | undefined;
  /** Another worker has something to send to it. */
  isWanted = false;
  hasSent = false;
  readonly buffers = new Set<QueueBuffer>();
  /** Its requests that the engine has leased, and those that were watched for crashes. */
  leased = 0;
  watched = 0;
  /** Its permits that are not yet released, and those that its saved limits do not yet count. */
  onWire = 0;
  unsaved = 0;
  /** Its last holder died. The grant says so only until this worker first saves the domain. */
  readonly wasOrphaned: boolean;

  constructor(readonly grant: DomainGrant) {
    this.wasOrphaned = Boolean(grant.notes.orphaned);
  }

  get isLeaving(): boolean {
    return this.leavingSinceMs !== undefined;
  }

  get hasQueued(): boolean {
    return [...this.buffers].some(({ size }) => size > 0);
  }
}

/** A domain that several workers need stays this long with each, while it has work there. */
const LEAST_STAY_MS = 500;
/** A domain with no work is released after this long. */
const IDLE_MS = 1000;
/** How long a domain that is passed on for fairness waits for its callbacks. */
const DRAIN_MS = 2000;

/** The domains that this worker holds, and when it lets them go. */
export class DomainLeases implements SyncListener {
  /** Told when a lease stops serving its queues. */
  onLeaving: ((lease: DomainLease) => void) | undefined;

  readonly held = new Map<string, DomainLease>();
  /** Leases that are wanted or leaving. */
  readonly #toRelease = new Set<DomainLease>();
  /** How many sends wait at the gate, by domain. */
  readonly #waiting = new Map<string, number>();
  readonly #asked = new Set<string>();
  #sweptAtMs = 0;

  constructor(private readonly worker: Worker) {}

  /** Asks the job for a domain, unless it is still held. */
  ask(domain: string): void {
    if (this.held.has(domain) || this.#asked.has(domain)) return;
    this.#asked.add(domain);
    this.worker.draft.asked.push(domain);
    this.worker.syncSoon();
  }

  /** Counts a send that comes to the gate (1) or leaves it (-1). */
  countWaiting(domain: string, change: 1 | -1): void {
    const count = (this.#waiting.get(domain) ?? 0) + change;
    if (count > 0) this.#waiting.set(domain, count);
    else this.#waiting.delete(domain);
  }

  /** Call it when some of a lease's work has ended. */
  review(lease: DomainLease): void {
    const nowMs = (lease.usedAtMs = performance.now());
    if (this.#toRelease.has(lease) && this.#mayRelease(lease, nowMs)) this.worker.syncSoon();
  }

  beforeSync(message: Message): void {
    const nowMs = performance.now();
    if (nowMs - this.#sweptAtMs > IDLE_MS) this.#releaseIdle(nowMs);
    for (const lease of this.#toRelease) {
      if (!this.#mayRelease(lease, nowMs)) continue;
      this.#toRelease.delete(lease);
      this.held.delete(lease.grant.domain);
      message.released.push(lease.grant.domain);
    }
  }

  afterSync({ granted, wanted, surplus }: Reply): void {
    this.#releaseSurplus(surplus);
    for (const grant of granted) {
      this.#asked.delete(grant.domain);
      this.held.set(grant.domain, new DomainLease(grant));
    }
    for (const domain of wanted) {
      const lease = this.held.get(domain)!;
      lease.isWanted = true;
      this.#toRelease.add(lease);
      this.review(lease);
    }
  }

  onExpired(): void {
    for (const lease of this.held.values()) this.#beginLeaving(lease);
    this.held.clear();
    this.#toRelease.clear();
    this.#asked.clear();
  }

  /** Has a wanted domain start leaving once it has had its time here. Can it be released now? */
  #mayRelease(lease: DomainLease, nowMs: number): boolean {
    const isAwaited = this.#waiting.has(lease.grant.domain);
    // It stays for at least one send, or it could pass from worker to worker for ever unused.
    const hasStayed = nowMs - lease.sinceMs >= LEAST_STAY_MS && (lease.hasSent || !isAwaited);
    if (hasStayed || (!isAwaited && !lease.hasQueued)) this.#beginLeaving(lease);
    if (lease.leavingSinceMs === undefined || lease.onWire > 0) return false;
    // Never wait for callbacks while another worker waits: they may be waiting for that worker.
    return lease.isWanted || lease.leased === 0 || nowMs - lease.leavingSinceMs > DRAIN_MS;
  }

  #releaseIdle(nowMs: number): void {
    this.#sweptAtMs = nowMs;
    for (const [domain, lease] of this.held) {
      const hasWork = lease.leased + lease.onWire > 0 || lease.hasQueued;
      if (!hasWork && !this.#waiting.has(domain) && nowMs - lease.usedAtMs > IDLE_MS)
        this.#beginLeaving(lease);
    }
  }

  #releaseSurplus(surplus: number): void {
    let left = surplus - this.#toRelease.size;
    for (const [domain, lease] of left > 0 ? this.held : []) {
      // A domain with nothing queued would be no work for anybody, and will soon go by itself.
      if (!lease.hasQueued || this.#toRelease.has(lease) || this.#waiting.has(domain)) continue;
      this.#beginLeaving(lease);
      this.review(lease);
      if (--left === 0) return;
    }
  }

  #beginLeaving(lease: DomainLease): void {
    if (lease.isLeaving) return;
    lease.leavingSinceMs = performance.now();
    this.#toRelease.add(lease);
    this.onLeaving?.(lease);
  }
}
