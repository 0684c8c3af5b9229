/** A body that arrives a byte at a time must not cost an object for each byte. */
const MAX_LOOSE_CHUNKS = 1024;

/** Gathers a body's chunks. One that comes whole is never copied. */
export class Chunks {
  length = 0;
  readonly #chunks: Buffer[] = [];
  #merged = 0;

  add(chunk: Buffer): void {
    this.length += chunk.length;
    if (this.#chunks.push(chunk) - this.#merged < MAX_LOOSE_CHUNKS) return;
    const merged = Buffer.concat(this.#chunks.splice(this.#merged));
    this.#merged = this.#chunks.push(merged);
  }

  join(): Buffer {
    return this.#chunks.length === 1 ? this.#chunks[0]! : Buffer.concat(this.#chunks, this.length);
  }
}
