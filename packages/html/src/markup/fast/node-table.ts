import { decodeHTML, decodeHTMLAttribute } from "entities/decode";
import { asciiLowerCase } from "../ascii-case.js";
import { elementWeight } from "../depth-limit.js";
import { FormTies } from "../form-ties.js";
import { checkCount, MAX_INDEXED_NODES } from "../node-limit.js";
import { type Attribute, Kind } from "../tree.js";
import { decline } from "./decline.js";
import { spells } from "./page-bytes.js";
import { ROOT, type Tag, TEXT } from "./tags.js";

// A node is the offset of its row in one array of integers. As a link, 0 (the document) means none.
const PARENT = 0;
const FIRST_CHILD = 1;
const LAST_CHILD = 2;
const PREVIOUS = 3;
const NEXT = 4;
/** The bytes of a text or comment; for an element, its rows in the array of attributes. */
const START = 5;
const END = 6;
const ROW = 8;

/** An attribute's row is where its name starts and ends, then where its value does. */
const ATTRIBUTE_ROW = 4;

/** The nodes of a page while the tree rules still move them about. It holds no strings. */
export class NodeTable {
  readonly bytes: Buffer;
  readonly formTies = new FormTies<number>();
  /** Where the next attribute will go. */
  attributesEnd = 0;

  readonly #tags: Tag[] = [ROOT];
  #rows: Int32Array;
  #attributes: Int32Array;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
    // Room for a typical page: a node for every 40 bytes, and an attribute for every 64.
    this.#rows = new Int32Array(ROW * (16 + Math.floor(bytes.length / 40)));
    this.#attributes = new Int32Array(ATTRIBUTE_ROW * (1 + Math.floor(bytes.length / 64)));
  }

  get size(): number {
    return this.#tags.length;
  }

  tag(node: number): Tag {
    return this.#tags[node / ROW]!;
  }

  parent(node: number): number {
    return this.#rows[node + PARENT]!;
  }

  firstChild(node: number): number {
    return this.#rows[node + FIRST_CHILD]!;
  }

  nextSibling(node: number): number {
    return this.#rows[node + NEXT]!;
  }

  create(tag: Tag, start: number, end: number): number {
    const node = (this.#tags.push(tag) - 1) * ROW;
    this.#checkSize();
    if (node === this.#rows.length) this.#rows = doubled(this.#rows);
    this.#rows[node + START] = start;
    this.#rows[node + END] = end;
    return node;
  }

  /** A new element with the same name and attributes. */
  clone(element: number): number {
    return this.create(this.tag(element), this.#rows[element + START]!, this.#rows[element + END]!);
  }

  /** Its `elementWeight`, by bytes, which are never fewer than the characters they stand for. */
  weight(element: number): number {
    const attributes = this.#attributes;
    const start = this.#rows[element + START]!;
    const end = this.#rows[element + END]!;
    let bytes = 0;
    for (let row = start; row < end; row += ATTRIBUTE_ROW) {
      bytes += attributes[row + 1]! - attributes[row]!;
      bytes += attributes[row + 3]! - attributes[row + 2]!;
    }
    return elementWeight((end - start) / ATTRIBUTE_ROW, bytes);
  }

  /** Puts a node that has no parent before a child, or last if that is 0. */
  insert(node: number, parent: number, before = 0): void {
    const rows = this.#rows;
    const backLink = before ? before + PREVIOUS : parent + LAST_CHILD;
    const previous = rows[backLink]!;
    rows[node + PARENT] = parent;
    rows[node + PREVIOUS] = previous;
    rows[node + NEXT] = before;
    rows[previous ? previous + NEXT : parent + FIRST_CHILD] = node;
    rows[backLink] = node;
  }

  detach(node: number): void {
    const rows = this.#rows;
    const parent = this.parent(node);
    if (!parent) return;
    this.formTies.noteMove(node);
    const previous = rows[node + PREVIOUS]!;
    const next = rows[node + NEXT]!;
    rows[previous ? previous + NEXT : parent + FIRST_CHILD] = next;
    rows[next ? next + PREVIOUS : parent + LAST_CHILD] = previous;
    rows[node + PARENT] = 0;
  }

  addAttribute(nameStart: number, nameEnd: number, valueStart: number, valueEnd: number): void {
    const row = this.attributesEnd;
    if (row === this.#attributes.length) {
      this.#checkSize();
      this.#attributes = doubled(this.#attributes);
    }
    const attributes = this.#attributes;
    attributes[row] = nameStart;
    attributes[row + 1] = nameEnd;
    attributes[row + 2] = valueStart;
    attributes[row + 3] = valueEnd;
    this.attributesEnd = row + ATTRIBUTE_ROW;
  }

  /** Gives an element the attributes of another as well. Its own come first, so they win. */
  mergeAttributes(element: number, donor: number): void {
    const start = this.attributesEnd;
    for (const node of [element, donor]) {
      const from = this.#attributes;
      for (
        let row = this.#rows[node + START]!;
        row < this.#rows[node + END]!;
        row += ATTRIBUTE_ROW
      ) {
        this.addAttribute(from[row]!, from[row + 1]!, from[row + 2]!, from[row + 3]!);
      }
    }
    if (this.attributesEnd - start > 64 * ATTRIBUTE_ROW) decline("merging would copy too much");
    this.#rows[element + START] = start;
    this.#rows[element + END] = this.attributesEnd;
  }

  attribute(element: number, name: string): string | undefined {
    const row = this.findAttribute(element, name);
    return row === -1 ? undefined : this.#value(row);
  }

  /** The row of the first attribute with a name, which is given in lower-case ASCII, or -1. */
  findAttribute(element: number, name: string): number {
    const attributes = this.#attributes;
    const end = this.#rows[element + END]!;
    for (let row = this.#rows[element + START]!; row < end; row += ATTRIBUTE_ROW) {
      const start = attributes[row]!;
      if (attributes[row + 1]! - start === name.length && spells(this.bytes, start, name)) {
        return row;
      }
    }
    return -1;
  }

  attributes(element: number): Attribute[] {
    const values = new Map<string, string>();
    const end = this.#rows[element + END]!;
    for (let row = this.#rows[element + START]!; row < end; row += ATTRIBUTE_ROW) {
      const name = asciiLowerCase(this.decode(this.#attributes[row]!, this.#attributes[row + 1]!));
      if (!values.has(name)) values.set(name, this.#value(row));
    }
    return Array.from(values, ([name, value]) => ({ name, value }));
  }

  /** What a comment says, or a run of text, which ignored tags may have broken into pieces. */
  data(node: number): string {
    let data = "";
    let piece = node;
    do {
      const text = this.decode(this.#rows[piece + START]!, this.#rows[piece + END]!);
      data += this.tag(piece) === TEXT && text.includes("&") ? decodeHTML(text) : text;
      piece = this.nextSibling(piece);
    } while (this.tag(node).kind === Kind.text && this.tag(piece).kind === Kind.text);
    return data;
  }

  decode(start: number, end: number): string {
    const text = this.bytes.toString(undefined, start, end);
    return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
  }

  #checkSize(): void {
    checkCount(this.size + this.attributesEnd / ATTRIBUTE_ROW, MAX_INDEXED_NODES);
  }

  #value(row: number): string {
    const value = this.decode(this.#attributes[row + 2]!, this.#attributes[row + 3]!);
    return value.includes("&") ? decodeHTMLAttribute(value) : value;
  }
}

function doubled(array: Int32Array): Int32Array {
  const larger = new Int32Array(array.length * 2);
  larger.set(array);
  return larger;
}
