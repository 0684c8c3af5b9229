import { deferred, type Deferred } from "../lib/deferred.js";
import type { Context } from "../context/context.js";
import { Stopped } from "../context/ending.js";
import { decodeValue, encodeValue } from "../store/record-codec.js";
import { alarm } from "../lib/alarms.js";
import type { Notes, Progress } from "./progress.js";

const NOTE = "state";
/** A slow callback holds the others' results back for no longer than this. */
const LONGEST_HOLD_MS = 2000;
/** Encoding a large state takes time, and may take at most this share of it. */
const MOST_TIME_ENCODING = 0.1;
const LONGEST_REST_MS = 1000;

interface Results {
  readonly commit: () => Promise<void>;
  readonly committed: Deferred;
}

/**
 * Saves `this.state` in step with the items. A callback that has changed the state and not yet
 * ended will run again after a crash, and must not then find its own changes. So a changed state,
 * and the results of the callbacks that have ended, wait for a moment when none is half done.
 * Those that wait take up room, which stops new downloads, so that such a moment comes.
 */
export class SavedState {
  readonly #context: Context;
  readonly #progress: Progress;
  readonly #halfDone = new Set<object>();
  readonly #held: Results[] = [];
  readonly #wake = alarm(() => this.#progress.touch());
  #savedText: string;
  /** When the state was first found to differ from the saved one. */
  #changedAtMs: number | undefined;
  #restUntilMs = 0;
  /** A callback was cut off for good, and what it did to the state has yet to be looked at. */
  #isSuspect = false;

  /** Open it before anything else takes notes, so that those count the results that it lets go. */
  static async open(context: Context, progress: Progress): Promise<SavedState> {
    const { job, spider } = context;
    const text = await job.readNote(NOTE);
    // A key that the spider has gained since the save keeps its initial value.
    if (text) spider.state = { ...spider.state, ...(decodeValue(text) as object) };
    return new SavedState(context, progress);
  }

  private constructor(context: Context, progress: Progress) {
    this.#context = context;
    this.#progress = progress;
    this.#savedText = this.#encode();
    progress.takeNotes((notes) => this.#save(notes));
  }

  /** Runs the spider's code, and calls `commit` within the batch that has the state to match. */
  async step(run: () => Promise<void>, commit: () => Promise<void>): Promise<void> {
    const results = { commit, committed: deferred() };
    this.#halfDone.add(results);
    try {
      await run();
      this.#held.push(results);
    } catch (error) {
      this.#isSuspect = true;
      throw error;
    } finally {
      this.#halfDone.delete(results);
      this.#progress.touch();
    }
    await Promise.all([this.#progress.commit(), results.committed.promise]);
  }

  #save(notes: Notes): void {
    const { clock, alarms, ending } = this.#context;
    const nowMs = clock.now();
    const restEndsAtMs = ending.isOver ? 0 : this.#restUntilMs;
    if (nowMs < restEndsAtMs) return alarms.set(this.#wake, restEndsAtMs);

    // Once it is known to have changed, there is no need to look while it cannot be saved.
    const text = this.#changedAtMs === undefined ? this.#encode() : undefined;
    if (text !== this.#savedText) {
      const safeAtMs = this.#safeAt((this.#changedAtMs ??= nowMs));
      if (safeAtMs === Infinity && this.#isSuspect) return this.#discard();
      if (nowMs < safeAtMs) return alarms.set(this.#wake, safeAtMs);
      notes.set(NOTE, (this.#savedText = text ?? this.#encode()));
      this.#halfDone.clear(); // Any that are left have had their time.
    }
    this.#changedAtMs = undefined;
    this.#isSuspect = false;
    alarms.set(this.#wake, Infinity);
    this.#release();
  }

  /** When a changed state may be saved, unless the callbacks that are half done end sooner. */
  #safeAt(changedAtMs: number): number {
    const { ending } = this.#context;
    if (this.#halfDone.size === 0 && !this.#isSuspect) return 0;
    // The cap is exact, so the items that it counted have to be kept.
    if (ending.reason === "maxItems") return 0;
    return ending.isOver ? Infinity : changedAtMs + LONGEST_HOLD_MS;
  }

  #release(): void {
    for (const { commit, committed } of this.#held.splice(0)) {
      commit().then(committed.resolve, committed.reject);
    }
  }

  /** Their requests stay pending, and the next run does them again from the saved state. */
  #discard(): void {
    for (const { committed } of this.#held.splice(0)) committed.reject(new Stopped());
  }

  #encode(): string {
    const { clock, spider } = this.#context;
    const startedAtMs = clock.now();
    const text = encodeValue(spider.state, "this.state");
    const tookMs = clock.now() - startedAtMs;
    const restMs = Math.min(LONGEST_REST_MS, tookMs / MOST_TIME_ENCODING);
    this.#restUntilMs = tookMs < 1 ? 0 : startedAtMs + restMs;
    return text;
  }
}
