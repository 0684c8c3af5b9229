/** The rate is steady enough to read over ten seconds, and out of date after five minutes. */
const SHORTEST_WINDOW_MS = 10_000;
const LONGEST_WINDOW_MS = 300_000;
/** A slow counter's window grows until it holds this many events, or its rate would flicker. */
const FEWEST_EVENTS = 10;
const SAMPLE_EVERY_MS = 1000;

/** The recent rate of a counter, from readings taken whenever somebody looks. */
export class RateMeter {
  readonly #samples: { atMs: number; count: number }[] = [];

  /** Events a second. `undefined` at the first reading. */
  read(count: number, nowMs: number): number | undefined {
    const samples = this.#samples;
    for (let next = samples[1]; next; next = samples[1]) {
      const ageMs = nowMs - next.atMs;
      const isEnough = ageMs >= SHORTEST_WINDOW_MS && count - next.count >= FEWEST_EVENTS;
      if (!isEnough && ageMs < LONGEST_WINDOW_MS) break;
      samples.shift();
    }
    if (nowMs - (samples.at(-1)?.atMs ?? -Infinity) >= SAMPLE_EVERY_MS)
      samples.push({ atMs: nowMs, count });
    const oldest = samples[0]!;
    if (oldest.atMs === nowMs) return undefined;
    return (1000 * (count - oldest.count)) / Math.max(nowMs - oldest.atMs, SAMPLE_EVERY_MS);
  }
}
