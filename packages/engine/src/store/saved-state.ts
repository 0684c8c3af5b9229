import { alarm } from "../lib/alarms.js";
import { deferred, type Deferred } from "../lib/deferred.js";
import { Stopped } from "../lib/ending.js";
import { NOTES, type Notes } from "./notes.js";
import { decodeValue, encodeValue } from "../lib/value-codec.js";
import type { RunParts } from "./store.js";

/** A slow callback delays the others' results for no longer than this, as the manual says. */
const LONGEST_HOLD_MS = 2000;
/** Encoding a large state takes time, and may take at most this share of it. */
const MOST_TIME_ENCODING = 0.1;
/** However slow the encoding, the pause after it is no longer than this. */
const LONGEST_PAUSE_MS = 1000;

type Parts = Pick<RunParts, "spider" | "job" | "commits" | "clock" | "alarms" | "ending">;

/**
 * Saves `this.state` in step with the items. A callback that has changed the state and not yet
 * ended will run again after a crash, and must not then find its own changes. So a changed state,
 * and the results of the callbacks that have ended, wait for a moment when none is running.
 * New downloads pause while too many results wait, so that moment does come.
 */
export class SavedState {
  readonly #running = new Set<object>();
  readonly #held: { commit: () => Promise<void>; committed: Deferred }[] = [];
  readonly #wake = alarm(() => void this.parts.commits.commit());
  #savedText: string;
  /** When the state was first found to differ from the saved one. */
  #changedAtMs: number | undefined;
  #pausedUntilMs = 0;
  /** A callback was cut off for good, and may have left changes in the state. */
  #wasAbandoned = false;

  /** Open it before anything else takes notes, so that the stats include the results it commits. */
  static async open(parts: Parts): Promise<SavedState> {
    const { job, spider } = parts;
    const text = await NOTES.state.read(job);
    // A key that the spider has gained since the save keeps its initial value.
    if (text) spider.state = { ...spider.state, ...(decodeValue(text) as object) };
    return new SavedState(parts);
  }

  private constructor(private readonly parts: Parts) {
    this.#savedText = this.#encode();
    parts.commits.takeNotes((notes) => this.#save(notes));
  }

  /** A callback is about to run. */
  enter(callback: object): void {
    this.#running.add(callback);
  }

  /** It has ended. `commit` is called within the batch that has the state to match. */
  async leave(callback: object, commit: () => Promise<void>): Promise<void> {
    const committed = deferred();
    this.#running.delete(callback);
    this.#held.push({ commit, committed });
    await Promise.all([this.parts.commits.commit(), committed.promise]);
  }

  abandon(callback: object): void {
    this.#running.delete(callback);
    this.#wasAbandoned = true;
    void this.parts.commits.commit();
  }

  #save(notes: Notes): void {
    const { clock, alarms, ending } = this.parts;
    const nowMs = clock.now();
    const pauseEndsAtMs = ending.isOver ? 0 : this.#pausedUntilMs;
    if (nowMs < pauseEndsAtMs) return alarms.set(this.#wake, pauseEndsAtMs);

    // Once it is known to have changed, there is no need to look while it cannot be saved.
    const text = this.#changedAtMs === undefined ? this.#encode() : undefined;
    if (text !== this.#savedText) {
      const safeAtMs = this.#safeAt((this.#changedAtMs ??= nowMs));
      if (safeAtMs === Infinity && this.#wasAbandoned) return this.#discard();
      if (nowMs < safeAtMs) return alarms.set(this.#wake, safeAtMs);
      NOTES.state.write(notes, (this.#savedText = text ?? this.#encode()));
      this.#running.clear(); // Any that still run have been waited for long enough.
    }
    this.#changedAtMs = undefined;
    this.#wasAbandoned = false;
    alarms.set(this.#wake, Infinity);
    for (const { commit, committed } of this.#held.splice(0))
      commit().then(committed.resolve, committed.reject);
  }

  /** When a changed state may be saved, unless the callbacks that are running end sooner. */
  #safeAt(changedAtMs: number): number {
    const { ending } = this.parts;
    if (this.#running.size === 0 && !this.#wasAbandoned) return 0;
    // The cap is exact, so the items that it counted have to be kept.
    if (ending.reason === "maxItems") return 0;
    return ending.isOver ? Infinity : changedAtMs + LONGEST_HOLD_MS;
  }

  /** Drops the waiting results. Their requests stay pending, and the next run does them again. */
  #discard(): void {
    for (const { committed } of this.#held.splice(0)) committed.reject(new Stopped());
  }

  #encode(): string {
    const { clock, spider } = this.parts;
    const startedAtMs = clock.now();
    const text = encodeValue(spider.state, "this.state");
    const tookMs = clock.now() - startedAtMs;
    const pauseMs = Math.min(LONGEST_PAUSE_MS, tookMs / MOST_TIME_ENCODING);
    this.#pausedUntilMs = tookMs < 1 ? 0 : startedAtMs + pauseMs;
    return text;
  }
}
