import type { Context } from "../context/context.js";
import type { OutageMemory } from "../fetch/outages.js";
import type { Progress } from "./progress.js";

const PREFIX = "stalled/";
/** Long enough for a restart loop not to use it up, and shorter than a night. */
const PATIENCE_MS = 12 * 3_600_000;

/**
 * The origins whose outage has stalled a run, and when it first did. One that is gone for good
 * would otherwise keep its pass unfinished for ever, and no other site would be crawled again.
 */
export class SavedOutages implements OutageMemory {
  readonly #context: Context;
  readonly #progress: Progress;
  readonly #stalledAtMs = new Map<string, number>();

  static async open(context: Context, progress: Progress): Promise<SavedOutages> {
    const memory = new SavedOutages(context, progress);
    for await (const [name, text] of context.job.readNotes(PREFIX)) {
      memory.#stalledAtMs.set(name.slice(PREFIX.length), JSON.parse(text).atMs);
    }
    return memory;
  }

  private constructor(context: Context, progress: Progress) {
    this.#context = context;
    this.#progress = progress;
  }

  isLost(origin: string): boolean {
    return this.#context.clock.now() >= (this.#stalledAtMs.get(origin) ?? Infinity) + PATIENCE_MS;
  }

  stalledOn(origin: string): void {
    const atMs = this.#context.clock.now();
    // A time still to come was noted by a wrong clock, and is replaced.
    if ((this.#stalledAtMs.get(origin) ?? Infinity) <= atMs) return;
    this.#stalledAtMs.set(origin, atMs);
    this.#note(origin, JSON.stringify({ atMs }));
  }

  forget(origin: string): void {
    if (this.#stalledAtMs.delete(origin)) this.#note(origin, undefined);
  }

  #note(origin: string, text: string | undefined): void {
    void this.#progress.commit({ notes: new Map([[PREFIX + origin, text]]) });
  }
}
