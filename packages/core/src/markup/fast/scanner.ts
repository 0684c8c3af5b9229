import { decodeHTML } from "entities/decode";
import { asciiLowerCase } from "../ascii-case.js";
import { Kind } from "../tree.js";
import { decline } from "./decline.js";
import { type NodeTable, spells } from "./node-table.js";
import { knownTag, ROOT, Tag, Tags } from "./tags.js";

/** "nothing" is `</>`, which the standard drops. */
type TokenType = "text" | "start" | "end" | "comment" | "doctype" | "cdata" | "nothing" | "eof";

const LF = 0x0a;
const CR = 0x0d;
const BANG = 0x21;
const DOUBLE_QUOTE = 0x22;
const AMPERSAND = 0x26;
const QUOTE = 0x27;
const SLASH = 0x2f;
const LESS = 0x3c;
const EQUALS = 0x3d;
const GREATER = 0x3e;
const QUESTION = 0x3f;

// Classes of byte, as bits.
const SPACE = 1;
const LETTER = 2;
const ENDS_TAG_NAME = 4;
const ENDS_NAME = 8;
const ENDS_VALUE = 16;
const ENDS_REFERENCE = 32;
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

/** The standard's tokenizer (§13.2.5). It finds where things are, and copies none of them. */
export class Scanner {
  /** The name of the last tag. */
  tag = ROOT;
  selfClosing = false;
  /** The bytes of the last text or comment, or the attribute rows of the last tag. */
  start = 0;
  end = 0;

  readonly #table: NodeTable;
  readonly #bytes: Buffer;
  readonly #words: DataView;
  readonly #limit: number;
  #at: number;
  #unknownTags: Map<string, Tag> | undefined;

  constructor(table: NodeTable, start: number, end: number) {
    this.#table = table;
    this.#bytes = table.bytes;
    this.#words = new DataView(table.bytes.buffer, table.bytes.byteOffset, end);
    this.#at = start;
    this.#limit = end;
  }

