import { join } from "node:path";
import { callbackOf, priorityOf, type RequestRecord } from "@crawl/core/internal";
import type { Commit, Entry, Job, Lease, QueueWatcher } from "../job.js";
import { decodeRecord, encodeRecord } from "../record-codec.js";
import { CrashFile } from "./crash-file.js";
import type { Database, Writes } from "./database.js";
import { DiskQueue } from "./disk-queue.js";
import { type OpenOptions, openDatabase } from "./job-folder.js";
import {
  ALL_REQUESTS,
  CRASH_FILE,
  idAt,
  KEY_DIGITS,
  noteKey,
  placeOf,
  queueKey,
  requestKey,
  seenKey,
  type Totals,
  TOTALS_KEY,
} from "./layout.js";

export type { DiskJob };

/**
 * How many requests can be leased without a read: of one queue, and of all queues together. The
 * first spreads the cost of a read, and the second keeps their places to a few megabytes.
 */
const SINGLES_PER_QUEUE = 64;
const SINGLES_IN_ALL = 16_384;

/** A leased request: where it is stored, and as what text. */
interface Leased {
  readonly queue: DiskQueue;
  readonly place: string;
  text: string;
}

/** An entry that was encoded when it was committed, so later changes to its request miss it. */
interface Addition extends Pick<Entry, "key" | "formerKey" | "queue" | "unique"> {
  readonly priority: number;
  readonly text: string;
}

/** The places that one commit adds to a queue, and those that it takes out. */
interface QueueChange {
  readonly added: string[];
  readonly finished: Set<string>;
}

/** Opens the job that is saved in a folder. */
export async function openDiskJob(folder: string, options: OpenOptions = {}): Promise<DiskJob> {
  const database = await openDatabase(folder, options);
  try {
    const queues = new Map<string, DiskQueue>();
    for await (const [name, summary] of database.entries(queueKey("")))
      queues.set(name, new DiskQueue(name, summary));
    const text = database.get(TOTALS_KEY) ?? '{"nextId":0,"pass":0,"handlers":[]}';
    const totals: Totals = database.reading(() => JSON.parse(text));
    return new DiskJob(folder, database, queues, totals);
  } catch (error) {
    await database.close();
    throw error;
  }
}

/** A job in LevelDB. Each commit is one atomic write, and the queues change only after it. */
class DiskJob implements Job {
  readonly saved = true;
  readonly epoch = 0;
  readonly crashCounts: CrashFile;
  pending = 0;

  readonly #leased = new Map<number, Leased>();
  /** The commits that are under way, oldest first. Reads look here before they look on disk. */
  readonly #unwritten: Writes[] = [];
  #nextRead: { queues: Set<DiskQueue>; done: Promise<void> } | undefined;
  #watcher: QueueWatcher | undefined;

  constructor(
    folder: string,
    private readonly database: Database,
    private readonly queues: Map<string, DiskQueue>,
    private readonly totals: Totals,
  ) {
    for (const queue of queues.values()) this.pending += queue.size;
    this.crashCounts = new CrashFile(join(folder, CRASH_FILE), this.pending > 0);
  }

  /** The callbacks and errbacks that pending requests may name. Some may be out of use by now. */
  get knownHandlers(): string[] {
    return this.totals.handlers.map(([name]) => name);
  }

  /** The ones that they do name. It reads every request, so call it before the crawl begins. */
  async handlersInUse(): Promise<string[]> {
    this.totals.handlers = [];
    for await (const [, text] of this.database.entries(ALL_REQUESTS))
      this.#addHandlers(this.#decode(text));
    return this.knownHandlers;
  }

  holds(): boolean {
    return true;
  }

  watch(watcher: QueueWatcher): void {
    this.#watcher = watcher;
    for (const queue of this.queues.values()) if (queue.size > 0) this.#report(queue);
  }

