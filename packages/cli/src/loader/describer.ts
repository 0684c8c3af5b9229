import { Worker } from "node:worker_threads";
import type { SpiderFlags } from "../flags/spider-flags.js";
import { describeError } from "../terminal/describe-error.js";
import type { FileContents } from "./describe-file.js";

const PATIENCE_MS = 30_000;

/** `crash` says why the thread is of no more use. */
type Reply = { contents: FileContents } | { crash: string };

/**
 * Describes files, one at a time, on another thread. So one that exits or hangs as it is imported
 * stops no other, and whatever they open or start ends with the thread.
 */
export class Describer {
  #worker: Worker | undefined;
  #onReply: ((reply: Reply) => void) | undefined;

  constructor(private readonly flags: SpiderFlags) {}

  async describe(file: string): Promise<FileContents> {
    const hasLoadedOthers = this.#worker !== undefined;
    const reply = await this.#ask(file);
    if ("contents" in reply) return reply.contents;
    // The fault may be that of an earlier file's timer.
    if (hasLoadedOthers) return this.describe(file);
    return { candidates: [], problem: `Cannot load ${file}. ${reply.crash}` };
  }

  close(): void {
    void this.#worker?.terminate();
    this.#worker = undefined;
  }

  #ask(file: string): Promise<Reply> {
    const worker = (this.#worker ??= this.#start());
    const crash = `It was still loading after ${PATIENCE_MS / 1000} seconds. Move slow work into onStart().`;
    const timer = setTimeout(() => this.#hear(worker, { crash }), PATIENCE_MS);
    const replied = new Promise<Reply>((resolve) => (this.#onReply = resolve));
    worker.postMessage(file);
    return replied.finally(() => clearTimeout(timer));
  }

  #start(): Worker {
    const { set, arg } = this.flags;
    const options = { workerData: { set, arg }, stdout: true };
    const worker = new Worker(new URL("./describe-worker.js", import.meta.url), options);
    // What a file prints would be mixed with the items or the list.
    worker.stdout.resume();
    return worker
      .on("message", (reply: Reply) => this.#hear(worker, reply))
      .on("error", (error) => this.#hear(worker, { crash: describeError(error) }))
      .on("exit", () => {
        this.#hear(worker, { crash: "It calls process.exit(), or awaits what never comes." });
      });
  }

  #hear(worker: Worker, reply: Reply): void {
    if (worker !== this.#worker) return;
    if ("crash" in reply) this.close();
    this.#onReply?.(reply);
  }
}