  next(inForeignContent: boolean): TokenType {
    const at = this.#at;
    if (at >= this.#limit) return "eof";
    if (!this.#opensMarkup(at)) {
      let end = this.#findByte(LESS, at + 1);
      while (end < this.#limit && !this.#opensMarkup(end)) end = this.#findByte(LESS, end + 1);
      return this.#take("text", at, end, end);
    }
    const second = this.#bytes[at + 1]!;
    if (CLASSES[second]! & LETTER) return this.#readTag(at + 1) ? "start" : "eof";
    if (second === BANG) return this.#readDeclaration(at + 2, inForeignContent);
    if (second === QUESTION) return this.#takeUntil("comment", at + 1, ">");
    const third = this.#bytes[at + 2]!;
    if (CLASSES[third]! & LETTER) return this.#readTag(at + 2) ? "end" : "eof";
    if (third === GREATER) return this.#take("nothing", at, at, at + 3);
    return this.#takeUntil("comment", at + 2, ">");
  }

  /** Reads the content of the element just opened, such as `<style>`, and its end tag. */
  readRawText(): void {
    const { tag } = this;
    const start = this.#at;
    const end = tag === Tags.script ? this.#findScriptEnd(start) : this.#findEndTag(tag, start);
    if (end === this.#limit || !this.#readTag(end + 2)) this.#at = this.#limit;
    this.start = start;
    this.end = end;
  }

  /** Drops the line break that may follow `<pre>`. */
  skipNewline(): void {
    if (this.#has("</>", this.#at)) decline("</> does not come between <pre> and its line break");
    if (this.#peek(this.#at) === AMPERSAND) this.#declineSpaceReference(this.#at);
    if (this.#peek(this.#at) === CR) this.#at++;
    if (this.#peek(this.#at) === LF) this.#at++;
  }

  /** Where the white space at the start of the last text ends. */
  endOfSpace(): number {
    const at = this.#skipSpace(this.start);
    if (this.#peek(at) === AMPERSAND) this.#declineSpaceReference(at);
    return at;
  }

  #declineSpaceReference(at: number): void {
    const end = this.#skipUntil(ENDS_REFERENCE, at + 1);
    const decoded = decodeHTML(this.#table.decode(at, Math.min(end + 1, this.#limit)));
    if (/^[\t\n\f\r ]/.test(decoded)) decline("a reference to white space, where that matters");
  }

  #opensMarkup(at: number): boolean {
    if (this.#bytes[at] !== LESS || at + 1 >= this.#limit) return false;
    const next = this.#bytes[at + 1]!;
    if (next === SLASH) return at + 2 < this.#limit;
    return (CLASSES[next]! & LETTER) !== 0 || next === BANG || next === QUESTION;
  }

  /** Reads a tag from its name on. A tag that the page ends in does not count. */
  #readTag(nameStart: number): boolean {
    let at = this.#skipUntil(ENDS_TAG_NAME, nameStart + 1);
    this.tag = knownTag(this.#bytes, nameStart, at) ?? this.#unknownTag(nameStart, at);
    this.start = this.#table.attributesEnd;
    let slashEnd = 0;
    while (at < this.#limit) {
      const byte = this.#bytes[at]!;
      if (byte === GREATER) {
        this.selfClosing = at === slashEnd;
        this.end = this.#table.attributesEnd;
        this.#at = at + 1;
        return true;
      }
      if (byte === SLASH) slashEnd = ++at;
      else if (CLASSES[byte]! & SPACE) at++;
      else at = this.#readAttribute(at);
    }
    return false;
  }

  #readAttribute(nameStart: number): number {
    const nameEnd = this.#skipUntil(ENDS_NAME, nameStart + 1);
    const equals = this.#skipSpace(nameEnd);
    if (this.#peek(equals) !== EQUALS) {
      this.#table.addAttribute(nameStart, nameEnd, 0, 0);
      return equals;
    }
    const start = this.#skipSpace(equals + 1);
    const first = this.#peek(start);
    if (first === DOUBLE_QUOTE || first === QUOTE) {
      const end = this.#findByte(first, start + 1);
      this.#table.addAttribute(nameStart, nameEnd, start + 1, end);
      return end + 1;
    }
    const end = this.#skipUntil(ENDS_VALUE, start);
    this.#table.addAttribute(nameStart, nameEnd, start, end);
    return end;
  }

  #unknownTag(start: number, end: number): Tag {
    const written = this.#table.decode(start, end);
    const tags = (this.#unknownTags ??= new Map<string, Tag>());
    let tag = tags.get(written);
    if (!tag) {
      const name = asciiLowerCase(written);
      tag = tags.get(name) ?? new Tag(Kind.element, name);
      tags.set(name, tag).set(written, tag);
    }
    return tag;
  }

  /** Reads what follows `<!`. */
  #readDeclaration(at: number, inForeignContent: boolean): TokenType {
    if (this.#has("--", at)) return this.#readComment(at + 2);
    if (this.#spells("doctype", at)) return this.#takeUntil("doctype", at, ">");
    if (inForeignContent && this.#has("[CDATA[", at))
      return this.#takeUntil("cdata", at + 7, "]]>");
    return this.#takeUntil("comment", at, ">");
  }

  #readComment(start: number): TokenType {
    if (this.#has(">", start)) return this.#take("comment", start, start, start + 1);
    if (this.#has("->", start)) return this.#take("comment", start, start, start + 2);
    for (let at = this.#find("--", start); at < this.#limit; at = this.#find("--", at + 1)) {
      if (this.#peek(at + 2) === GREATER) return this.#take("comment", start, at, at + 3);
      if (this.#has("!>", at + 2)) return this.#take("comment", start, at, at + 4);
    }
    // The page ends in the comment, perhaps in the middle of its closing mark.
    const tail = this.#table.decode(Math.max(start, this.#limit - 3), this.#limit);
    const unfinished = /(--!|--?)?$/.exec(tail)![0];
    return this.#take("comment", start, this.#limit - unfinished.length, this.#limit);
  }

  #findEndTag({ name }: Tag, from: number): number {
    let at = this.#find("</", from);
    while (at < this.#limit && !this.#namesTag(name, at + 2)) at = this.#find("</", at + 2);
    return at;
  }

  /** Between `<!--` and `-->` a script may hold a `<script>` of its own, with its own end tag. */
  #findScriptEnd(from: number): number {
    let escapedUntil = 0;
    let nested = false;
    for (let at = this.#findByte(LESS, from); at < this.#limit; at = this.#findByte(LESS, at + 1)) {
      const next = this.#peek(at + 1);
      if (at > escapedUntil) nested = false;
      if (next === SLASH && this.#namesTag("script", at + 2)) {
        if (!nested) return at;
        nested = false;
      } else if (at < escapedUntil) nested ||= this.#namesTag("script", at + 1);
      else if (next === BANG && this.#has("--", at + 2)) escapedUntil = this.#find("-->", at + 2);
    }
    return this.#limit;
  }

  #namesTag(name: string, at: number): boolean {
    return this.#spells(name, at) && (CLASSES[this.#peek(at + name.length)]! & ENDS_TAG_NAME) !== 0;
  }

  #takeUntil(type: TokenType, start: number, mark: string): TokenType {
    const end = this.#find(mark, start);
    return this.#take(type, start, end, end + mark.length);
  }

  #take(type: TokenType, start: number, end: number, next: number): TokenType {
    this.start = start;
    this.end = end;
    this.#at = next;
    return type;
  }

  #peek(at: number): number {
    return at < this.#limit ? this.#bytes[at]! : 0;
  }

  #has(text: string, at: number): boolean {
    let same = 0;
    while (same < text.length && this.#peek(at + same) === text.charCodeAt(same)) same++;
    return same === text.length;
  }

  #spells(word: string, at: number): boolean {
    return at + word.length <= this.#limit && spells(this.#bytes, at, word);
  }

  /** Where a text next occurs, or else the limit. */
  #find(text: string, from: number): number {
    const first = text.charCodeAt(0);
    let at = this.#findByte(first, from);
    while (at < this.#limit && !this.#has(text, at)) at = this.#findByte(first, at + 1);
    return at;
  }

  /** Most of a page passes through this loop, so it looks at four bytes at a time. */
  #findByte(byte: number, from: number): number {
    const words = this.#words;
    const limit = this.#limit;
    const repeated = Math.imul(byte, 0x01010101);
    let at = from;
    for (; at + 4 <= limit; at += 4) {
      // A byte that matches becomes zero, and taking one from it borrows into its top bit.
      const word = words.getInt32(at, true) ^ repeated;
      const matches = (word - 0x01010101) & ~word & 0x80808080;
      if (matches) return at + ((31 - Math.clz32(matches & -matches)) >> 3);
    }
    while (at < limit && this.#bytes[at] !== byte) at++;
    return Math.min(at, limit);
  }

  #skipUntil(classes: number, from: number): number {
    const bytes = this.#bytes;
    const limit = this.#limit;
    let at = from;
    while (at < limit && !(CLASSES[bytes[at]!]! & classes)) at++;
    return at;
  }

  #skipSpace(from: number): number {
    let at = from;
    while (CLASSES[this.#peek(at)]! & SPACE) at++;
    return at;
  }
}
