import type { RequestRecord } from "@crawl/core/internal";

export type ItemMarks = Pick<RequestRecord, "itemsDelivered" | "itemsLost">;

/**
 * Which of a request's items have been dealt with, by their positions. A callback that is run again,
 * after a cap or an error, then neither repeats an item nor leaves one out.
 */
export class ItemPositions {
  readonly #doneBefore: number;
  readonly #lost: Set<number>;
  #position = 0;
  #callbackMarks: ItemMarks | undefined;

  constructor({ itemsDelivered = 0, itemsLost }: ItemMarks) {
    this.#doneBefore = itemsDelivered;
    this.#lost = new Set(itemsLost);
  }

  /** For a run that carries on where this one was cut off. */
  get marks(): ItemMarks {
    const itemsDelivered = Math.max(this.#position, this.#doneBefore);
    if (itemsDelivered === 0) return {};
    return { itemsDelivered, itemsLost: this.#lost.size > 0 ? [...this.#lost] : undefined };
  }

  /** For a retry, in which an error handler's items would be mistaken for the callback's. */
  get callbackMarks(): ItemMarks {
    return this.#callbackMarks ?? this.marks;
  }

  endCallback(): void {
    this.#callbackMarks = this.marks;
  }

  /** Whether an earlier run dealt with the next item. */
  passesOver(): boolean {
    const isDone = this.#position < this.#doneBefore && !this.#lost.has(this.#position);
    if (isDone) this.#position++;
    return isDone;
  }

  /** The next item was delivered, or dropped on purpose. */
  dealtWith(): void {
    this.#lost.delete(this.#position++);
  }

  lose(): void {
    this.#lost.add(this.#position++);
  }
}
