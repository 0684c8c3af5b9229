import { EventEmitter, once } from "node:events";
import type { Writable } from "node:stream";
import { type Figures, type Log, openLog, type Snapshot } from "@crawl/engine/internal";
import { projectLog } from "../terminal/log-lines.js";
import { formatSeconds } from "../terminal/units.js";
import type { FromSpider, SpiderTask, ToSpider } from "./messages.js";
import { failure, notBegun, type Outcome } from "./outcome.js";
import { Thread } from "./thread.js";

/** The bound on loading, before the spider's own `maxWait` is known. The survey has loaded it once. */
const FIRST_PATIENCE_MS = 300_000;
/** All that a thread gets once it has been told to stop, or has nothing left to do. Docker waits 10 s. */
const LEAST_PATIENCE_MS = 5000;
const WARN_AFTER_MS = 60_000;
/** A thread that takes longer is busy, and its last figures are served. */
const SCRAPE_MS = 1000;

/** One spider in its thread, as the command sees it. */
export class RunningSpider {
  readonly name: string;
  readonly ended: Promise<Outcome>;
  snapshot: Snapshot | undefined;
  figures: Figures = [];

  readonly #thread: Thread;
  readonly #events = new EventEmitter().setMaxListeners(0);
  /** Known once its crawl is open. */
  #patienceMs: number | undefined;
  #logFile: string | undefined;
  #isStopping = false;
  #outcome: Outcome | undefined;

  constructor(
    private readonly task: SpiderTask,
    private readonly items: Writable,
    private readonly log: Log["logger"],
  ) {
    this.name = task.spider.name;
    this.#thread = new Thread(task, [task.hub]);
    this.#thread.onSilence = (silentMs) => this.#onSilence(silentMs);
    const { worker } = this.#thread;
    // Not by `pipe`, which would hold the thread up for good once the reader has gone.
    worker.stdout.on("data", (chunk) => process.stdout.write(chunk));
    worker.stderr.on("data", (chunk) => process.stderr.write(chunk));
    worker.on("message", (message: FromSpider) => this.#receive(message));
    this.ended = this.#thread.ended.then((cause) => this.#outcome ?? this.#endedEarly(cause));
  }

  /** A thread that is still loading has no pulse yet. */
  get silentMs(): number {
    return this.#patienceMs === undefined ? 0 : this.#thread.silentMs;
  }

  /** Resolves once its crawl is open, it has ended, or this time is up. */
  async untilOpen(mostMs: number): Promise<void> {
    await Promise.race([this.#next("opened", mostMs), this.ended]);
  }

  stop(): void {
    this.#isStopping = true;
    this.#post({ type: "stop" });
  }

  /** The process must end now. */
  hurry(): void {
    this.#post({ type: "timeUp" });
  }

  async scrape(): Promise<Figures> {
    this.#post({ type: "scrape" });
    await this.#next("figures", SCRAPE_MS);
    return this.figures;
  }

  async #next(type: FromSpider["type"], mostMs: number): Promise<void> {
    await once(this.#events, type, { signal: AbortSignal.timeout(mostMs) }).catch(() => {});
  }

  #post(message: ToSpider): void {
    this.#thread.worker.postMessage(message);
  }

  #receive(message: FromSpider): void {
    switch (message.type) {
      case "opened":
        this.#patienceMs = Math.max(message.patienceMs, LEAST_PATIENCE_MS);
        this.#logFile = message.logFile;
        break;
      case "log":
        projectLog.write(message.line);
        break;
      case "items":
        this.items.write(message.text, (error) =>
          this.#post({ type: "written", problem: error?.message }),
        );
        break;
      case "snapshot":
        this.snapshot = message.snapshot;
        break;
      case "figures":
        this.figures = message.figures;
        break;
      case "ended":
        this.#outcome = message.outcome;
    }
    this.#events.emit(message.type);
  }

  #endedEarly(cause: string): Outcome {
    if (this.#isStopping && this.#patienceMs === undefined) return notBegun(this.name);
    if (this.#logFile) this.#addToLogFile(cause);
    return { ...failure(this.name, cause), wasCutShort: this.#isStopping };
  }

  /** The thread had no chance to write its own last line. */
  #addToLogFile(cause: string): void {
    const options = { ...this.task.options, logFile: this.#logFile };
    try {
      const { logger, close } = openLog(options, undefined, { spider: this.name });
      logger.error(cause);
      close();
    } catch {
      // The table gives the cause too.
    }
  }

  #onSilence(silentMs: number): void {
    const problem =
      `Its code has kept its thread busy for ${formatSeconds(silentMs / 1000)}. ` +
      "Look for an endless loop, or a regular expression that backtracks.";
    const isLast = this.#isStopping || this.#outcome !== undefined;
    const patienceMs = isLast ? LEAST_PATIENCE_MS : (this.#patienceMs ?? FIRST_PATIENCE_MS);
    if (silentMs >= patienceMs) this.#thread.kill(problem);
    else if (silentMs === WARN_AFTER_MS) this.log.warn({ spider: this.name }, problem);
  }
}
