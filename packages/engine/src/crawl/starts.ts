import { Request, RequestError } from "@crawl/core";
import {
  beginningOf,
  checkNotFetchRequest,
  recordOf,
  requestOf,
  type RequestRecord,
  resultsOf,
} from "@crawl/core/internal";
import type { Boundaries } from "../fetch/boundaries.js";
import type { Homes } from "../fetch/homes.js";
import type { KnownLogins } from "../fetch/logins/known-logins.js";
import type { FailuresFile } from "../items/files/failures-file.js";
import { nextTurn } from "../lib/clock.js";
import { deferred, type Deferred } from "../lib/deferred.js";
import type { Enqueuer } from "../requests/enqueue.js";
import type { Uses } from "../store/run-parts.js";
import type { Workers } from "../store/store.js";
import { BadLine } from "../url-list/bad-line.js";
import type { StartSource } from "./start-source.js";

interface Parts extends Uses<
  "job" | "pass" | "commits" | "scheduler" | "stats" | "log" | "clock" | "ending"
> {
  source: StartSource;
  workers: Workers;
  enqueuer: Enqueuer;
  boundaries: Boundaries;
  homes: Homes;
  logins: KnownLogins;
  failuresFile: FailuresFile | undefined;
}

/** Far enough to find other domains' work behind one domain's long run of URLs. */
const MOST_READ_AHEAD = 100_000;
const SMALLEST_BATCH = 16;
const LARGEST_BATCH = 1024;
const LONGEST_QUOTE = 500;

/** Feeds the start requests to the queue: a list at once, a generator as slots fall idle. */
export class Starts {
  /** More are on their way, so a crawl whose domains are all paused has not stalled yet. */
  isReading = false;

  #hasFreeSlots = true;
  #wanted: Deferred | undefined;
  #firstError: unknown;
  #usable = 0;

  constructor(private readonly parts: Parts) {
    parts.ending.signal.addEventListener("abort", () => this.#wanted?.resolve());
  }

  begin(): void {
    const { ending, workers } = this.parts;
    workers.join((isReader) => {
      this.#read(() => ending.isOver || !isReader())
        .catch((error) => ending.fail(error))
        .finally(() => (this.isReading = false));
    });
  }

  /** Told whenever the scheduler has started all it can. */
  onSettled(hasFreeSlots: boolean): void {
    this.#hasFreeSlots = hasFreeSlots;
    if (!this.#wanted || !this.#isWanted) return;
    this.#wanted.resolve();
    this.#wanted = undefined;
    this.isReading = true;
  }

  get #isWanted(): boolean {
    const { pending } = this.parts.job;
    return pending < (this.#hasFreeSlots ? MOST_READ_AHEAD : SMALLEST_BATCH);
  }

  async #read(isCalledOff: () => boolean): Promise<void> {
    const { clock, source, pass, commits, logins } = this.parts;
    this.isReading = true;
    const starts = await resultsOf(source());
    const isList = Array.isArray(starts);
    let batch = isList ? LARGEST_BATCH : SMALLEST_BATCH;
    let read = 0;
    let pauseAt = batch;
    for await (const start of starts) {
      if (isCalledOff()) return;
      // A resumed job reads from the top, since the source may have changed: duplicates drop out.
      if (read === 0 && start instanceof Request) await logins.note(recordOf(start));
      this.#take(start, read < pass.startsRead);
      pass.startsRead = Math.max(pass.startsRead, ++read);
      if (read < pauseAt) continue;

      await commits.commit();
      await nextTurn(clock);
      batch = isList || this.#isWanted ? Math.min(2 * batch, LARGEST_BATCH) : SMALLEST_BATCH;
      if (!isList && !this.#isWanted && !isCalledOff()) await this.#rest();
      if (isCalledOff()) return;
      pauseAt = read + batch;
    }
    this.isReading = false;
    if (isCalledOff()) return;
    if (this.#usable === 0 && this.#firstError) throw this.#firstError;
    pass.areStartsDone = true;
    await commits.commit();
  }

  #rest(): Promise<void> {
    this.isReading = false;
    this.parts.scheduler.wake();
    return (this.#wanted = deferred()).promise;
  }

  /** One bad value among many must not end a week's crawl. */
  #take(start: unknown, isRepeat: boolean): void {
    const { enqueuer, commits, boundaries, homes, stats, log } = this.parts;
    if (start == null) return;
    if (start instanceof BadLine) return isRepeat ? undefined : this.#loseLine(start);
    try {
      const record = recordOf(requestFrom(start));
      if (record.referer !== undefined && boundaries.isPublicPage(record.referer))
        record.publicOnly ??= true;
      homes.admitStart(record);
      enqueuer.check(record);
      this.#usable++;
      if (!isRepeat) stats.evidence.starts++;
      const entry = enqueuer.entryFor(record, { isRepeat });
      if (entry && (entry.unique || !isRepeat)) commits.add(entry);
    } catch (error) {
      this.#firstError ??= error;
      if (isRepeat) return;
      const message = `A start request is left out. ${(error as Error).message}`;
      stats.totals.spiderErrorsCount++;
      log.error(message);
      this.#lose(start instanceof Request ? recordOf(start) : { url: "" }, message);
    }
  }

  #loseLine({ number: line, text, problem }: BadLine): void {
    const message = `Line ${line} of the list is left out: ${problem}`;
    this.parts.log.warn({ line }, message);
    // When `--urls` reads the failures back, a row that begins with a URL must not pass for one.
    const url = /^https?:/i.test(text) ? "" : beginningOf(text, LONGEST_QUOTE);
    this.#lose({ url, meta: { line } }, message);
  }

  #lose(record: RequestRecord, message: string): void {
    const { stats, clock, failuresFile } = this.parts;
    stats.totals.lostRequestsCount++;
    stats.evidence.badStarts++;
    const error = new RequestError("skipped", message, { request: requestOf(record) });
    failuresFile?.write(record, error, clock.now());
  }
}

function requestFrom(start: unknown): Request {
  if (start instanceof Request) return start;
  if (typeof start === "string" || start instanceof URL) return new Request(start);
  checkNotFetchRequest(start);
  throw new TypeError("startRequests() must give URLs or Requests, as in: yield new Request(url).");
}
