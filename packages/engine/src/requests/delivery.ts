import type { Context } from "../context/context.js";
import { Stopped } from "../context/ending.js";
import { encodeItem } from "../items/encode-item.js";
import type { Output } from "../items/output.js";
import type { Tally } from "../scheduler/tallies.js";

/** Takes items as they come. A promise is backpressure. */
export type Consumer = (item: object, line: () => string) => Promise<void> | undefined;

/** An item that has passed the pipelines, with its encoding if a file needs one. */
export interface Scraped {
  readonly item: object;
  readonly line: string | undefined;
}

/** Hands finished items to the outputs and to the consumer, and counts them. */
export class Delivery {
  readonly #context: Context;
  readonly #files: Output | undefined;
  readonly #consumer: Consumer | undefined;
  #isClosed = false;

  constructor(context: Context, files: Output | undefined, consumer: Consumer | undefined) {
    this.#context = context;
    this.#files = files;
    this.#consumer = consumer;
  }

  /** Throws if the item cannot be written, which is the item's fault and not the crawl's. */
  prepare(item: object): Scraped {
    return { item, line: this.#files && encodeItem(item) };
  }

  /** A promise is backpressure. A saved job's files get their lines later, with the finish. */
  send({ item, line }: Scraped): Promise<unknown> | undefined {
    if (this.#isClosed) throw new Stopped();
    const consumed = this.#consumer?.(item, () => line ?? encodeItem(item));
    const drained = this.#context.job.saved
      ? undefined
      : this.#files?.write({ value: item, json: line! });
    if (!consumed && !drained) return undefined;
    return Promise.all([consumed, drained]).catch((error) => {
      this.#context.ending.fail(error);
      throw new Stopped();
    });
  }

  count(item: object, tally: Tally): void {
    this.#context.stats.countItem(item);
    tally.items++;
    this.#context.events.emit("item", item);
  }

  close(): void {
    this.#isClosed = true;
  }
}
