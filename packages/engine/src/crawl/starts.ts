import { Request, RequestError } from "@crawl/core";
import {
  checkNotFetchRequest,
  recordOf,
  requestOf,
  type RequestRecord,
  resultsOf,
} from "@crawl/core/internal";
import { deferred, type Deferred } from "../lib/deferred.js";
import type { Context } from "../context/context.js";
import { countBadStart } from "../context/outcomes.js";
import type { Boundaries } from "../fetch/boundaries.js";
import type { Crew } from "../saved/crew.js";
import type { Pass } from "../saved/pass.js";
import type { Progress } from "../saved/progress.js";
import { nextTurn } from "../lib/clock.js";
import { BadLine } from "../url-list/bad-line.js";
import type { Intake } from "../requests/intake.js";
import type { StartSource } from "./start-source.js";

export interface StartsParts {
  source: StartSource;
  pass: Pass;
  crew: Crew | undefined;
  intake: Intake;
  progress: Progress;
  boundaries: Boundaries;
}

/** Far enough to find other domains' work behind one domain's long run of URLs. */
const MOST_READ_AHEAD = 100_000;
const SMALLEST_BATCH = 16;
const LARGEST_BATCH = 1024;
const LONGEST_QUOTE = 500;

/** Feeds the start requests to the frontier: a list at once, a generator as slots fall idle. */
export class Starts {
  /** More are on their way, so a crawl whose domains are all paused has not stalled yet. */
  isReading = false;

  readonly #context: Context;
  readonly #parts: StartsParts;
  #isHungry = true;
  #wanted: Deferred | undefined;
  #firstError: unknown;
  #usable = 0;

  constructor(context: Context, parts: StartsParts) {
    this.#context = context;
    this.#parts = parts;
    context.ending.signal.addEventListener("abort", () => this.#wanted?.resolve());
  }

  get areDone(): boolean {
    return this.#parts.pass.areStartsDone;
  }

  begin(): void {
    const { ending } = this.#context;
    const { crew } = this.#parts;
    const read = (isReader: () => boolean): void => {
      this.#read(() => ending.isOver || !isReader())
        .catch((error) => ending.fail(error))
        .finally(() => (this.isReading = false));
    };
    if (crew) crew.join(read);
    else if (!this.areDone) read(() => true);
  }

  /** Told whenever the scheduler has started all it can. */
  onSettled(isHungry: boolean): void {
    this.#isHungry = isHungry;
    if (!this.#wanted || !this.#isWanted) return;
    this.#wanted.resolve();
    this.#wanted = undefined;
    this.isReading = true;
  }

  get #isWanted(): boolean {
    const { pending } = this.#context.job;
    return pending < (this.#isHungry ? MOST_READ_AHEAD : SMALLEST_BATCH);
  }

  async #read(isCalledOff: () => boolean): Promise<void> {
    const { clock } = this.#context;
    const { source, pass, progress } = this.#parts;
    this.isReading = true;
    const starts = await resultsOf(source.read());
    const isList = Array.isArray(starts);
    let batch = isList ? LARGEST_BATCH : SMALLEST_BATCH;
    let read = 0;
    let pauseAt = batch;
    for await (const start of starts) {
      if (isCalledOff()) return;
      // A resumed job reads from the top, since the source may have changed: duplicates drop out.
      this.#take(start, read < pass.startsRead);
      pass.startsRead = Math.max(pass.startsRead, ++read);
      if (read < pauseAt) continue;

      await progress.commit();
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
    await progress.commit();
  }

  #rest(): Promise<void> {
    this.isReading = false;
    this.#context.scheduler.wake();
    return (this.#wanted = deferred()).promise;
  }

  /** One bad value among many must not end a week's crawl. */
  #take(start: unknown, isRepeat: boolean): void {
    const { intake, progress, boundaries } = this.#parts;
    if (start == null) return;
    if (start instanceof BadLine) return isRepeat ? undefined : this.#loseLine(start);
    try {
      const record = recordOf(requestFrom(start));
      if (record.referer !== undefined && boundaries.isPublicPage(record.referer))
        record.publicOnly = true;
      intake.check(record);
      this.#usable++;
      if (!isRepeat) this.#context.stats.evidence.starts++;
      const entry = intake.admit(record, { isRepeat });
      if (entry && (entry.unique || !isRepeat)) progress.add(entry);
    } catch (error) {
      this.#firstError ??= error;
      if (isRepeat) return;
      const message = `A start request is left out. ${(error as Error).message}`;
      this.#context.stats.totals.spiderErrorsCount++;
      this.#context.log.error(message);
      this.#lose(start instanceof Request ? recordOf(start) : { url: "" }, message);
    }
  }

  #loseLine({ number: line, text, problem }: BadLine): void {
    const message = `Line ${line} of the list is left out: ${problem}`;
    this.#context.log.warn({ line }, message);
    // When `--urls` reads the failures back, a row that begins with a URL must not pass for one.
    const url = /^https?:/i.test(text) ? "" : text.slice(0, LONGEST_QUOTE);
    this.#lose({ url, meta: { line } }, message);
  }

  #lose(record: RequestRecord, message: string): void {
    countBadStart(this.#context);
    const error = new RequestError("skipped", message, { request: requestOf(record) });
    this.#parts.source.failuresFile?.write(record, error, this.#context.clock.now());
  }
}

function requestFrom(start: unknown): Request {
  if (start instanceof Request) return start;
  if (typeof start === "string" || start instanceof URL) return new Request(start);
  checkNotFetchRequest(start);
  throw new TypeError("startRequests() must give URLs or Requests, as in: yield new Request(url).");
}
