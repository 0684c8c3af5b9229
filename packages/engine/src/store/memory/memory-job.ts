import { priorityOf } from "@crawl/core/internal";
import { Heap, type Placed } from "../../lib/heap.js";
import type { Job, Lease, QueueWatcher, Commit } from "../job.js";
import { KeySet } from "./key-set.js";

interface Queued extends Lease, Placed {
  readonly priority: number;
}

interface Queue {
  readonly name: string;
  readonly requests: Heap<Queued>;
  size: number;
}

function precedes(a: Queued, b: Queued): boolean {
  return a.priority === b.priority ? a.id < b.id : a.priority > b.priority;
}

export class MemoryJob implements Job {
  readonly saved = false;
  readonly epoch = 0;
  pending = 0;

  readonly #queues = new Map<string, Queue>();
  readonly #seen = new KeySet();
  #nextId = 0;
  #watcher: QueueWatcher | undefined;

  holds(): boolean {
    return true;
  }

  watch(watcher: QueueWatcher): void {
    this.#watcher = watcher;
    for (const queue of this.#queues.values()) this.#report(queue);
  }

  async lease(name: string): Promise<Lease | undefined> {
    const queue = this.#queues.get(name);
    const best = queue?.requests.first;
    if (!queue || !best) return undefined;
    queue.requests.remove(best);
    if (--queue.size === 0) this.#queues.delete(name);
    this.#report(queue);
    return best;
  }

  release(lease: Lease): void {
    this.#report(this.#enqueue(lease));
  }

  async commit({ added = [], finished = [] }: Commit): Promise<boolean[]> {
    const grown = new Set<Queue>();
    const queued = added.map(({ key, queue, unique, request }) => {
      if (!this.#seen.add(key) && unique) return false;
      grown.add(this.#enqueue({ id: this.#nextId++, key, queue, request }));
      this.pending++;
      return true;
    });
    this.pending -= finished.length;
    for (const queue of grown) this.#report(queue);
    return queued;
  }

  async readNote(): Promise<undefined> {}

  async *readNotes(): AsyncIterable<[string, string]> {}

  async close(): Promise<void> {}

  #enqueue({ id, key, queue: name, request }: Lease): Queue {
    let queue = this.#queues.get(name);
    if (!queue) this.#queues.set(name, (queue = { name, requests: new Heap(precedes), size: 0 }));
    // All of a queue's requests share its one copy of the name.
    queue.requests.put({
      id,
      key,
      queue: queue.name,
      request,
      priority: priorityOf(request),
      place: -1,
    });
    queue.size++;
    return queue;
  }

  #report({ name, size, requests }: Queue): void {
    this.#watcher?.(name, size, requests.first?.priority ?? 0);
  }
}
