import type { Origin } from "../../scheduler/domain.js";
import { NOTES, type StallNote } from "../../store/notes.js";
import type { Uses } from "../../store/run-parts.js";

/** Too long for a restart loop to use up, and less than a day. */
const LONGEST_HOLD_UP_MS = 12 * 3_600_000;

type Parts = Uses<"clock" | "job" | "commits">;

/**
 * The origins that have stalled a run of a saved job, and since when. One that can never be finished
 * would otherwise keep its pass unfinished for ever, and no other site would be crawled again.
 */
export class Stalls {
  readonly #notes = new Map<string, StallNote>();

  static async open(parts: Parts): Promise<Stalls> {
    const stalls = new Stalls(parts);
    for await (const [origin, note] of NOTES.stalled.readAll(parts.job))
      stalls.#notes.set(origin, note);
    return stalls;
  }

  private constructor(private readonly parts: Parts) {}

  get isEmpty(): boolean {
    return this.#notes.size === 0;
  }

  of({ name }: Origin): StallNote | undefined {
    return this.#notes.get(name);
  }

  /** Another worker may have written it since this one began. */
  async reload({ name }: Origin): Promise<StallNote | undefined> {
    const note = await NOTES.stalled.read(this.parts.job, name);
    if (note) this.#notes.set(name, note);
    return note;
  }

  isOverdue(origin: Origin): boolean {
    return this.parts.clock.now() >= (this.of(origin)?.atMs ?? Infinity) + LONGEST_HOLD_UP_MS;
  }

  /** Adds to what is known of the origin. The earliest time stands, unless a wrong clock gave it. */
  note(origin: Origin, news: StallNote): void {
    const before = this.of(origin);
    const times = [before?.atMs, news.atMs].filter((atMs) => atMs !== undefined);
    const atMs = times.length > 0 ? Math.min(...times, this.parts.clock.now()) : undefined;
    this.#write(origin, { ...before, ...news, atMs });
  }

  /** One page ends a wall. But a site that only pauses us for too long does serve a page now and then. */
  served(origin: Origin): void {
    const note = this.of(origin);
    if (note && (!note.isPause || origin.size === 0)) this.#write(origin, undefined);
  }

  #write({ name }: Origin, note: StallNote | undefined): void {
    if (note) this.#notes.set(name, note);
    else this.#notes.delete(name);
    void this.parts.commits.commit({ notes: NOTES.stalled.write(new Map(), note, name) });
  }
}
