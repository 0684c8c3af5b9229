import { setTimeout as sleep } from "node:timers/promises";
import { deferred } from "../../lib/deferred.js";
import { Stopped } from "../../lib/ending.js";
import type { Waiting } from "../output.js";
import type { Database } from "./database.js";

const FIRST_PAUSE_MS = 10;
const LONGEST_PAUSE_MS = 2000;
/** A shorter wait is only another writer's turn, and is not logged. */
const QUIET_MS = 1000;
const REMINDER_MS = 60_000;
/** A transaction that has taken this long is logged as a wait. It may still end well. */
const SLOW_MS = 10_000;
/** A connection that is silent for this long is replaced. The next gets twice as long, in case the work is just slow. */
const PATIENCE_MS = 30_000;
/** A run that is ended waits this much longer, which fits within SIGTERM's grace. */
const GRACE_MS = 3000;
const LOOK_EVERY_MS = 250;

const FIXES: [sign: RegExp, fix: string][] = [
  [/^(SQLITE_FULL|53100)/, "Free some space and run again."],
  [/^SQLITE_NOTADB/, "Choose another file."],
  [/^42501/, "Grant that to this user, or name a schema of its own, as in #mine.items."],
  [/^3F000/, "Create the schema first."],
  [/^54000.*row is too big/, "The item has too many fields. Put some of them in a nested object."],
  [
    /^(SQLITE_CONSTRAINT_FOREIGNKEY|23503)/,
    "Mend the rows that this foreign key joins, or give it an ON DELETE action.",
  ],
  [/^(SQLITE_CONSTRAINT|2[23])/, "An item does not fit the table. Change one of them."],
  [
    /\b(ECONNREFUSED|ENOTFOUND|timeout expired)\b/,
    "Check the address, and that the server is running.",
  ],
];

/** Its message names the table and the fix already. */
export class TableError extends Error {}

/** Runs transactions, and waits while the database is away or locked. */
export class Connection {
  constructor(
    private readonly db: Database,
    private readonly title: string,
    private readonly waiting: Waiting | undefined,
    private readonly patienceMs = PATIENCE_MS,
  ) {}

  /**
   * `work` may be run again, even after it has been committed: the answer can be what was lost.
   * Work that `isLong`, since it reads a whole table, is not cut off while it runs.
   */
  async transact<Result>(work: () => Promise<Result>, { isLong = false } = {}): Promise<Result> {
    const wait = new Wait(this.title, this.waiting, isLong);
    let { patienceMs } = this;
    const hangUp = (): void => {
      patienceMs *= 2;
      void this.db.disconnect();
    };
    try {
      for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
        const timer = isLong ? undefined : setTimeout(hangUp, patienceMs);
        try {
          const attempt = this.db.transaction(work).then((result) => ({ result }));
          const outcome = await (isLong ? attempt : Promise.race([attempt, wait.givenUp]));
          if (!outcome) break;
          wait.succeed();
          return outcome.result;
        } catch (error: any) {
          if (!this.db.isTransient(error)) throw explained(error, this.title);
          wait.cause = error.message;
        } finally {
          clearTimeout(timer);
        }
        if (!(await Promise.race([sleep(pauseMs, true), wait.givenUp]))) break;
      }
    } finally {
      wait.close();
    }
    await this.db.disconnect();
    throw wait.error();
  }
}

/** Watches the time that one transaction takes: says when it is a wait, and when to give up. */
class Wait {
  /** Why the last attempt failed. */
  cause: string | undefined;
  readonly #givenUp = deferred();
  readonly givenUp = this.#givenUp.promise;
  readonly #startedAtMs = performance.now();
  readonly #timer = setInterval(() => this.#look(), LOOK_EVERY_MS);
  #warnedAtMs = -Infinity;
  #endedAtMs = Infinity;

  constructor(
    private readonly title: string,
    private readonly waiting: Waiting | undefined,
    private readonly isLong: boolean,
  ) {}

  succeed(): void {
    if (this.#warnedAtMs > -Infinity) this.waiting?.log.info(`${this.title} is back.`);
  }

  close(): void {
    clearInterval(this.#timer);
  }

  error(): Error {
    const { isSaved, signal, log } = this.waiting!;
    const outcome = isSaved
      ? "Nothing is lost. Run it again to carry on."
      : "The table is incomplete. With --state, the next run would carry on.";
    const message = `${this.#problem} The run has stopped waiting for it. ${outcome}`;
    if (!isSaved || !signal?.aborted) return new TableError(message);
    log.warn(message);
    return new Stopped();
  }

  get #problem(): string {
    return `Cannot write to ${this.title}: ${this.cause ?? "it does not answer"}.`;
  }

  #look(): void {
    if (!this.waiting || (this.isLong && !this.cause)) return;
    const { signal, endsAtMs, isSaved, maxWaitMs, log, onWait } = this.waiting;
    const nowMs = performance.now();
    const waitedMs = nowMs - this.#startedAtMs;
    const isWaiting = waitedMs >= (this.cause ? QUIET_MS : SLOW_MS);
    if (isWaiting || signal?.aborted) onWait?.();
    if (isWaiting && nowMs - this.#warnedAtMs >= REMINDER_MS) {
      this.#warnedAtMs = nowMs;
      log.warn(`${this.#problem} The crawl waits for it.`);
    }
    if (signal?.aborted || nowMs >= endsAtMs) this.#endedAtMs = Math.min(this.#endedAtMs, nowMs);
    const isTooLong = isSaved && waitedMs >= Math.max(maxWaitMs, SLOW_MS);
    if (isTooLong || nowMs - this.#endedAtMs >= GRACE_MS) this.#givenUp.resolve();
  }
}

/** Names the table, since a driver's error does not. It has no `cause`, which could hold the login. */
export function explained(error: any, title: string): Error {
  if (error instanceof TableError) return error;
  const fix = FIXES.find(([sign]) => sign.test(`${error.code} ${error.message}`))?.[1] ?? "";
  return new TableError(`Cannot write to ${title}: ${error.message}. ${fix}`.trim());
}
