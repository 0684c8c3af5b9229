import { setMaxListeners } from "node:events";
import type { CrawlResult, EndReason } from "@crawl/core";
import { messageOf } from "@crawl/core/internal";
import { raceSignal } from "race-signal";
import { deferred } from "./deferred.js";

/** Unwinds whatever was waiting when the crawl ended. The request stays pending. */
export class Stopped extends Error {
  override readonly name = "AbortError";

  constructor() {
    super("The crawl has ended.");
  }
}

/** Whether the crawl is over, and why. */
export class Ending {
  reason: EndReason | undefined;
  error: Error | undefined;
  /** Whether it was good, once it has been judged. */
  verdict: Pick<CrawlResult, "failure" | "missed"> | undefined;

  /** The callbacks that were still running have had their time, and nothing they give is kept. */
  isClosed = false;

  readonly #decided = deferred();
  readonly #abort = new AbortController();

  get isOver(): boolean {
    return this.reason !== undefined;
  }

  get decided(): Promise<void> {
    return this.#decided.promise;
  }

  /** Aborts, with `Stopped`, once nothing more may be sent. */
  get signal(): AbortSignal {
    return this.#abort.signal;
  }

  /** Stops waiting for the work once `signal` aborts. The work itself goes on. */
  unlessStopped<Result>(work: Promise<Result>): Promise<Result> {
    setMaxListeners(0, this.signal); // Every request under way may be waiting.
    return raceSignal(work, this.signal);
  }

  /** Ends a crawl that has nothing under way. `onClose` can still fetch. */
  complete(reason: EndReason): void {
    this.reason ??= reason;
    this.#decided.resolve();
  }

  /** Ends the crawl now, cutting off what is under way. The first reason stands. */
  abort(reason: EndReason, error?: Error): void {
    if (!this.isOver) this.error = error;
    this.complete(reason);
    this.#abort.abort(new Stopped());
  }

  /** A fatal error overrides any other reason, for it may mean that results were not kept. */
  fail(error: unknown): void {
    if (error instanceof Stopped || this.reason === "failed") return;
    this.reason = "failed";
    this.error = error instanceof Error ? error : new Error(messageOf(error), { cause: error });
    this.abort("failed");
  }
}
