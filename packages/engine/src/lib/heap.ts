/** A member of a heap. It knows its own place, so that it can be moved or removed in O(log n). */
export interface Placed {
  /** `-1` while it is in no heap. */
  place: number;
}

/** A binary heap whose members can be moved and removed. */
export class Heap<Member extends Placed> {
  readonly #members: Member[] = [];

  constructor(private readonly precedes: (a: Member, b: Member) => boolean) {}

  get first(): Member | undefined {
    return this.#members[0];
  }

  /** Adds a member, or moves one whose order has changed. */
  put(member: Member): void {
    if (member.place < 0) member.place = this.#members.push(member) - 1;
    this.#rise(member);
    this.#sink(member);
  }

  remove(member: Member): void {
    if (member.place < 0) return;
    const last = this.#members.pop()!;
    if (last !== member) {
      this.#set(member.place, last);
      this.put(last);
    }
    member.place = -1;
  }

  #rise(member: Member): void {
    let { place } = member;
    while (place > 0) {
      const above = (place - 1) >> 1;
      if (!this.precedes(member, this.#members[above]!)) break;
      this.#set(place, this.#members[above]!);
      place = above;
    }
    this.#set(place, member);
  }

  #sink(member: Member): void {
    const members = this.#members;
    let { place } = member;
    for (let below = 2 * place + 1; below < members.length; below = 2 * place + 1) {
      if (below + 1 < members.length && this.precedes(members[below + 1]!, members[below]!))
        below++;
      if (!this.precedes(members[below]!, member)) break;
      this.#set(place, members[below]!);
      place = below;
    }
    this.#set(place, member);
  }

  #set(place: number, member: Member): void {
    this.#members[place] = member;
    member.place = place;
  }
}
