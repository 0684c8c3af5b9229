/** The ways to undo what became of an answer, should it turn out to be a wall's. */
export class Retractions {
  #undos: (() => unknown)[] | undefined = [];

  /** The wall may be found while a step is still at work on the answer. Then it is undone at once. */
  add(undo: () => unknown): void {
    if (this.#undos) this.#undos.push(undo);
    else void undo();
  }

  /** Every undoing has begun by the time that this returns. */
  async retract(): Promise<void> {
    const undos = this.#undos ?? [];
    this.#undos = undefined;
    await Promise.all(undos.map((undo) => undo()));
  }
}
