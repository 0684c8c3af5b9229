import { type TransferListItem, Worker } from "node:worker_threads";
import { compileModule, initialize } from "../loader/hooks.js";
import { ownPackages } from "../loader/register-hooks.js";
import { SharedCompiler } from "../loader/shared-compiler.js";
import { describeError } from "../terminal/describe-error.js";
import type { Task, ThreadData } from "./messages.js";

/** V8's default is 48 MB or more, which a thread soon fills, however little it keeps. */
const YOUNG_GENERATION_MB = 3;
const TICK_MS = 1000;

initialize({ ownPackages: ownPackages() });
const compiler = new SharedCompiler(compileModule);

/** A thread for the user's code, which nothing that the code does can take further. */
export class Thread {
  readonly worker: Worker;
  /** Resolves once the thread is gone, with what would explain an early end. */
  readonly ended: Promise<string>;
  /** How long it has shown no sign of life. */
  silentMs = 0;
  /** Is called each second while it shows none. */
  onSilence: (silentMs: number) => void = () => {};

  readonly #pulse = new Int32Array(new SharedArrayBuffer(4));
  #cause: string | undefined;

  constructor(task: Task, transfers: TransferListItem[] = []) {
    const workerData: ThreadData = { task, pulse: this.#pulse, compiler: compiler.connect() };
    this.worker = new Worker(new URL("thread-main.js", import.meta.url), {
      workerData,
      transferList: [workerData.compiler, ...transfers],
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB },
      stdout: true,
      stderr: true,
    });
    this.worker.on("error", (error) => (this.#cause ??= explain(error)));
    const stopWatching = this.#watchPulse();
    this.ended = new Promise((resolve) => {
      this.worker.on("exit", (code) => {
        stopWatching();
        resolve(this.#cause ?? `It called process.exit(${code}).`);
      });
    });
  }

  /** Ends it at once, even in the middle of a loop. */
  kill(cause: string): void {
    this.#cause ??= cause;
    void this.worker.terminate();
  }

  /** Counts ticks and reads no clock, so a process that was suspended blames no thread. */
  #watchPulse(): () => void {
    const timer = setInterval(() => {
      if (Atomics.exchange(this.#pulse, 0, 0) === 1) this.silentMs = 0;
      else this.onSilence((this.silentMs += TICK_MS));
    }, TICK_MS);
    return () => clearInterval(timer);
  }
}

function explain(error: unknown): string {
  if ((error as NodeJS.ErrnoException | null)?.code !== "ERR_WORKER_OUT_OF_MEMORY")
    return describeError(error);
  return "It ran out of memory. Keep less, or raise NODE_OPTIONS=--max-old-space-size=MB.";
}
