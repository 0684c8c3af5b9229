import { LAST_PLACE, PLACE_DIGITS, priorityAt, requestKey, type Database } from "./layout.js";
import { type Slot, Slots } from "./slots.js";
import { type Range, UnreadRanges } from "./unread-ranges.js";

const READ_BYTES = 256 * 1024;
/** Roughly what a slot costs beyond its value. */
const SLOT_BYTES = 150;

/** One origin's pending requests. Each is unread, in the prefetched head, or leased. */
export class DiskQueue {
  readonly name: string;
  /** The requests that are neither leased nor promised to someone who waits for a read. */
  size = 0;
  #stored = 0;
  readonly #unread: UnreadRanges;
  readonly #head = new Slots();
  readonly #leased = new Slots();
  /** The memory that the heads of all the queues take. */
  readonly #prefetched: { bytes: number };

  constructor(name: string, prefetched: { bytes: number }, summary?: string) {
    this.name = name;
    this.#prefetched = prefetched;
    if (summary) this.size = this.#stored = Number(summary.slice(PLACE_DIGITS));
    const first = summary?.slice(0, PLACE_DIGITS);
    this.#unread = new UnreadRanges(
      first ? { first, last: LAST_PLACE, count: this.size } : undefined,
    );
  }

  get isEmpty(): boolean {
    return this.#stored === 0;
  }

  get priority(): number {
    const place = this.#bestPlace();
    return place === undefined ? 0 : priorityAt(place);
  }

  get headLength(): number {
    return this.#head.all.length;
  }

  /** Whether a read is needed to have this many of the best requests in the head. */
  lacks(count: number): boolean {
    const unread = this.#unread.next;
    return unread !== undefined && !isBefore(this.#head.all[count - 1]?.place, unread.first);
  }

  /** What to store for the queue once these changes are made, or nothing if they empty it. */
  summaryAfter(added: readonly Slot[], finished: ReadonlySet<Slot>): string | undefined {
    let first = this.#bestPlace();
    const leased = this.#leased.all.find((slot) => !finished.has(slot));
    for (const slot of leased ? [leased, ...added] : added) {
      if (isBefore(slot.place, first)) first = slot.place;
    }
    return first && `${first}${this.#stored + added.length - finished.size}`;
  }

  /** Takes in a request that has just been stored. It stays in memory if it will soon be wanted. */
  add(slot: Slot, headLimit: number): void {
    this.#stored++;
    this.size++;
    const hasRoom =
      this.headLength < headLimit ||
      isBefore(slot.place, this.#head.all[headLimit - 1]?.place ?? "");
    if (hasRoom && isBefore(slot.place, this.#unread.next?.first)) this.#hold(slot);
    else this.#unread.add(slot.place);
  }

  /** Leases the best request, unless it has yet to be read. */
  take(): Slot | undefined {
    const slot = this.lacks(1) ? undefined : this.#head.all.shift();
    if (!slot) return undefined;
    this.#prefetched.bytes -= bytesOf(slot);
    this.#leased.add(slot);
    return slot;
  }

  release(slot: Slot): void {
    this.#leased.remove(slot);
    this.#hold(slot);
    this.size++;
  }

  finish(slot: Slot): void {
    this.#leased.remove(slot);
    this.#stored--;
  }

  /** Forgets all but the best of the head. Never call it during a read. */
  trim(headLimit: number): void {
    for (const slot of this.#head.all.splice(headLimit)) {
      this.#prefetched.bytes -= bytesOf(slot);
      this.#unread.add(slot.place);
    }
  }

  /** Reads up to `count` more requests into the head. Nothing may be written meanwhile. */
  async read(store: Database, count: number): Promise<void> {
    const range = this.#unread.next!;
    // One more is read, to learn where the rest begin.
    const slots = await this.#readUnread(store, range, Math.min(count + 1, range.count));
    const rest = slots.length < range.count || slots.length > count ? slots.pop() : undefined;
    this.#unread.take(slots.length, rest?.place);
    for (const slot of slots) this.#hold(slot);
  }

  async #readUnread(store: Database, range: Range, count: number): Promise<Slot[]> {
    const [gte, lte] = [requestKey(this.name, range.first), requestKey(this.name, range.last)];
    const iterator = store.iterator({ gte, lte, highWaterMarkBytes: READ_BYTES });
    const slots: Slot[] = [];
    try {
      for (let bytes = 0; slots.length < (bytes < READ_BYTES ? count : Math.min(count, 2));) {
        const entries = await iterator.nextv(count - slots.length);
        if (entries.length === 0) throw new Error(`requests for ${this.name} are missing from it`);
        for (const [key, value] of entries) {
          const place = key.slice(-PLACE_DIGITS);
          if (this.#leased.find(place) || this.#head.find(place)) continue;
          slots.push({ place, value });
          bytes += value.length;
        }
      }
      return slots;
    } finally {
      await iterator.close();
    }
  }

  #hold(slot: Slot): void {
    this.#head.add(slot);
    this.#prefetched.bytes += bytesOf(slot);
  }

  #bestPlace(): string | undefined {
    const [held, unread] = [this.#head.all[0]?.place, this.#unread.next?.first];
    return isBefore(held, unread) ? held : unread;
  }
}

function bytesOf(slot: Slot): number {
  return slot.value.length + SLOT_BYTES;
}

/** No place at all comes after every place. */
function isBefore(a: string | undefined, b: string | undefined): boolean {
  return a !== undefined && (b === undefined || a < b);
}
