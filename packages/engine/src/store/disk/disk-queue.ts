import type { Database } from "./database.js";
import { haveSamePriority, LAST_PLACE, PLACE_DIGITS, priorityAt, requestKey } from "./layout.js";

/** Beyond those for single requests. Each priority gets a range of its own, up to this many. */
const SPARE_RANGES = 16;

/** `count` waiting requests, of which the best is at `first` and none is after `last`. */
interface Range {
  first: string;
  last: string;
  count: number;
}

/**
 * Where one origin's pending requests lie on disk, as a short sorted list of ranges. The best
 * requests have a range each, so they can be leased at once. A longer range is split, by reading
 * its keys, when it comes to the front.
 *
 * LevelDB steps over deleted keys one by one, and finished requests pile up between priorities.
 * The ranges let a read begin and end at a live request, and so keep out of those stretches.
 */
export class DiskQueue {
  /** The requests that are neither leased nor promised to a lease that waits for a read. */
  size = 0;
  /** All its requests on disk, including the leased ones. */
  stored = 0;
  readonly #ranges: Range[] = [];
  readonly #leased: string[] = [];

  constructor(
    readonly name: string,
    summary?: string,
  ) {
    if (!summary) return;
    this.size = this.stored = Number(summary.slice(PLACE_DIGITS));
    this.#ranges = [{ first: summary.slice(0, PLACE_DIGITS), last: LAST_PLACE, count: this.size }];
  }

  get priority(): number {
    return this.#ranges[0] ? priorityAt(this.#ranges[0].first) : 0;
  }

  get needsRead(): boolean {
    return (this.#ranges[0]?.count ?? 0) > 1;
  }

  /** What to store for the queue once these changes are made, or nothing if they empty it. */
  summaryAfter(added: readonly string[], finished: ReadonlySet<string>): string | undefined {
    let first = this.#ranges[0]?.first;
    for (const place of [...this.#leased, ...added]) {
      if (!finished.has(place) && (first === undefined || place < first)) first = place;
    }
    return first && `${first}${this.stored + added.length - finished.size}`;
  }

  /** Takes in changes that have been stored. Up to `singles` requests get a range each. */
  apply(added: readonly string[], finished: ReadonlySet<string>, singles: number): void {
    for (const place of added) this.#insert(place, singles);
    for (const place of finished) this.#endLease(place);
    this.stored += added.length - finished.size;
  }

  /** Leases the best request and gives its place, unless a read is needed first. */
  take(): string | undefined {
    if (this.needsRead) return undefined;
    const { first } = this.#ranges.shift()!;
    this.#leased.push(first);
    return first;
  }

  release(place: string, singles: number): void {
    this.#endLease(place);
    this.#insert(place, singles);
  }

  /** Splits up to `singles` requests off the first range. Nothing may be written meanwhile. */
  async read(database: Database, singles: number): Promise<void> {
    if (!this.needsRead) return;
    const range = this.#ranges[0]!;
    const { first, last, count } = range;
    const leased = new Set(this.#leased.filter((place) => place > first && place < last));
    // One more is read, to learn where the rest begin.
    const wanted = Math.min(singles + 1, count);
    const [gte, lte] = [requestKey(this.name, first), requestKey(this.name, last)];
    const keys = await database.keys(gte, lte, wanted + leased.size);
    const places = keys.map((key) => key.slice(-PLACE_DIGITS)).filter((one) => !leased.has(one));
    if (places.length < wanted) throw new Error(`requests for ${this.name} are missing from it`);

    // A request that was released meanwhile has made the result out of date.
    if (this.#ranges[0] !== range || range.count !== count) return;
    range.first = places.pop()!;
    range.count -= places.length;
    this.#ranges.unshift(...places.map(rangeOf));
  }

  #endLease(place: string): void {
    this.#leased.splice(this.#leased.indexOf(place), 1);
  }

  #insert(place: string, singles: number): void {
    this.size++;
    const at = this.#ranges.findLastIndex(({ first }) => first < place) + 1;
    const before = this.#ranges[at - 1];
    const isFarBack = before && (before.count > 1 || at >= singles);
    if (before && (place < before.last || (isFarBack && haveSamePriority(place, before.last)))) {
      if (place > before.last) before.last = place;
      before.count++;
      return;
    }
    this.#ranges.splice(at, 0, rangeOf(place));
    while (this.#ranges.length > singles + SPARE_RANGES) this.#joinSmallest();
  }

  /** Among equals it joins the last two, which will be wanted latest. */
  #joinSmallest(): void {
    const sizes = this.#ranges.slice(1).map((range, at) => range.count + this.#ranges[at]!.count);
    const at = sizes.lastIndexOf(Math.min(...sizes));
    const [a, b] = this.#ranges.slice(at) as [Range, Range];
    this.#ranges.splice(at, 2, { first: a.first, last: b.last, count: sizes[at]! });
  }
}

function rangeOf(place: string): Range {
  return { first: place, last: place, count: 1 };
}
