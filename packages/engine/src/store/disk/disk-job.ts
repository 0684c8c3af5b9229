import { join } from "node:path";
import { SetupError } from "@crawl/core";
import type { Entry, Job, Lease, QueueWatcher, Commit } from "../job.js";
import { decodeRecord, encodeRecord } from "../record-codec.js";
import { type Addition, Batch, type Change, type Leased } from "./batch.js";
import { type OpenOptions, openDatabase } from "./job-folder.js";
import {
  entriesOf,
  idAt,
  KEY_DIGITS,
  noteKey,
  type Database,
  type Totals,
  TOTALS_KEY,
  CRASH_FILE,
} from "./layout.js";
import { QueueTable } from "./queue-table.js";
import { explainFailure } from "./store-errors.js";
import { CrashFile } from "./crash-file.js";

export type { DiskJob };

/** Larger batches are no faster, and every thread that writes one keeps the memory it took. */
const BATCH_ADDITIONS = 1000;

interface Waiting {
  readonly change: Change;
  resolve(queued: boolean[]): void;
  reject(error: Error): void;
}

/** Opens the job that is saved in a folder. */
export async function openDiskJob(folder: string, options: OpenOptions = {}): Promise<DiskJob> {
  const store = await openDatabase(folder, options);
  try {
    const table = new QueueTable(store);
    await table.load();
    const totals = await store.get(TOTALS_KEY);
    return new DiskJob(folder, store, table, totals === undefined ? undefined : JSON.parse(totals));
  } catch (cause: any) {
    await store.close();
    throw new SetupError(explainFailure(folder, "open", cause), { cause });
  }
}

/**
 * A job in LevelDB. One loop takes turns at writing all the commits that have gathered and at
 * reading ahead, so a read never races a write.
 */
class DiskJob implements Job {
  readonly saved = true;
  readonly epoch = 0;
  readonly crashCounts: CrashFile;
  pending = 0;

  readonly #folder: string;
  readonly #store: Database;
  readonly #table: QueueTable;
  readonly #leased = new Map<number, Leased>();
  #totals: Totals;
  #commits: Waiting[] = [];
  /** For each note with a write under way, the last commit that writes it. */
  readonly #changingNotes = new Map<string, Promise<unknown>>();
  #working: Promise<void> | undefined;
  #failure: Error | undefined;
  #closed: Promise<void> | undefined;

  constructor(folder: string, store: Database, table: QueueTable, totals: Totals | undefined) {
    this.#folder = folder;
    this.#store = store;
    this.#table = table;
    this.#totals = totals ?? { nextId: 0, pass: 0, handlers: [] };
    for (const queue of table.all()) this.pending += queue.size;
    this.crashCounts = new CrashFile(join(folder, CRASH_FILE), this.pending > 0);
  }

  /** The names of the callbacks and errbacks that pending requests name. */
  handlersInUse(): string[] {
    return this.#totals.handlers.map(([name]) => name);
  }

  holds(): boolean {
    return true;
  }

  watch(watcher: QueueWatcher): void {
    this.#table.watch(watcher);
  }

  async lease(name: string): Promise<Lease | undefined> {
    this.#checkUsable();
    const queue = this.#table.find(name);
    if (!queue?.size) return undefined;
    const taken = this.#table.take(queue);
    this.#work();
    this.#table.report(queue);

    const slot = await taken;
    const id = idAt(slot.place);
    const request = this.#read(() => decodeRecord(slot.value.slice(KEY_DIGITS)));
    this.#leased.set(id, { queue, slot, callback: request.callback, errback: request.errback });
    return { id, key: slot.value.slice(0, KEY_DIGITS), queue: queue.name, request };
  }

  release(lease: Lease): void {
    const { queue, slot } = this.#leasedOf(lease);
    // A request that can no longer be encoded goes back as it was stored, and a failed write is
    // reported by the next commit.
    this.commit({ updated: [lease] }).catch(() => {});
    this.#leased.delete(lease.id);
    this.#table.release(queue, slot);
    this.#table.report(queue);
  }

  async commit({ added = [], finished = [], updated = [], notes }: Commit): Promise<boolean[]> {
    // All that can throw comes first, so that a step that is refused changes nothing.
    this.#checkUsable();
    const additions = added.map(additionOf);
    const values = updated.map(({ key, request }) => key + encodeRecord(request));
    for (const lease of [...updated, ...finished]) this.#leasedOf(lease);

    const committed = this.#enqueue({
      added: additions,
      updated: updated.flatMap((lease, index) => this.#update(lease, values[index]!)),
      finished: finished.map((lease) => this.#takeBack(lease)),
      notes: [...(notes ?? [])],
    });
    for (const name of notes?.keys() ?? []) this.#changingNotes.set(name, committed);
    return committed;
  }

