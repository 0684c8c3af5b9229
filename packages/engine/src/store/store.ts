import type { RunOptions, Spider } from "@crawl/core";
import type { RequestRecord, Settings } from "@crawl/core/internal";
import type { Logger } from "pino";
import type { Target } from "../items/open-output.js";
import type { Output, OutputItem, Waiting } from "../items/output.js";
import { Cap } from "../lib/cap.js";
import type { Clock } from "../lib/clock.js";
import type { Gate } from "../scheduler/gate.js";
import type { Totals } from "../stats/evidence.js";
import type { Entry, Job, Lease } from "./job.js";
import type { Notes, Pass } from "./notes.js";
import type { RunParts } from "./run-parts.js";

export type { RunParts };

/** Where a job lives: in memory, in a folder or on Redis. Opening one writes nothing. */
export interface Store {
  readonly job: Job;
  readonly pass: Pass;
  /** An earlier run began this pass. */
  readonly isResumed: boolean;
  readonly workers: Workers;
  /** The clock to go by, if other machines work on the job too. */
  readonly clock?: Clock;
  /** Commits the run to its pass, and opens the output where the last run left it. */
  openOutput(targets: readonly Target[], waiting?: Waiting): Promise<Output>;
  /** The same, for the file of `--changes`. Only a job in a folder has one. */
  openChanges?(file: string, waiting?: Waiting): Promise<Output>;
  /** Loads what earlier runs saved into the parts of this one, and keeps it saved from then on. */
  attach(run: RunParts): Promise<Session>;
  close(): Promise<void>;
}

export interface StoreOptions {
  spider: Spider;
  settings: Settings;
  options: RunOptions;
  log: Logger;
  /** What `{date}` stands for in this run. */
  day?: string;
  /** How long a silent worker keeps what it holds of a shared job. Tests shorten it. */
  leaseMs?: number;
}

/** A store, as one run uses it. */
export interface Session {
  readonly gate: Gate;
  /** Shares robots.txt files with other processes. */
  readonly robotsFiles?: RobotsFiles;
  /** Gives a request's handlers their names. Throws if the store could not keep the request. */
  check(request: RequestRecord): void;
  begin(lease: Lease): Transaction;
  /** Whether a transaction has given the key this mark in this pass. One that is still open counts. */
  hasMark(mark: Mark, key: string): Promise<boolean>;
}

/**
 * `open`: no link waits to give this key's page, since it redirected or a hop was the first to name it.
 * `given`: a hop has given the page since. A key with neither mark belongs to the link that named it.
 */
export type Mark = "open" | "given";

/**
 * All that one request leaves behind. In memory each part takes effect at once. A saved job holds
 * them until the commit, and keeps them all or none.
 */
export interface Transaction {
  /** Call it before the spider's code runs. A promise is backpressure. */
  open(): Promise<void> | undefined;
  addRequest(entry: Entry): void;
  /** Takes an item's key for the item that is added next. Tells whether it is the first in this pass. */
  claimKey(digest: string): boolean | Promise<boolean>;
  /** `item` is absent if there is no output. A promise is backpressure. */
  addItem(item: OutputItem | undefined, onKept: () => void): Promise<void> | undefined;
  addNotes(write: (notes: Notes) => void): void;
  addMark(mark: Mark, key: string): void;
  /** For counting the request, so that a job's stats never get ahead of its items. */
  whenKept(count: () => void): void;
  /** Finishes the request. */
  commit(): Promise<void>;
  /** Keeps the items, and leaves the request pending as its lease now has it. */
  commitPending(): Promise<void>;
  /** Drops whatever has not been committed. */
  close(): void;
}

/** The processes that work on a job, as far as one of them depends on the others. */
export interface Workers {
  /**
   * This one can take work. One worker at a time reads the start requests: `readStarts` is called
   * whenever that falls to this one, and must stop once it no longer does.
   */
  join(readStarts: (isReader: () => boolean) => void): void;
  /** Tells the others that this one has waited too long. Are they all stuck too? */
  agreesToStall(): boolean;
  /** A cap that all of them draw on. `used` is what this process knows to be used. */
  cap(name: "maxPages" | "maxItems", limit: number, used: number): Cap;
  /** The totals of the whole job. */
  sumUp(own: Totals): Promise<Totals>;
}

/** For a job that one process has to itself. */
export function soleWorker(pass: Pass): Workers {
  return {
    join: (readStarts) => (pass.areStartsDone ? undefined : readStarts(() => true)),
    agreesToStall: () => true,
    cap: (_name, limit, used) => new Cap(limit, used),
    sumUp: async (own) => own,
  };
}

export interface RobotsFile {
  readonly body: Uint8Array;
  readonly freshUntilMs: number;
}

export interface RobotsFiles {
  /** Nothing, unless it is still fresh. */
  get(origin: string): Promise<RobotsFile | undefined>;
  put(origin: string, file: RobotsFile): void;
}
