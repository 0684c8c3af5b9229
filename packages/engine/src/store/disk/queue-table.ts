import type { QueueWatcher } from "../job.js";
import { DiskQueue } from "./disk-queue.js";
import { entriesOf, queueKey, type Database } from "./layout.js";
import type { Slot } from "./slots.js";

/** How many requests are prefetched: of one queue, of all together, and in bytes. */
const HEAD_LENGTH = 64;
const ALL_HEADS_LENGTH = 16_384;
const ALL_HEADS_BYTES = 12 * 1024 * 1024;

interface Waiter {
  resolve(slot: Slot): void;
  reject(error: Error): void;
}

/** The queues that have pending requests, and the reading ahead that keeps their heads filled. */
export class QueueTable {
  readonly #store: Database;
  readonly #queues = new Map<string, DiskQueue>();
  readonly #prefetched = { bytes: 0 };
  /** Queues that may have a head, the least recently filled first. */
  readonly #warm = new Set<DiskQueue>();
  readonly #overfull = new Set<DiskQueue>();
  /** Queues to be read, with the leases that wait for that. */
  readonly #hungry = new Map<DiskQueue, Waiter[]>();
  #watcher: QueueWatcher | undefined;

  constructor(store: Database) {
    this.#store = store;
  }

  async load(): Promise<void> {
    for await (const summaries of entriesOf(this.#store, queueKey(""))) {
      for (const [name, summary] of summaries) {
        this.#queues.set(name, new DiskQueue(name, this.#prefetched, summary));
      }
    }
  }

  get hasWork(): boolean {
    return this.#hungry.size > 0 || this.#overfull.size > 0 || this.#isOverBudget;
  }

  all(): Iterable<DiskQueue> {
    return this.#queues.values();
  }

  find(name: string): DiskQueue | undefined {
    return this.#queues.get(name);
  }

  /** A new queue joins the table when it is first given requests. */
  findOrMake(name: string): DiskQueue {
    return this.#queues.get(name) ?? new DiskQueue(name, this.#prefetched);
  }

  watch(watcher: QueueWatcher): void {
    this.#watcher = watcher;
    for (const queue of this.all()) if (queue.size > 0) this.report(queue);
  }

  report(queue: DiskQueue): void {
    this.#watcher?.(queue.name, queue.size, queue.priority);
  }

  /** Brings a queue up to date with what has been stored. */
  apply(queue: DiskQueue, added: readonly Slot[], finished: Iterable<Slot>): void {
    for (const slot of added) queue.add(slot, this.#isOverBudget ? 0 : this.#headLimit);
    for (const slot of finished) queue.finish(slot);
    if (queue.isEmpty) {
      this.#queues.delete(queue.name);
      this.#warm.delete(queue);
    } else if (added.length > 0) {
      this.#queues.set(queue.name, queue);
      this.#noteFilled(queue);
    }
  }

  take(queue: DiskQueue): Slot | Promise<Slot> {
    queue.size--;
    const waiters = this.#hungry.get(queue) ?? [];
    const slot = waiters.length === 0 ? queue.take() : undefined;
    const isLow = this.#headLimit >= 4 && queue.lacks(this.#headLimit >> 2);
    if (!slot || isLow) this.#hungry.set(queue, waiters);
    return slot ?? new Promise((resolve, reject) => waiters.push({ resolve, reject }));
  }

  release(queue: DiskQueue, slot: Slot): void {
    queue.release(slot);
    this.#noteFilled(queue);
  }

  /** Brings the heads back within their limits. Whatever changed in them must be stored next. */
  trim(): void {
    for (const queue of this.#overfull) queue.trim(this.#headLimit);
    this.#overfull.clear();
    for (const queue of this.#warm) {
      if (!this.#isOverBudget) break;
      queue.trim(0);
      this.#warm.delete(queue);
    }
  }

  /** Reads for the hungry queues, and serves those who wait. Nothing may be written meanwhile. */
  async feed(): Promise<void> {
    await Promise.all([...this.#hungry].map(([queue, waiters]) => this.#feed(queue, waiters)));
  }

  /** Turns away those who wait. */
  fail(error: Error): void {
    for (const waiters of this.#hungry.values())
      for (const { reject } of waiters.splice(0)) reject(error);
    this.#hungry.clear();
  }

  async #feed(queue: DiskQueue, waiters: Waiter[]): Promise<void> {
    const wanted = waiters.length + (this.#headLimit >> 1);
    if (wanted > 0 && queue.lacks(wanted)) await queue.read(this.#store, wanted);
    const wasAwaited = waiters.length > 0;
    for (let slot; waiters.length > 0 && (slot = queue.take());) waiters.shift()!.resolve(slot);
    if (waiters.length === 0) this.#hungry.delete(queue);
    if (!queue.isEmpty) this.#noteFilled(queue);
    // Only now is it known which priority comes next.
    if (wasAwaited) this.report(queue);
  }

  #noteFilled(queue: DiskQueue): void {
    this.#warm.delete(queue);
    if (queue.headLength > 0) this.#warm.add(queue);
    if (queue.headLength > this.#headLimit) this.#overfull.add(queue);
  }

  get #headLimit(): number {
    return Math.min(HEAD_LENGTH, Math.ceil(ALL_HEADS_LENGTH / this.#queues.size));
  }

  get #isOverBudget(): boolean {
    return this.#prefetched.bytes > ALL_HEADS_BYTES;
  }
}
