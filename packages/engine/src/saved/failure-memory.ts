import type { FailureKind, RequestError } from "@crawl/core";
import type { RequestRecord } from "@crawl/core/internal";
import type { Context } from "../context/context.js";
import { beforeRetry } from "../context/stats.js";
import { keyOf } from "../store/fingerprint.js";
import type { Entry, Job, Lease } from "../store/job.js";
import { decodeRecord, encodeRecord } from "../store/record-codec.js";
import { originOf } from "../lib/domain-key.js";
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
  /** For a page that was not found: when that was first seen, in an unbroken row of passes. */
  goneSinceMs?: number;
  /** It gave 410, or 404 in two passes running. */
  isDead?: boolean;
}

const PREFIX = "failed/";
/** Marks the requests that other pages hang on. */
const VITAL = "vital/";
/** When each origin last served a page. */
const ANSWERED = "answered/";
const LEAST_SKIPPED_MS = 3_600_000;

export function isGone(status: number | undefined): boolean {
  return status === 404 || status === 410;
}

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

/** The requests of a saved job that failed or were lost, and which of them are dead for certain. */
export class FailureMemory {
  readonly #context: Context;
  readonly #pass: Pass;
  /** For a request that is under way: how it failed in an earlier pass. */
  readonly #earlier = new WeakMap<Lease, FailureNote>();
  readonly #answered = new Set<string>();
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

  /** Whether to leave it alone. If not, its earlier failure is struck out in `notes`. */
  async rulesOut(lease: Lease, notes: Notes): Promise<boolean> {
    const { job } = this.#context;
    const { key, request } = lease;
    const text = this.#hasOlder && (await job.readNote(PREFIX + key));
    if (!text) return false;
    const failure: FailureNote = JSON.parse(text);
    const maySkip = this.#isStillDead(failure, request) && !this.#isMissedIfSkipped(request);
    if (maySkip && (await job.readNote(VITAL + key)) === undefined) return true;
    this.#earlier.set(lease, failure);
    notes.set(PREFIX + key, undefined);
    return false;
  }

  /** Whether the origin has served a page within `rememberFailures`. */
  async hasAnswered(origin: string): Promise<boolean> {
    const { job, clock, settings } = this.#context;
    const atMs = Number(await job.readNote(ANSWERED + origin));
    return clock.now() < atMs + settings.rememberFailuresMs;
  }

  /** The request was answered. Whatever leads to other pages must never be skipped. */
  noteLive(
    { key, queue }: Lease,
    { leadsOn, nextPage }: { leadsOn?: boolean; nextPage?: RequestRecord },
    notes: Notes,
  ): void {
    const { spider, clock } = this.#context;
    if (leadsOn) notes.set(VITAL + key, "1");
    if (nextPage) notes.set(VITAL + keyOf(nextPage, spider), "1");
    if (this.#answered.has(queue)) return;
    if (this.#answered.size >= 10_000) this.#answered.clear();
    this.#answered.add(queue);
    notes.set(ANSWERED + queue, String(clock.now()));
  }

  /** `again` is the request as a retry should make it. */
  note(lease: Lease, again: RequestRecord, error: RequestError, notes: Notes): void {
    const { failedAttempts: _attempts, notBeforeMs: _time, ...request } = again;
    const failure: FailureNote = {
      kind: error.kind,
      message: error.message,
      status: error.response?.status,
      atMs: this.#context.clock.now(),
      pass: this.#pass.number,
      request: encodeRecord(request),
    };
    if (failure.kind === "status" && isGone(failure.status)) {
      const earlier = this.#earlier.get(lease);
      const isAgain =
        earlier && isGone(earlier.status) && (earlier.isDead || earlier.pass === failure.pass - 1);
      const sinceMs = isAgain ? (earlier.goneSinceMs ?? earlier.atMs) : Infinity;
      failure.goneSinceMs = Math.min(sinceMs, failure.atMs);
      failure.isDead = isAgain || failure.status === 410;
    }
    notes.set(PREFIX + lease.key, JSON.stringify(failure));
  }

  /** A URL is left alone for as long as it had been dead, so one that comes back is soon found. */
  #isStillDead(failure: FailureNote, { lastmod }: RequestRecord): boolean {
    const { clock, settings } = this.#context;
    const { isDead, pass, atMs, goneSinceMs = atMs } = failure;
    if (!isDead || pass >= this.#pass.number) return false;
    if (lastmod !== undefined && lastmod !== decodeRecord(failure.request).lastmod) return false;
    const forMs = Math.max(atMs - goneSinceMs, LEAST_SKIPPED_MS);
    const skippedMs = clock.now() - atMs;
    return skippedMs >= 0 && skippedMs < Math.min(forMs, settings.rememberFailuresMs);
  }

  /** The user named it, it stands for the URL that redirected to it, or the spider would hear of it. */
  #isMissedIfSkipped({ depth, redirects, errback, handleStatuses }: RequestRecord): boolean {
    const { spider, settings } = this.#context;
    const isHandled = (handleStatuses ?? settings.handleStatuses).some(isGone);
    return !depth || isHandled || (redirects ?? errback ?? spider.onError) !== undefined;
  }
}
