import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import type { Logger } from "pino";
import type { Job, Result } from "./messages.js";

/** With more waiting, the main thread would sooner do a page itself. */
const MOST_WAITING = 32;

/** Nothing if there is no second core, or the system allows no more threads. */
export function startPageThread(log: Logger): PageThread | undefined {
  if (availableParallelism() < 2) return undefined;
  const onError = (err: unknown): void =>
    log.debug({ err }, "The thread that unpacks pages failed, so the main one does its work.");
  try {
    return new PageThread(new URL("page-worker.js", import.meta.url), onError);
  } catch (error) {
    onError(error);
    return undefined;
  }
}

/** The main thread's handle on the second one. If that fails, its jobs come back undone. */
export class PageThread {
  readonly #worker: Worker;
  /** Not a `Map`, whose discarded tables would keep finished pages in memory. */
  readonly #waiting: { id: number; resolve: (result: Result) => void }[] = [];
  #lastId = 0;
  #isReady = false;

  constructor(script: URL, onError: (error: unknown) => void) {
    this.#worker = new Worker(script, {
      execArgv: [],
      // It makes few objects, so only a small nursery frees the buffers that they hold in good time.
      resourceLimits: { maxYoungGenerationSizeMb: 1 },
    })
      .on("online", () => (this.#isReady = true))
      .on("message", (result: Result) => this.#finish(result))
      .on("error", onError)
      .on("exit", () => {
        this.#isReady = false;
        for (const { id, resolve } of this.#waiting.splice(0)) resolve({ id });
      });
  }

  get hasRoom(): boolean {
    return this.#isReady && this.#waiting.length < MOST_WAITING;
  }

  run(job: Omit<Job, "id">): Promise<Result> {
    const id = ++this.#lastId;
    this.#worker.postMessage({ id, ...job });
    return new Promise((resolve) => this.#waiting.push({ id, resolve }));
  }

  async close(): Promise<void> {
    this.#isReady = false;
    await this.#worker.terminate();
  }

  #finish(result: Result): void {
    const place = this.#waiting.findIndex(({ id }) => id === result.id);
    this.#waiting.splice(place, 1)[0]!.resolve(result);
  }
}
