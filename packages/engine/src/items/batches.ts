import type { OutputItem } from "./output.js";

/** Items wait this long to be written together: too short to notice in `tail -f`. */
const LINGER_MS = 20;
/** With this many characters unwritten, the writer must wait. It bounds the memory that they take. */
const BATCH_LENGTH = 256 * 1024;
/** It must also wait while a batch has taken this long, as when a database is away. */
const STUCK_MS = 500;

/** Gathers an output's items into batches, and has them stored one batch at a time. */
export class Batches {
  storedCount = 0;

  readonly #items: OutputItem[] = [];
  /** Characters that are not stored yet, including those of a batch that is on its way. */
  #backlog = 0;
  #timer: NodeJS.Timeout | undefined;
  #checkpoint: Promise<string>;
  #nextBatch: Promise<void> | undefined;
  #storingSinceMs = Infinity;
  #isEnded = false;
  #hasFailed = false;

  /** `store` gives the checkpoint that follows its batch. */
  constructor(
    checkpoint: string,
    private readonly store: (items: readonly OutputItem[]) => Promise<string>,
  ) {
    this.#checkpoint = Promise.resolve(checkpoint);
  }

  write(item: OutputItem): Promise<void> | undefined {
    if (this.#isEnded) return Promise.reject(new Error("An item came after the outputs closed."));
    this.#items.push(item);
    this.#backlog += item.json.length;
    const isStuck = performance.now() - this.#storingSinceMs >= STUCK_MS;
    if (this.#hasFailed || isStuck || this.#backlog >= BATCH_LENGTH) return this.#storeWhenFree();
    // A failure is reported by the next write, checkpoint or end.
    this.#timer ??= setTimeout(() => this.#storeWhenFree().catch(() => {}), LINGER_MS);
    return undefined;
  }

  checkpoint(): Promise<string> {
    if (this.#items.length === 0) return this.#checkpoint;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const items = this.#items.splice(0);
    this.#checkpoint = this.#checkpoint.then(async () => {
      this.#storingSinceMs = performance.now();
      const checkpoint = await this.store(items);
      this.#storingSinceMs = Infinity;
      this.storedCount += items.length;
      for (const { json } of items) this.#backlog -= json.length;
      return checkpoint;
    });
    this.#checkpoint.catch(() => (this.#hasFailed = true));
    return this.#checkpoint;
  }

  /** Stores what is left, and takes no more. */
  end(): Promise<string> {
    this.#isEnded = true;
    return this.checkpoint();
  }

  /** The batch grows while the one before it is stored, so a slow output gets few and large ones. */
  #storeWhenFree(): Promise<void> {
    return (this.#nextBatch ??= this.#checkpoint.then(async () => {
      this.#nextBatch = undefined;
      await this.checkpoint();
    }));
  }
}
