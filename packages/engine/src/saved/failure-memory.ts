import type { FailureKind, RequestError } from "@crawl/core";
import type { RequestRecord } from "@crawl/core/internal";
import type { Context } from "../context/context.js";
import { beforeRetry } from "../context/stats.js";
import type { Entry, Job, Lease } from "../job/job.js";
import { decodeRecord, encodeRecord } from "../job/record-codec.js";
import { originOf } from "../origins/domain-key.js";
import type { Pass } from "./pass.js";
import type { Notes, Progress } from "./progress.js";

export interface FailureNote {
  kind: FailureKind;
  message: string;
  status?: number;
  atMs: number;
  pass: number;
  /** Encoded, and ready to be queued again. */
  request: string;
}

const PREFIX = "failed/";
/** A site that was merely down or busy tonight must be tried again tomorrow night. */
const PASSING_FAULTS_REMEMBERED_MS = 12 * 3_600_000;
const PASSING_KINDS: readonly FailureKind[] = [
  "dns",
  "refused",
  "connection",
  "timeout",
  "tls",
  "proxy",
  "blocked",
];

export async function* readFailures(
  job: Pick<Job, "readNotes">,
): AsyncIterable<[name: string, failure: FailureNote]> {
  for await (const [name, text] of job.readNotes(PREFIX)) yield [name, JSON.parse(text)];
}

/** The names of the callbacks and errbacks that the failed requests would need. */
export async function handlersOfFailures(job: Job): Promise<string[]> {
  const names = new Set<unknown>();
  for await (const [, { request }] of readFailures(job)) {
    const { callback = "parse", errback } = decodeRecord(request);
    names.add(callback).add(errback);
  }
  return [...names].filter((name) => typeof name === "string");
}

/** Queues this pass's failures and those still remembered, and strikes them out in the same step. */
export async function requeueFailures(
  { job, sites, stats }: Context,
  progress: Progress,
  pass: Pass,
): Promise<void> {
  const added: Entry[] = [];
  const notes: Notes = new Map();
  for await (const [name, failure] of readFailures(job)) {
    const request = decodeRecord(failure.request);
    const { name: queue, domain } = sites.origin(originOf(request.url));
    added.push({
      key: name.slice(PREFIX.length),
      queue,
      domain: domain.key,
      unique: false,
      request,
    });
    notes.set(name, undefined);
  }
  Object.assign(stats.totals, beforeRetry(stats.evidence));
  pass.areStartsDone = true;
  await progress.commit({ added, notes });
}

/** The requests of a saved job that failed for good, with their cause and date. */
export class FailureMemory {
  readonly #context: Context;
  readonly #pass: Pass;
  #hasOlder = false;

  static async open(context: Context, pass: Pass): Promise<FailureMemory> {
    const memory = new FailureMemory(context, pass);
    for await (const _ of context.job.readNotes(PREFIX)) {
      memory.#hasOlder = pass.number > 1;
      break;
    }
    return memory;
  }

  private constructor(context: Context, pass: Pass) {
    this.#context = context;
    this.#pass = pass;
  }

  /** Whether an earlier pass failed on it, lately. An expired memory is struck out in `notes`. */
  async rulesOut({ key, request }: Lease, notes: Notes): Promise<boolean> {
    const text = this.#hasOlder && (await this.#context.job.readNote(PREFIX + key));
    if (!text) return false;
    const failure: FailureNote = JSON.parse(text);
    const isRemembered = this.#context.clock.now() < failure.atMs + this.#lastsMs(failure);
    const isRevised =
      request.lastmod !== undefined && request.lastmod !== decodeRecord(failure.request).lastmod;
    if (isRemembered && !isRevised && failure.pass < this.#pass.number) return true;
    notes.set(PREFIX + key, undefined);
    return false;
  }

  note(lease: Lease, error: RequestError, notes: Notes, itemsDelivered: number): void {
    const { failedAttempts: _attempts, notBeforeMs: _time, ...fresh } = lease.request;
    // A callback that threw has delivered its earlier items, and a retry must not repeat them.
    const request: RequestRecord =
      error.kind === "spider" && itemsDelivered ? { ...fresh, itemsDelivered } : fresh;
    const failure: FailureNote = {
      kind: error.kind,
      message: error.message,
      status: error.response?.status,
      atMs: this.#context.clock.now(),
      pass: this.#pass.number,
      request: encodeRecord(request),
    };
    notes.set(PREFIX + lease.key, JSON.stringify(failure));
  }

  #lastsMs({ kind, status }: FailureNote): number {
    const { rememberFailuresMs, retryStatuses } = this.#context.settings;
    if (kind === "spider") return 0; // The fault was not the URL's.
    // With no status of its own, it was never sent: its host was down, and answering with errors.
    const mayHavePassed =
      PASSING_KINDS.includes(kind) ||
      (status === undefined ? kind === "status" : retryStatuses.includes(status));
    return mayHavePassed
      ? Math.min(rememberFailuresMs, PASSING_FAULTS_REMEMBERED_MS)
      : rememberFailuresMs;
  }
}