  async readNote(name: string): Promise<string | undefined> {
    await this.#changingNotes.get(name);
    return this.#read(() => this.#store.getSync(noteKey(name)));
  }

  async *readNotes(prefix: string): AsyncIterable<[name: string, text: string]> {
    await Promise.all(this.#changingNotes.values());
    try {
      for await (const notes of entriesOf(this.#store, noteKey(prefix))) yield* notes;
    } catch (cause) {
      throw this.#unreadable(cause);
    }
  }

  /** A key counts as seen only in the pass that is noted with it, so this is one small write. */
  async forgetSeen(): Promise<void> {
    this.#checkUsable();
    await this.#enqueue({ beginsPass: true });
  }

  close(): Promise<void> {
    this.crashCounts.close();
    return (this.#closed ??= Promise.resolve(this.#working).then(() => this.#store.close()));
  }

  #read<Value>(read: () => Value): Value {
    try {
      return read();
    } catch (cause) {
      throw this.#unreadable(cause);
    }
  }

  #unreadable(cause: unknown): unknown {
    if (this.#closed) return cause;
    return new SetupError(explainFailure(this.#folder, "read", cause), { cause });
  }

  #checkUsable(): void {
    if (this.#failure) throw this.#failure;
    if (this.#closed) throw new Error(`The job in ${this.#folder} has been closed.`);
  }

  #leasedOf({ id, request }: Lease): Leased {
    const leased = this.#leased.get(id);
    if (!leased) throw new Error(`The request for ${request.url} is not leased.`);
    return leased;
  }

  #takeBack(lease: Lease): Leased {
    const leased = this.#leasedOf(lease);
    this.#leased.delete(lease.id);
    return leased;
  }

  #update(lease: Lease, value: string): NonNullable<Change["updated"]> {
    const before = this.#leasedOf(lease);
    if (value === before.slot.value) return [];
    before.slot.value = value;
    const after = { ...before, callback: lease.request.callback, errback: lease.request.errback };
    this.#leased.set(lease.id, after);
    return [[before, after, value]];
  }

  #enqueue(change: Change): Promise<boolean[]> {
    return new Promise((resolve, reject) => {
      this.#commits.push({ change, resolve, reject });
      this.#work();
    });
  }

  get #hasWork(): boolean {
    return !this.#failure && (this.#commits.length > 0 || this.#table.hasWork);
  }

  #work(): void {
    // It begins once the caller is done, so that commits made together are written together.
    if (this.#hasWork) this.#working ??= Promise.resolve().then(() => this.#loop());
  }

  async #loop(): Promise<void> {
    while (this.#hasWork) {
      const commits = this.#commits;
      this.#commits = [];
      try {
        this.#table.trim();
        while (commits.length > 0) await this.#write(commits);
        await this.#table.feed();
      } catch (cause: any) {
        this.#fail(cause, commits);
      }
    }
    this.#working = undefined;
  }

  /** Writes the first of the commits as one batch, and takes them off the list. */
  async #write(waiting: Waiting[]): Promise<void> {
    const commits = waiting.slice(0, batchLength(waiting));
    const batch = new Batch(this.#table, this.#totals);
    const queued = await batch.store(
      this.#store,
      commits.map(({ change }) => change),
    );
    const { grown, growth } = batch.apply();
    this.#totals = batch.totals;
    this.pending += growth;
    waiting.splice(0, commits.length);
    this.#forgetWrittenNotes(commits, [...waiting, ...this.#commits]);
    for (const queue of grown) this.#table.report(queue);
    commits.forEach(({ resolve }, index) => resolve(queued[index]!));
  }

  #forgetWrittenNotes(written: readonly Waiting[], unwritten: readonly Waiting[]): void {
    const namesIn = (commits: readonly Waiting[]): string[] =>
      commits.flatMap(({ change }) => change.notes?.map(([name]) => name) ?? []);
    const stillChanging = new Set(namesIn(unwritten));
    for (const name of namesIn(written))
      if (!stillChanging.has(name)) this.#changingNotes.delete(name);
  }

  /** Nothing is written after a failure, since later steps may depend on the one that was lost. */
  #fail(cause: Error, commits: readonly Waiting[]): void {
    this.#failure = new Error(explainFailure(this.#folder, "save", cause), { cause });
    for (const { reject } of [...commits, ...this.#commits]) reject(this.#failure);
    this.#table.fail(this.#failure);
  }
}

function batchLength(commits: readonly Waiting[]): number {
  let additions = 0;
  const last = commits.findIndex(
    ({ change }) => (additions += change.added?.length ?? 0) >= BATCH_ADDITIONS,
  );
  return last < 0 ? commits.length : last + 1;
}

function additionOf({ key, queue, unique, request }: Entry): Addition {
  const { priority = 0, callback, errback } = request;
  return { key, queue, unique, priority, callback, errback, value: key + encodeRecord(request) };
}
