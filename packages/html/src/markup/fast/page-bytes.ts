// Classes of byte, as bits.
export const SPACE = 1;
export const LETTER = 2;
export const ENDS_TAG_NAME = 4;
export const ENDS_NAME = 8;
export const ENDS_VALUE = 16;
export const ENDS_REFERENCE = 32;
const PATTERNS: [number, RegExp][] = [
  [SPACE, /[\t\n\f\r ]/],
  [LETTER, /[a-zA-Z]/],
  [ENDS_TAG_NAME, /[\t\n\f\r />]/],
  [ENDS_NAME, /[\t\n\f\r />=]/],
  [ENDS_VALUE, /[\t\n\f\r >]/],
  [ENDS_REFERENCE, /[^#\w]/],
];
const CLASSES = Uint8Array.from({ length: 256 }, (_, byte) =>
  PATTERNS.reduce(
    (bits, [bit, pattern]) => (pattern.test(String.fromCharCode(byte)) ? bits | bit : bits),
    0,
  ),
);

const CARRIAGE_RETURN = 0x0d;
export const AMPERSAND = 0x26;

/** Beyond this many bytes, the native `indexOf` is worth the cost of calling it. */
const NEAR = 128;

export function isOf(classes: number, byte: number): boolean {
  return (CLASSES[byte]! & classes) !== 0;
}

export function decode(bytes: Buffer, start: number, end: number): string {
  const text = bytes.toString(undefined, start, end);
  return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
}

/** False only if some bytes, once decoded with their references, cannot have a text in them. */
export function mayHold(bytes: Uint8Array, start: number, end: number, text: string): boolean {
  const first = text.charCodeAt(0);
  for (let at = start; at < end; at++) {
    const byte = bytes[at]!;
    if (byte === AMPERSAND || byte === CARRIAGE_RETURN || byte > 0x7f) return true;
    if (byte !== first) continue;
    let same = 1;
    while (same < text.length && bytes[at + same] === text.charCodeAt(same)) same++;
    if (same === text.length) return true;
  }
  return text === "";
}

/** Whether the bytes at an offset are a lower-case ASCII word, in any case. */
export function spells(bytes: Uint8Array, start: number, word: string): boolean {
  for (let at = 0; at < word.length; at++) {
    const byte = bytes[start + at]!;
    const lower = byte >= 0x41 && byte <= 0x5a ? byte + 0x20 : byte;
    if (lower !== word.charCodeAt(at) || byte > 0x7f) return false;
  }
  return true;
}

/** Searches in the bytes of a page up to a limit. In UTF-8, no other character holds an ASCII byte. */
export class PageBytes {
  readonly #bytes: Buffer;
  readonly #words: DataView;
  readonly #limit: number;

  constructor(bytes: Buffer, limit: number) {
    this.#bytes = bytes.subarray(0, limit);
    this.#words = new DataView(bytes.buffer, bytes.byteOffset, limit);
    this.#limit = limit;
  }

  peek(at: number): number {
    return at < this.#limit ? this.#bytes[at]! : 0;
  }

  has(text: string, at: number): boolean {
    let same = 0;
    while (same < text.length && this.peek(at + same) === text.charCodeAt(same)) same++;
    return same === text.length;
  }

  spells(word: string, at: number): boolean {
    return at + word.length <= this.#limit && spells(this.#bytes, at, word);
  }

  /** Where a text next occurs, or else the limit. */
  find(text: string, from: number): number {
    const first = text.charCodeAt(0);
    let at = this.findByte(first, from);
    while (at < this.#limit && !this.has(text, at)) at = this.findByte(first, at + 1);
    return at;
  }

  /** The scanner's hot path. The first `NEAR` bytes are searched four at a time. */
  findByte(byte: number, from: number): number {
    const words = this.#words;
    const limit = this.#limit;
    const repeated = Math.imul(byte, 0x01010101);
    const near = Math.min(from + NEAR, limit) - 3;
    let at = from;
    for (; at < near; at += 4) {
      // A byte that matches becomes zero, and taking one from it borrows into its top bit.
      const word = words.getInt32(at, true) ^ repeated;
      const matches = (word - 0x01010101) & ~word & 0x80808080;
      if (matches) return at + ((31 - Math.clz32(matches & -matches)) >> 3);
    }
    const found = this.#bytes.indexOf(byte, at);
    return found < 0 ? limit : found;
  }

  skipUntil(classes: number, from: number): number {
    const bytes = this.#bytes;
    const limit = this.#limit;
    let at = from;
    while (at < limit && !(CLASSES[bytes[at]!]! & classes)) at++;
    return at;
  }

  skipSpace(from: number): number {
    let at = from;
    while (CLASSES[this.peek(at)]! & SPACE) at++;
    return at;
  }
}
