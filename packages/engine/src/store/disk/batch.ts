import type { RequestRecord } from "@crawl/core/internal";
import type { DiskQueue } from "./disk-queue.js";
import {
  noteKey,
  placeOf,
  queueKey,
  requestKey,
  seenKey,
  type Database,
  type Totals,
  TOTALS_KEY,
  valuesOf,
  type Write,
  write,
} from "./layout.js";
import type { QueueTable } from "./queue-table.js";
import type { Slot } from "./slots.js";

export type Handlers = Pick<RequestRecord, "callback" | "errback">;

export interface Addition extends Handlers {
  readonly key: string;
  readonly queue: string;
  readonly unique: boolean;
  readonly priority: number;
  readonly value: string;
}

/** A leased request, with the handlers that its stored record names. */
export interface Leased extends Handlers {
  readonly queue: DiskQueue;
  readonly slot: Slot;
}

/** A step, encoded when it was committed, so that later changes to its requests do not reach it. */
export interface Change {
  readonly added?: readonly Addition[];
  readonly finished?: readonly Leased[];
  readonly updated?: readonly [before: Handlers, after: Leased, value: string][];
  readonly notes?: readonly [name: string, text: string | undefined][];
  readonly beginsPass?: boolean;
}

interface QueueChange {
  readonly queue: DiskQueue;
  readonly added: Slot[];
  readonly finished: Set<Slot>;
}

/** Changes that go to the store in one atomic write. Memory changes only after that. */
export class Batch {
  readonly #table: QueueTable;
  readonly #writes: Write[] = [];
  readonly #queues = new Map<string, QueueChange>();
  readonly #handlers: Map<string, number>;
  /** The last pass that saw each key. */
  readonly #seen = new Map<string, string | undefined>();
  #nextId: number;
  #pass: number;

  constructor(table: QueueTable, { nextId, pass, handlers }: Totals) {
    this.#table = table;
    this.#nextId = nextId;
    this.#pass = pass;
    this.#handlers = new Map(handlers);
  }

  get totals(): Totals {
    const handlers = [...this.#handlers].filter(([, count]) => count > 0);
    return { nextId: this.#nextId, pass: this.#pass, handlers };
  }

  /** Stores the changes, and tells for each addition of each whether it was queued. */
  async store(store: Database, changes: readonly Change[]): Promise<boolean[][]> {
    const keys = changes.flatMap(({ added = [] }) => added.map(({ key }) => key));
    const passes = await valuesOf(store, keys.map(seenKey));
    keys.forEach((key, index) => this.#seen.set(key, passes[index]));

    const queued = changes.map((change) => this.#include(change));
    for (const { queue, added, finished } of this.#queues.values()) {
      this.#writes.push(write(queueKey(queue.name), queue.summaryAfter(added, finished)));
    }
    this.#writes.push(write(TOTALS_KEY, JSON.stringify(this.totals)));
    await store.batch(this.#writes);
    return queued;
  }

  /** Updates the queues. Gives those that grew, and the change in the number of pending requests. */
  apply(): { grown: DiskQueue[]; growth: number } {
    const result = { grown: [] as DiskQueue[], growth: 0 };
    for (const { queue, added, finished } of this.#queues.values()) {
      this.#table.apply(queue, added, finished);
      if (added.length > 0) result.grown.push(queue);
      result.growth += added.length - finished.size;
    }
    return result;
  }

  #include({ added = [], finished = [], updated = [], notes = [], beginsPass }: Change): boolean[] {
    if (beginsPass) this.#pass++;
    for (const [before, leased, value] of updated) {
      this.#count(before, -1);
      this.#count(leased, 1);
      this.#writes.push(write(requestKey(leased.queue.name, leased.slot.place), value));
    }
    for (const leased of finished) {
      this.#count(leased, -1);
      this.#changeOf(leased.queue.name).finished.add(leased.slot);
      this.#writes.push(write(requestKey(leased.queue.name, leased.slot.place), undefined));
    }
    for (const [name, text] of notes) this.#writes.push(write(noteKey(name), text));
    return added.map((addition) => this.#add(addition));
  }

  #add(addition: Addition): boolean {
    const { key, queue, unique, priority, value } = addition;
    const pass = String(this.#pass);
    if (this.#seen.get(key) !== pass) {
      this.#seen.set(key, pass);
      this.#writes.push(write(seenKey(key), pass));
    } else if (unique) return false;

    const place = placeOf(priority, this.#nextId++);
    this.#count(addition, 1);
    this.#changeOf(queue).added.push({ place, value });
    this.#writes.push(write(requestKey(queue, place), value));
    return true;
  }

  #count({ callback = "parse", errback }: Handlers, change: number): void {
    for (const name of [callback, errback]) {
      if (typeof name === "string")
        this.#handlers.set(name, (this.#handlers.get(name) ?? 0) + change);
    }
  }

  #changeOf(name: string): QueueChange {
    if (!this.#queues.has(name)) {
      this.#queues.set(name, {
        queue: this.#table.findOrMake(name),
        added: [],
        finished: new Set(),
      });
    }
    return this.#queues.get(name)!;
  }
}
