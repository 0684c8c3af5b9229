import { SetupError } from "@crawl/core";
import type { ClassicLevel } from "classic-level";
import { explainFailure } from "./store-errors.js";

/** Values to store, by key. `undefined` deletes one. */
export type Writes = Map<string, string | undefined>;

/** For so few keys, the trip to another thread takes longer than the reading. */
const FEW_KEYS = 8;
/** `keys` is limited by a count, so the iterator's limit in bytes is put out of reach. */
const NO_BYTE_LIMIT = 2 ** 30;

/** A job's LevelDB. It keeps writes in order, and its errors say what to do. */
export class Database {
  #lastTask: Promise<unknown> = Promise.resolve();
  #failure: Error | undefined;
  #closed: Promise<void> | undefined;

  constructor(
    private readonly folder: string,
    private readonly level: ClassicLevel,
  ) {}

  checkUsable(): void {
    if (this.#failure) throw this.#failure;
    if (this.#closed) throw new Error(`The job in ${this.folder} has been closed.`);
  }

  /** Runs tasks one at a time. None runs after a failure, since it may depend on what was lost. */
  inOrder<Result>(task: () => Promise<Result>): Promise<Result> {
    this.checkUsable();
    const result = this.#lastTask.then(() => {
      if (this.#failure) throw this.#failure;
      return task().catch((cause) => {
        throw (this.#failure = new Error(explainFailure(this.folder, "save", cause), { cause }));
      });
    });
    this.#lastTask = result.catch(() => {});
    return result;
  }

  /** Stores all of them or none. Call it, and the next three, from a task. */
  write(writes: Writes): Promise<void> {
    return this.level.batch(
      Array.from(writes, ([key, value]) =>
        value === undefined ? { type: "del", key } : { type: "put", key, value },
      ),
    );
  }

  /** Deletes the keys that begin with `prefix`, a few at a time. */
  clear(prefix: string): Promise<void> {
    return this.level.clear({ gte: prefix, lt: `${prefix}\uffff` });
  }

  async getMany(keys: string[]): Promise<(string | undefined)[]> {
    // Not `hasMany`, which seeks with an iterator and so goes without the Bloom filters.
    if (keys.length > FEW_KEYS) return this.level.getMany(keys);
    return keys.map((key) => this.level.getSync(key));
  }

  /** The first keys of a range. Unlike `all()`, it does not step on to the key after them. */
  keys(gte: string, lte: string, count: number): Promise<string[]> {
    const iterator = this.level.keys({ gte, lte, highWaterMarkBytes: NO_BYTE_LIMIT });
    return iterator.nextv(count).finally(() => iterator.close());
  }

  get(key: string): string | undefined {
    return this.reading(() => this.level.getSync(key));
  }

  /** The entries whose keys begin with `prefix`, with the key's first letter taken off. */
  async *entries(prefix: string): AsyncIterable<[string, string]> {
    await this.#lastTask;
    try {
      for await (const [key, value] of this.level.iterator({ gte: prefix })) {
        if (!key.startsWith(prefix)) return;
        yield [key.slice(1), value];
      }
    } catch (cause) {
      throw this.unreadable(cause);
    }
  }

  /** Runs code that reads or decodes what is stored, and explains its failure. */
  reading<Value>(read: () => Value): Value {
    try {
      return read();
    } catch (cause) {
      throw this.unreadable(cause);
    }
  }

  unreadable(cause: unknown): unknown {
    if (this.#closed) return cause;
    return new SetupError(explainFailure(this.folder, "read", cause), { cause });
  }

  close(): Promise<void> {
    return (this.#closed ??= this.#lastTask.then(() => this.level.close()));
  }
}
