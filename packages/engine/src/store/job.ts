import type { RequestRecord } from "@crawl/core/internal";

/** A request on its way into a queue. */
export interface Entry {
  /** The digest of its fingerprint, as 24 hex digits. */
  readonly key: string;
  /** Another key that the release which began a saved pass may have given it. It is seen if that one is. */
  readonly formerKey?: string;
  /** The queue that it joins, which is named after its origin. */
  readonly queue: string;
  /** The domain whose limits that queue keeps to. */
  readonly domain: string;
  /** Drop it if its key has been seen. Either way the key counts as seen from now on. */
  readonly unique: boolean;
  readonly request: RequestRecord;
  /** An earlier run added it already, so it is not counted as a duplicate. */
  readonly isRepeat?: boolean;
}

/** A request that is out of its queue. It stays pending until it is finished, even past a crash. */
export interface Lease {
  /** Unique within the job. Among equal priorities, the lower id goes first. */
  readonly id: number;
  readonly key: string;
  readonly queue: string;
  /** May be replaced, with the priority unchanged, before the lease is updated or released. */
  request: RequestRecord;
}

/** Changes that are kept together or not at all. */
export interface Commit {
  readonly added?: readonly Entry[];
  readonly finished?: readonly Lease[];
  /** Leases that are kept, and whose `request` has changed. */
  readonly updated?: readonly Lease[];
  /** Notes to write, by name. `undefined` deletes one. */
  readonly notes?: ReadonlyMap<string, string | undefined>;
}

/** Told the number of requests waiting in a queue, and the best priority among them. */
export type QueueWatcher = (queue: string, size: number, priority: number) => void;

/** For each pending request, the number of crashes that it has been in if the process dies now. */
export interface CrashCounts {
  /** `mark` has saved the count by the time it returns, and costs next to nothing. */
  readonly isInstant: boolean;
  /** Call it before the first `mark` of each lease. */
  crashesOf(lease: Lease): number | Promise<number>;
  /** Sets the count. Gives a promise if it is not saved yet. It never fails. */
  mark(lease: Lease, crashes: number): Promise<unknown> | undefined;
}

/** Where a crawl keeps its progress: its queues, the keys that it has seen, and notes on all else. */
export interface Job {
  /** Requests that are queued or leased. */
  readonly pending: number;
  /** Reports every queue that has requests now, and from then on each change. */
  watch(watcher: QueueWatcher): void;
  /**
   * Takes the best request of a queue that was last reported to have one. The watcher hears of it
   * before this returns, so that the scheduler never counts on a request twice.
   */
  lease(queue: string): Promise<Lease | undefined>;
  /** Puts a request back in its old place. */
  release(lease: Lease): void;
  /** Applies commits in the order of the calls. Tells, for each added entry, whether it was queued. */
  commit(commit: Commit): Promise<boolean[]>;
  /** It outlives the process. A job that does not takes no notes. */
  readonly saved: boolean;
  /** Absent if a crash would end the job too. */
  readonly crashCounts?: CrashCounts;
  /** Goes up whenever this process loses its leases, and with them what it had not committed. */
  readonly epoch: number;
  /** Whether the lease is still this process's. A promise while that is in doubt. */
  holds(lease: Lease): boolean | Promise<boolean>;
  /** For a job that has other workers: takes an item's key at once, unless another lease has it in this pass. */
  claimKey?(digest: string, lease: Lease): Promise<boolean>;
  /** For a job that has other workers: the first text that any of them gave for this note in this pass. */
  agreeOn?(name: string, text: string): Promise<string>;
  readNote(name: string): Promise<string | undefined>;
  /** The names and texts of the notes whose names begin with this. */
  readNotes(prefix: string): AsyncIterable<[name: string, text: string]>;
  /** For a saved job: whether a request with this key has been committed in this pass. */
  hasSeen?(key: string): Promise<boolean>;
  close(): Promise<void>;
}