  async lease(name: string): Promise<Lease | undefined> {
    this.database.checkUsable();
    const queue = this.queues.get(name);
    if (!queue?.size) return undefined;
    queue.size--;
    let place = queue.take();
    this.#report(queue);
    while (!place) {
      await this.#read(queue);
      place = queue.take();
      this.#report(queue); // Only now is it known which priority comes next.
    }
    // Read ahead for the next lease, which is also the one to report a failure.
    if (queue.needsRead) this.#read(queue).catch(() => {});

    const text = this.#get(requestKey(name, place));
    if (!text)
      throw this.database.unreadable(new Error(`requests for ${name} are missing from it`));
    const [id, request] = [idAt(place), this.#decode(text)];
    this.#leased.set(id, { queue, place, text });
    return { id, key: text.slice(0, KEY_DIGITS), queue: queue.name, request };
  }

  release(lease: Lease): void {
    const { queue, place } = this.#leasedOf(lease);
    // A request that can no longer be encoded goes back as it was stored, and a failed write is
    // reported by the next commit.
    this.commit({ updated: [lease] }).catch(() => {});
    this.#leased.delete(lease.id);
    queue.release(place, this.#singles);
    this.#report(queue);
  }

  async commit({ added = [], finished = [], updated = [], notes }: Commit): Promise<boolean[]> {
    // All that can throw comes first, so that a commit that is refused changes nothing.
    this.database.checkUsable();
    const additions = added.map(additionOf);
    const updates = updated.map((lease) => [this.#leasedOf(lease), textOf(lease)] as const);
    const ended = finished.map((lease) => this.#leasedOf(lease));

    const writes: Writes = new Map();
    for (const [leased, text] of updates) {
      if (text !== leased.text) writes.set(requestKey(leased.queue.name, leased.place), text);
      leased.text = text;
    }
    for (const { request } of [...added, ...updated]) this.#addHandlers(request);
    for (const { id } of finished) this.#leased.delete(id);
    for (const [name, text] of notes ?? []) writes.set(noteKey(name), text);
    if (writes.size + added.length + finished.length === 0) return [];
    this.#unwritten.push(writes);
    return this.database.inOrder(() => this.#write(writes, additions, ended));
  }

  async readNote(name: string): Promise<string | undefined> {
    return this.#get(noteKey(name));
  }

  readNotes(prefix: string): AsyncIterable<[name: string, text: string]> {
    return this.database.entries(noteKey(prefix));
  }

  async hasSeen(key: string): Promise<boolean> {
    return this.database.get(seenKey(key)) === String(this.totals.pass);
  }

  /** For a new pass. A key counts as seen only in the pass that is stored with it, so this is one small write. */
  async forgetSeen(): Promise<void> {
    await this.database.inOrder(() => {
      this.totals.pass++;
      return this.database.write(new Map([[TOTALS_KEY, JSON.stringify(this.totals)]]));
    });
  }

  /** Frees the space of the keys that `forgetSeen` has outdated. Call it before any request is added. */
  async deleteForgotten(): Promise<void> {
    await this.database.inOrder(() => this.database.clear(seenKey("")));
  }

  close(): Promise<void> {
    this.crashCounts.close();
    return this.database.close();
  }

  /** Writes one commit, and tells for each addition whether it was queued. */
  async #write(writes: Writes, additions: Addition[], finished: Leased[]): Promise<boolean[]> {
    const changes = new Map<DiskQueue, QueueChange>();
    const changeOf = (name: string): QueueChange => {
      if (!this.queues.has(name)) this.queues.set(name, new DiskQueue(name));
      const queue = this.queues.get(name)!;
      if (!changes.has(queue)) changes.set(queue, { added: [], finished: new Set() });
      return changes.get(queue)!;
    };
    for (const { queue, place } of finished) {
      changeOf(queue.name).finished.add(place);
      writes.set(requestKey(queue.name, place), undefined);
    }

    const pass = String(this.totals.pass);
    const seenKeys = additions.map(({ key }) => seenKey(key));
    const seenInPass = await this.database.getMany(seenKeys);
    const queued = additions.map(({ formerKey, queue, unique, priority, text }, index) => {
      const isNew =
        seenInPass[index] !== pass &&
        !writes.has(seenKeys[index]!) &&
        !(formerKey && this.database.get(seenKey(formerKey)) === pass);
      if (isNew) writes.set(seenKeys[index]!, pass);
      else if (unique) return false;
      const place = placeOf(priority, this.totals.nextId++);
      changeOf(queue).added.push(place);
      writes.set(requestKey(queue, place), text);
      return true;
    });

    for (const [queue, { added, finished }] of changes)
      writes.set(queueKey(queue.name), queue.summaryAfter(added, finished));
    writes.set(TOTALS_KEY, JSON.stringify(this.totals));
    await this.database.write(writes);
    this.#unwritten.shift();

    for (const [queue, { added, finished }] of changes) {
      queue.apply(added, finished, this.#singles);
      this.pending += added.length - finished.size;
      if (queue.stored === 0) this.queues.delete(queue.name);
    }
    for (const [queue, { added }] of changes) if (added.length > 0) this.#report(queue);
    return queued;
  }

  /** Reads the front of a queue soon, side by side with the other queues that need it by then. */
  async #read(queue: DiskQueue): Promise<void> {
    this.#nextRead ??= { queues: new Set(), done: this.database.inOrder(() => this.#readQueues()) };
    this.#nextRead.queues.add(queue);
    await this.#nextRead.done;
  }

  async #readQueues(): Promise<void> {
    const queues = [...this.#nextRead!.queues];
    this.#nextRead = undefined;
    await Promise.all(queues.map((queue) => queue.read(this.database, this.#singles)));
  }

  get #singles(): number {
    return Math.min(SINGLES_PER_QUEUE, Math.ceil(SINGLES_IN_ALL / this.queues.size));
  }

  #report({ name, size, priority }: DiskQueue): void {
    this.#watcher?.(name, size, priority);
  }

  #addHandlers(request: RequestRecord): void {
    const { handlers } = this.totals;
    for (const name of handlersOf(request))
      if (!handlers.some(([known]) => known === name)) handlers.push([name, 1]);
  }

  #get(key: string): string | undefined {
    const writes = this.#unwritten.findLast((one) => one.has(key));
    return writes ? writes.get(key) : this.database.get(key);
  }

  #decode(text: string): RequestRecord {
    return this.database.reading(() => decodeRecord(text.slice(KEY_DIGITS)));
  }

  #leasedOf({ id, request }: Lease): Leased {
    const leased = this.#leased.get(id);
    if (!leased) throw new Error(`The request for ${request.url} is not leased.`);
    return leased;
  }
}

/** The names of the spider's methods that a saved request needs. */
export function handlersOf(request: RequestRecord): string[] {
  return [callbackOf(request), request.errback].filter((name) => typeof name === "string");
}

function additionOf(entry: Entry): Addition {
  const { key, formerKey, queue, unique, request } = entry;
  return { key, formerKey, queue, unique, priority: priorityOf(request), text: textOf(entry) };
}

function textOf({ key, request }: Entry | Lease): string {
  return key + encodeRecord(request);
}
