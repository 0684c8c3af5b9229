import { asciiLowerCase } from "../ascii-case.js";
import { Kind } from "../tree.js";
import { decline } from "./decline.js";
import type { NodeTable } from "./node-table.js";
import {
  AMPERSAND,
  ENDS_NAME,
  ENDS_REFERENCE,
  ENDS_TAG_NAME,
  ENDS_VALUE,
  isOf,
  LETTER,
  PageBytes,
  SPACE,
} from "./page-bytes.js";
import { knownTag, ROOT, Tag, Tags } from "./tags.js";

/** "nothing" is `</>`, which the standard drops. */
type TokenType = "text" | "start" | "end" | "comment" | "doctype" | "cdata" | "nothing" | "eof";

const BANG = 0x21;
const DOUBLE_QUOTE = 0x22;
const QUOTE = 0x27;
const SLASH = 0x2f;
const LESS = 0x3c;
const EQUALS = 0x3d;
const GREATER = 0x3e;
const QUESTION = 0x3f;

const NEWLINE_REFERENCE = /^&(#0*10(?!\d);?|#[xX]0*[aA](?![\da-fA-F]);?|NewLine;)/;
const SPACE_REFERENCE =
  /^&(#0*(9|10|12|13|32)(?!\d);?|#[xX]0*([9acdACD]|20)(?![\da-fA-F]);?|NewLine;|Tab;)/;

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
  readonly #page: PageBytes;
  readonly #limit: number;
  #at: number;
  #unknownTags: Map<string, Tag> | undefined;

  constructor(table: NodeTable, start: number, end: number) {
    this.#table = table;
    this.#bytes = table.bytes;
    this.#page = new PageBytes(table.bytes, end);
    this.#at = start;
    this.#limit = end;
  }

  next(inForeignContent: boolean): TokenType {
    const at = this.#at;
    if (at >= this.#limit) return "eof";
    if (!this.#opensMarkup(at)) {
      let end = this.#page.findByte(LESS, at + 1);
      while (end < this.#limit && !this.#opensMarkup(end)) end = this.#page.findByte(LESS, end + 1);
      return this.#take("text", at, end, end);
    }
    const second = this.#bytes[at + 1]!;
    if (isOf(LETTER, second)) return this.#readTag(at + 1) ? "start" : "eof";
    if (second === BANG) return this.#readDeclaration(at + 2, inForeignContent);
    if (second === QUESTION) return this.#takeUntil("comment", at + 1, ">");
    const third = this.#bytes[at + 2]!;
    if (isOf(LETTER, third)) return this.#readTag(at + 2) ? "end" : "eof";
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
    const page = this.#page;
    if (page.has("</>", this.#at)) decline("</> does not come between <pre> and its line break");
    const referenceEnd = this.#skipReference(NEWLINE_REFERENCE, this.#at);
    if (referenceEnd > this.#at) this.#at = referenceEnd;
    else if (page.has("\r\n", this.#at)) this.#at += 2;
    else if (page.has("\r", this.#at) || page.has("\n", this.#at)) this.#at++;
  }

  /** Where the white space at the start of the last text ends, be it written as `&#10;`. */
  endOfSpace(): number {
    for (let at = this.start; ;) {
      const end = this.#page.skipSpace(at);
      at = this.#skipReference(SPACE_REFERENCE, end);
      if (at === end) return end;
    }
  }

  #skipReference(pattern: RegExp, at: number): number {
    const page = this.#page;
    if (page.peek(at) !== AMPERSAND) return at;
    const end = Math.min(page.skipUntil(ENDS_REFERENCE, at + 1) + 1, this.#limit);
    return at + (pattern.exec(this.#table.decode(at, end))?.[0].length ?? 0);
  }

  #opensMarkup(at: number): boolean {
    if (this.#bytes[at] !== LESS || at + 1 >= this.#limit) return false;
    const next = this.#bytes[at + 1]!;
    if (next === SLASH) return at + 2 < this.#limit;
    return isOf(LETTER, next) || next === BANG || next === QUESTION;
  }

  /** Reads a tag from its name on. A tag that the page ends in does not count. */
  #readTag(nameStart: number): boolean {
    let at = this.#page.skipUntil(ENDS_TAG_NAME, nameStart + 1);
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
      else if (isOf(SPACE, byte)) at++;
      else at = this.#readAttribute(at);
    }
    return false;
  }

  #readAttribute(nameStart: number): number {
    const nameEnd = this.#page.skipUntil(ENDS_NAME, nameStart + 1);
    const equals = this.#page.skipSpace(nameEnd);
    if (this.#page.peek(equals) !== EQUALS) {
      this.#table.addAttribute(nameStart, nameEnd, 0, 0);
      return equals;
    }
    const start = this.#page.skipSpace(equals + 1);
    const first = this.#page.peek(start);
    if (first === DOUBLE_QUOTE || first === QUOTE) {
      const end = this.#page.findByte(first, start + 1);
      this.#table.addAttribute(nameStart, nameEnd, start + 1, end);
      return end + 1;
    }
    const end = this.#page.skipUntil(ENDS_VALUE, start);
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
    if (this.#page.has("--", at)) return this.#readComment(at + 2);
    if (this.#page.spells("doctype", at)) return this.#takeUntil("doctype", at, ">");
    if (inForeignContent && this.#page.has("[CDATA[", at))
      return this.#takeUntil("cdata", at + 7, "]]>");
    return this.#takeUntil("comment", at, ">");
  }

  #readComment(start: number): TokenType {
    if (this.#page.has(">", start)) return this.#take("comment", start, start, start + 1);
    if (this.#page.has("->", start)) return this.#take("comment", start, start, start + 2);
    for (
      let at = this.#page.find("--", start);
      at < this.#limit;
      at = this.#page.find("--", at + 1)
    ) {
      if (this.#page.peek(at + 2) === GREATER) return this.#take("comment", start, at, at + 3);
      if (this.#page.has("!>", at + 2)) return this.#take("comment", start, at, at + 4);
    }
    // The page ends in the comment, perhaps in the middle of its closing mark.
    const tail = this.#table.decode(Math.max(start, this.#limit - 3), this.#limit);
    const unfinished = /(--!|--?)?$/.exec(tail)![0];
    return this.#take("comment", start, this.#limit - unfinished.length, this.#limit);
  }

  #findEndTag({ name }: Tag, from: number): number {
    let at = this.#page.find("</", from);
    while (at < this.#limit && !this.#namesTag(name, at + 2)) at = this.#page.find("</", at + 2);
    return at;
  }

  /** Between `<!--` and `-->` a script may hold a `<script>` of its own, with its own end tag. */
  #findScriptEnd(from: number): number {
    let escapedUntil = 0;
    let nested = false;
    for (
      let at = this.#page.findByte(LESS, from);
      at < this.#limit;
      at = this.#page.findByte(LESS, at + 1)
    ) {
      const next = this.#page.peek(at + 1);
      if (at > escapedUntil) nested = false;
      if (next === SLASH && this.#namesTag("script", at + 2)) {
        if (!nested) return at;
        nested = false;
      } else if (at < escapedUntil) nested ||= this.#namesTag("script", at + 1);
      else if (next === BANG && this.#page.has("--", at + 2))
        escapedUntil = this.#page.find("-->", at + 2);
    }
    return this.#limit;
  }

  #namesTag(name: string, at: number): boolean {
    return this.#page.spells(name, at) && isOf(ENDS_TAG_NAME, this.#page.peek(at + name.length));
  }

  #takeUntil(type: TokenType, start: number, mark: string): TokenType {
    const end = this.#page.find(mark, start);
    return this.#take(type, start, end, end + mark.length);
  }

  #take(type: TokenType, start: number, end: number, next: number): TokenType {
    this.start = start;
    this.end = end;
    this.#at = next;
    return type;
  }
}
