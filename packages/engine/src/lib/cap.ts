import { deferred, type Deferred } from "./deferred.js";

/** An exact cap. Work reserves a share before it begins, so none is done that would not count. */
export class Cap {
  #reserved = 0;
  #settled: Deferred | undefined;

  constructor(
    public limit: number,
    public used = 0,
  ) {}

  get isSpent(): boolean {
    return this.used >= this.limit;
  }

  get hasRoom(): boolean {
    return this.used + this.#reserved < this.limit;
  }

  /** A cap that other processes draw on too gives a promise: whether the work may go ahead. */
  reserve(): Promise<boolean> | void {
    this.#reserved++;
  }

  /** Ends a reservation, by using its share or by giving it back. */
  settle(isUsed: boolean): void {
    this.#reserved--;
    if (isUsed) this.used++;
    this.#settled?.resolve();
    this.#settled = undefined;
  }

  /** Resolves when a reservation next ends. */
  settled(): Promise<void> {
    return (this.#settled ??= deferred()).promise;
  }
}
