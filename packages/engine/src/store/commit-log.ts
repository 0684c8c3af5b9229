import type { OutputItem } from "../items/output.js";
import { type Clock, nextTurn } from "../lib/clock.js";
import { deferred, type Deferred } from "../lib/deferred.js";
import type { Entry, Job, Lease } from "./job.js";
import type { Notes } from "./notes.js";

/** What one request leaves behind. It is kept whole or not at all. */
export interface Change {
  finished?: Lease;
  updated?: Lease;
  added?: readonly Entry[];
  items?: readonly OutputItem[];
  notes?: Notes;
}

interface Parts {
  job: Job;
  clock: Clock;
  onDuplicate: (entry: Entry) => void;
  onIdle: () => void;
  onError: (error: unknown) => void;
}

/** The changes that go to the job together, as one commit. */
class Batch {
  readonly added: Entry[] = [];
  /** The entries whose fate somebody waits for, and whether each was queued. */
  readonly awaited = new Map<Entry, boolean>();
  readonly finished: Lease[] = [];
  readonly updated: Lease[] = [];
  readonly items: OutputItem[] = [];
  readonly notes: Notes = new Map();
  readonly done: Deferred = deferred();
}

/** Larger batches are no faster, and neither the heap nor LevelDB's threads give the memory back. */
const MOST_UNWRITTEN_REQUESTS = 1000;

/**
 * Writes changes to the job in batches, one at a time. Each batch also carries the notes on the
 * rest of the run, all as they were at one instant.
 */
export class CommitLog {
  /** Each is given a batch's items, and may add to its notes. */
  readonly beforeWrite: ((items: readonly OutputItem[], notes: Notes) => Promise<void>)[] = [];

  readonly #noteTakers: ((notes: Notes) => void)[] = [];
  #next: Batch | undefined;
  #writing: Batch | undefined;
  /** The latest promise that `room()` gave, while it is pending. Callers go on in order. */
  #lastInLine: Promise<void> | undefined;
  #failure: { error: unknown } | undefined;

  constructor(private readonly parts: Parts) {}

  get isIdle(): boolean {
    return !this.#next && !this.#writing;
  }

  /** Adds a function that writes its notes into each batch. What it commits joins that batch. */
  takeNotes(take: (notes: Notes) => void): void {
    this.#noteTakers.push(take);
  }

  /** Keeps one note up to date. */
  keepNote({ name }: { name: string }, textNow: () => string): void {
    let written: string | undefined;
    this.takeNotes((notes) => {
      const text = textNow();
      if (text !== written) notes.set(name, (written = text));
    });
  }

  /** Queues a request soon, and no later than any change that is committed after this call. */
  add(entry: Entry): void {
    this.#batch().added.push(entry);
  }

  /** Tells whether the request was queued. If not, it is not counted as a duplicate. */
  async addIfNew(entry: Entry): Promise<boolean> {
    const { added, awaited, done } = this.#batch();
    added.push(entry);
    awaited.set(entry, false);
    await done.promise;
    return awaited.get(entry)!;
  }

  /** Backpressure for whoever is about to add requests: a promise, while many are unwritten. */
  room(): Promise<void> | undefined {
    if (!this.#lastInLine && !this.#isBehind) return undefined;
    const mine = this.#waitAfter(this.#lastInLine).finally(() => {
      if (this.#lastInLine === mine) this.#lastInLine = undefined;
    });
    return (this.#lastInLine = mine);
  }

  /** Resolves once this change, and all before it, are in the job. */
  commit({ finished, updated, added = [], items = [], notes }: Change = {}): Promise<void> {
    const batch = this.#batch();
    if (finished) batch.finished.push(finished);
    if (updated) batch.updated.push(updated);
    for (const entry of added) batch.added.push(entry);
    for (const item of items) batch.items.push(item);
    notes?.forEach((text, name) => batch.notes.set(name, text));
    return batch.done.promise;
  }

  /** Writes the next batch without waiting for more changes to join it. */
  writeNow(): void {
    if (!this.#writing && this.#next) void this.#write(this.#next);
  }

  get #isBehind(): boolean {
    const unwritten = (this.#next?.added.length ?? 0) + (this.#writing?.added.length ?? 0);
    return unwritten > MOST_UNWRITTEN_REQUESTS;
  }

  async #waitAfter(previous: Promise<void> | undefined): Promise<void> {
    // The previous caller gets a turn of the event loop in which to add its requests.
    await previous?.then(() => nextTurn(this.parts.clock));
    while (this.#isBehind) await (this.#writing ?? this.#next)!.done.promise;
  }

  #batch(): Batch {
    if (this.#next) return this.#next;
    this.#next = new Batch();
    this.#next.done.promise.catch(this.parts.onError);
    if (!this.#writing) this.#schedule();
    return this.#next;
  }

  /** From a timer, so that no callback is caught between two of its synchronous steps. */
  #schedule(): void {
    this.parts.clock.setTimer(() => this.writeNow(), 0);
  }

  async #write(batch: Batch): Promise<void> {
    const { job, onDuplicate, onIdle } = this.parts;
    this.#writing = batch;
    try {
      this.#addNotes(batch);
      for (const write of this.beforeWrite) await write(batch.items, batch.notes);
      const queued = await job.commit(batch);
      queued.forEach((isNew, index) => {
        const entry = batch.added[index]!;
        if (batch.awaited.has(entry)) batch.awaited.set(entry, isNew);
        else if (!isNew) onDuplicate(entry);
      });
      batch.done.resolve();
    } catch (error) {
      this.#failure = { error };
      batch.done.reject(error);
    }
    this.#writing = undefined;
    if (this.#next) this.#schedule();
    else onIdle();
  }

  /** No change joins the batch after this. */
  #addNotes({ notes }: Batch): void {
    try {
      // After one batch is lost, a later one would record requests as done without their items.
      if (this.#failure) throw this.#failure.error;
      for (const take of this.#noteTakers) take(notes);
    } finally {
      this.#next = undefined;
    }
  }
}
