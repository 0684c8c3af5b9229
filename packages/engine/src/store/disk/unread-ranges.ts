import { haveSamePriority } from "./layout.js";

const MAX_RANGES = 16;

export interface Range {
  /** The place of its first request. */
  first: string;
  last: string;
  count: number;
}

/**
 * Where a queue's requests lie that are on disk alone. LevelDB steps over deleted keys one by one,
 * so a read must begin at a live request and stop at one, and keep out of the stretches between
 * priorities, where the finished requests pile up.
 */
export class UnreadRanges {
  readonly #ranges: Range[];

  constructor(range?: Range) {
    this.#ranges = range ? [range] : [];
  }

  get next(): Readonly<Range> | undefined {
    return this.#ranges[0];
  }

  add(place: string): void {
    const index = this.#ranges.findLastIndex((range) => range.first < place);
    const before = this.#ranges[index];
    if (before && (place <= before.last || haveSamePriority(place, before.last))) {
      if (place > before.last) before.last = place;
      before.count++;
    } else {
      this.#ranges.splice(index + 1, 0, { first: place, last: place, count: 1 });
      if (this.#ranges.length > MAX_RANGES) this.#joinSmallest();
    }
  }

  /** Takes requests off the front of the next range. `rest` is the place of the first that is left. */
  take(count: number, rest: string | undefined): void {
    const range = this.#ranges[0]!;
    range.count -= count;
    if (rest === undefined) this.#ranges.shift();
    else range.first = rest;
  }

  #joinSmallest(): void {
    const sizes = this.#ranges.slice(1).map((range, at) => range.count + this.#ranges[at]!.count);
    const at = sizes.indexOf(Math.min(...sizes));
    const [a, b] = this.#ranges.slice(at) as [Range, Range];
    this.#ranges.splice(at, 2, { first: a.first, last: b.last, count: sizes[at]! });
  }
}
