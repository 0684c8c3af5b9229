import { deferred, type Deferred } from "../lib/deferred.js";
import type { Context } from "../context/context.js";
import { countSkip } from "../context/outcomes.js";
import type { Entry, Lease } from "../store/job.js";
import type { Output, OutputItem } from "../items/output.js";
import { nextTurn } from "../lib/clock.js";

export type Notes = Map<string, string | undefined>;

/** What one request leaves behind. It is kept whole or not at all. */
export interface Change {
  finished?: Lease;
  updated?: Lease;
  added?: readonly Entry[];
  lines?: readonly OutputItem[];
  notes?: Notes;
}

class Batch {
  readonly added: Entry[] = [];
  readonly finished: Lease[] = [];
  readonly updated: Lease[] = [];
  readonly lines: (readonly OutputItem[])[] = [];
  readonly notes: Notes = new Map();
  readonly done: Deferred = deferred();
}

/** Larger batches are no faster, and both the heap and the store's threads keep what they took. */
const MOST_UNWRITTEN_REQUESTS = 1000;

/**
 * Commits changes to the job in batches, one at a time. In a saved job each batch also carries the
 * outputs' lengths and the notes on everything else, all as they were at one instant.
 */
export class Progress {
  readonly #context: Context;
  readonly #outputs: Output;
  readonly #noteTakers: ((notes: Notes) => void)[] = [];
  #next: Batch | undefined;
  #writing: Batch | undefined;
  /** The last of those who wait for room. */
  #lastInLine: Promise<void> | undefined;
  #failure: { error: unknown } | undefined;

  constructor(context: Context, outputs: Output) {
    this.#context = context;
    this.#outputs = outputs;
  }

  get isIdle(): boolean {
    return !this.#next && !this.#writing;
  }

  /** Adds a function that writes its notes into each batch of a saved job. What it commits joins that batch. */
  takeNotes(take: (notes: Notes) => void): void {
    this.#noteTakers.push(take);
  }

  /** Keeps one note up to date. */
  keepNote(name: string, textNow: () => string): void {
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

  /** Backpressure for whoever is about to add requests: a promise, while many are unwritten. */
  room(): Promise<void> | undefined {
    if (!this.#lastInLine && !this.#isBehind) return undefined;
    const mine = this.#waitAfter(this.#lastInLine).finally(() => {
      if (this.#lastInLine === mine) this.#lastInLine = undefined;
    });
    return (this.#lastInLine = mine);
  }

  /** Has the notes saved soon. */
  touch(): void {
    this.#batch();
  }

  /** Resolves once this change, and all before it, are in the job. */
  commit(change: Change = {}): Promise<void> {
    const lease = change.finished ?? change.updated;
    const isLost = lease && this.#context.job.holds?.(lease) === false;
    const kept = isLost ? repeatablePartOf(change) : change;
    const { finished, updated, added = [], lines, notes } = kept;
    const batch = this.#batch();
    if (finished) batch.finished.push(finished);
    if (updated) batch.updated.push(updated);
    for (const entry of added) batch.added.push(entry);
    if (lines?.length) batch.lines.push(lines);
    notes?.forEach((text, name) => batch.notes.set(name, text));
    // In memory there is nothing to gain by waiting for company.
    if (!this.#context.job.saved && !this.#writing) void this.#write();
    return batch.done.promise;
  }

  get #isBehind(): boolean {
    const unwritten = (this.#next?.added.length ?? 0) + (this.#writing?.added.length ?? 0);
    return this.#context.job.saved && unwritten > MOST_UNWRITTEN_REQUESTS;
  }

  async #waitAfter(previous: Promise<void> | undefined): Promise<void> {
    // The one before gets a turn in which to add its requests.
    await previous?.then(() => nextTurn(this.#context.clock));
    while (this.#isBehind) await (this.#writing ?? this.#next)!.done.promise;
  }

  #batch(): Batch {
    if (this.#next) return this.#next;
    this.#next = new Batch();
    this.#next.done.promise.catch((error) => this.#context.ending.fail(error));
    if (!this.#writing) this.#schedule();
    return this.#next;
  }

  #schedule(): void {
    // On a turn of its own, so that no callback is caught between two of its synchronous steps.
    this.#context.clock.setTimer(() => void (this.#writing ?? this.#write()), 0);
  }

  async #write(): Promise<void> {
    const batch = this.#next;
    if (!batch) return;
    this.#writing = batch;
    try {
      this.#seal(batch);
      if (this.#context.job.saved) await this.#writeItems(batch);
      const queued = await this.#context.job.commit(batch);
      queued.forEach((isNew, i) => isNew || this.#dropped(batch.added[i]!));
      batch.done.resolve();
    } catch (error) {
      this.#failure = { error };
      batch.done.reject(error);
    }
    this.#writing = undefined;
    if (this.#next && this.#context.job.saved) this.#schedule();
    else if (this.#next) void this.#write();
    else this.#context.scheduler.wake();
  }

  #seal({ notes }: Batch): void {
    try {
      // After one batch is lost, a later one would record requests as done without their items.
      if (this.#failure) throw this.#failure.error;
      for (const take of this.#noteTakers) take(notes);
    } finally {
      this.#next = undefined;
    }
  }

  async #writeItems({ lines, notes }: Batch): Promise<void> {
    for (const line of lines.flat()) {
      const drained = this.#outputs.write(line);
      if (drained) await drained;
    }
    notes.set("outputs", await this.#outputs.checkpoint());
  }

  #dropped({ request, isRepeat }: Entry): void {
    if (!isRepeat) countSkip(this.#context, request, "duplicate");
  }
}

/** Whoever has a lost lease now will make the whole change again. */
function repeatablePartOf({ added }: Change): Change {
  return { added: added?.filter(({ unique }) => unique) };
}
