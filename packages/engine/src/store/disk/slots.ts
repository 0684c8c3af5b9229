/** A pending request that is in memory, as it is stored. */
export interface Slot {
  readonly place: string;
  value: string;
}

/** A short list of slots, in the order of their places. */
export class Slots {
  readonly all: Slot[] = [];

  find(place: string): Slot | undefined {
    const slot = this.all[this.#indexFor(place)];
    return slot?.place === place ? slot : undefined;
  }

  add(slot: Slot): void {
    this.all.splice(this.#indexFor(slot.place), 0, slot);
  }

  remove(slot: Slot): void {
    this.all.splice(this.#indexFor(slot.place), 1);
  }

  #indexFor(place: string): number {
    let [low, high] = [0, this.all.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.all[middle]!.place < place) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
