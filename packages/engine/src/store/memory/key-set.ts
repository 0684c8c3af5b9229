/** 32-bit words in a key. */
const WORDS = 3;
/** Beyond this, linear probing slows down sharply. */
const MOST_FULL = 0.75;

/** A set of 96-bit keys in one typed array: 16 to 32 bytes a key, and no objects to collect. */
export class KeySet {
  #table = new Uint32Array(1024 * WORDS);
  #size = 0;

  /** Adds a key of 24 hex digits, and tells whether it is new. */
  add(key: string): boolean {
    const isNew = this.#insert(firstWord(key), word(key, 1), word(key, 2));
    if (isNew && ++this.#size > (this.#table.length / WORDS) * MOST_FULL) this.#grow();
    return isNew;
  }

  has(key: string): boolean {
    return this.#table[this.#cellOf(firstWord(key), word(key, 1), word(key, 2))] !== 0;
  }

  #insert(a: number, b: number, c: number): boolean {
    const table = this.#table;
    const at = this.#cellOf(a, b, c);
    if (table[at] !== 0) return false;
    table[at] = a;
    table[at + 1] = b;
    table[at + 2] = c;
    return true;
  }

  /** Where the key is, or would go. Open addressing: the keys are digests, so any word serves as the hash. */
  #cellOf(a: number, b: number, c: number): number {
    const table = this.#table;
    let at = (b % (table.length / WORDS)) * WORDS;
    while (table[at] !== 0 && (table[at] !== a || table[at + 1] !== b || table[at + 2] !== c))
      at = (at + WORDS) % table.length;
    return at;
  }

  #grow(): void {
    const old = this.#table;
    this.#table = new Uint32Array(old.length * 2);
    for (let at = 0; at < old.length; at += WORDS) {
      if (old[at] !== 0) this.#insert(old[at]!, old[at + 1]!, old[at + 2]!);
    }
  }
}

function word(key: string, index: number): number {
  return Number.parseInt(key.slice(index * 8, index * 8 + 8), 16);
}

/** Its lowest bit is given up, so that zero can mark an empty cell. */
function firstWord(key: string): number {
  return (word(key, 0) | 1) >>> 0;
}
