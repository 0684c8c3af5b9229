import { Writable } from "node:stream";
import { parentPort } from "node:worker_threads";
import type { FromSpider, ToSpider } from "../messages.js";

/** Enough that a fast spider seldom waits for the command's answer. */
const ITEM_BUFFER_BYTES = 256 * 1024;

/**
 * A spider's thread's line to the command. It keeps the thread alive only while an answer is due,
 * so that the engine can still tell when a spider awaits something that can never happen.
 */
export class CommandLink {
  /** Leads to standard output. A write is done once it has left the process. */
  readonly items = new Writable({
    decodeStrings: false,
    highWaterMark: ITEM_BUFFER_BYTES,
    writev: (writes, done) => {
      this.#onWritten = done;
      this.#port.ref();
      this.post({ type: "items", text: writes.map(({ chunk }) => chunk).join("") });
    },
  }).on("error", () => {}); // The command has seen it first, and stops every spider.
  readonly log = { write: (line: string): void => this.post({ type: "log", line }) };
  readonly stop = new AbortController();
  readonly timeUp = new AbortController();
  onScrape: () => unknown = () => {};

  readonly #port = parentPort!;
  #onWritten: ((error?: Error) => void) | undefined;

  constructor() {
    this.#port.on("message", (message: ToSpider) => this.#receive(message));
    this.#port.unref();
  }

  post(message: FromSpider): void {
    this.#port.postMessage(message);
  }

  #receive(message: ToSpider): void {
    if (message.type === "written") {
      this.#port.unref();
      this.#onWritten!(message.problem === undefined ? undefined : new Error(message.problem));
    } else if (message.type === "scrape") this.onScrape();
    else this[message.type].abort();
  }
}
