/** A map that forgets the entry which was set longest ago, once it holds too many. */
export class BoundedMap<Key, Value> extends Map<Key, Value> {
  readonly #capacity: number;
  readonly #onEvict: ((key: Key) => void) | undefined;

  constructor(capacity: number, onEvict?: (key: Key) => void) {
    super();
    this.#capacity = capacity;
    this.#onEvict = onEvict;
  }

  override set(key: Key, value: Value): this {
    this.delete(key);
    super.set(key, value);
    if (this.size > this.#capacity) {
      const oldest = this.keys().next().value as Key;
      this.delete(oldest);
      this.#onEvict?.(oldest);
    }
    return this;
  }
}
