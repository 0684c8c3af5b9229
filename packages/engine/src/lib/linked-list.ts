/** A place in a chain. Its owner keeps it, and can leave from anywhere in O(1). */
export class ListNode<Value> {
  previous: ListNode<Value> | undefined;
  next: ListNode<Value> | undefined;
  isLinked = false;

  constructor(readonly value: Value) {}
}

/** A first-in, first-out line. Unlike a `Set`, it finds its first member at once after removals. */
export class LinkedList<Value> {
  #first: ListNode<Value> | undefined;
  #last: ListNode<Value> | undefined;

  get first(): Value | undefined {
    return this.#first?.value;
  }

  /** Joins at the end, unless it is in the line already. */
  add(link: ListNode<Value>): void {
    if (link.isLinked) return;
    link.isLinked = true;
    link.previous = this.#last;
    if (this.#last) this.#last.next = link;
    else this.#first = link;
    this.#last = link;
  }

  remove(link: ListNode<Value>): void {
    if (!link.isLinked) return;
    if (link.previous) link.previous.next = link.next;
    else this.#first = link.next;
    if (link.next) link.next.previous = link.previous;
    else this.#last = link.previous;
    link.previous = link.next = undefined;
    link.isLinked = false;
  }

  *[Symbol.iterator](): Iterator<Value> {
    for (let link = this.#first; link; link = link.next) yield link.value;
  }
}
