import { FormTies } from "../form-ties.js";
import { checkCount, MAX_INDEXED_NODES } from "../node-limit.js";
import type { Attribute } from "../tree.js";
import { ATTRIBUTE_ROW, AttributeTable } from "./attribute-table.js";
import { decline } from "./decline.js";
import { decode } from "./page-bytes.js";
import { ROOT, type Tag } from "./tags.js";

// A node is the offset of its row in one array of integers. As a link, 0 (the document) means none.
const PARENT = 0;
const FIRST_CHILD = 1;
const LAST_CHILD = 2;
const PREVIOUS = 3;
const NEXT = 4;
/** The bytes of a text or comment; for an element, its rows in the table of attributes. */
const START = 5;
const END = 6;
/** Its number in the finished tree, or 0. */
const NUMBER = 7;
const ROW = 8;

// Pages are read one at a time and no table outlives its page's reading, so all start with the same
// memory. It is enough for a page of a megabyte, and spares the collector most of a page's cost.
export const USUAL_NODES = 32_768;
const sharedTags = Array<Tag>(USUAL_NODES).fill(ROOT);
const sharedRows = new Int32Array(USUAL_NODES * ROW);
const sharedAttributes = new Int32Array(USUAL_NODES * ATTRIBUTE_ROW);

/** The nodes of a page while the tree rules still move them about. It holds no strings. */
export class NodeTable {
  readonly bytes: Buffer;
  readonly attributeTable: AttributeTable;
  readonly formTies = new FormTies<number>();
  size = 0;
  /** Where the next attribute will go. */
  attributesEnd = 0;

  #tags = sharedTags;
  #rows: Int32Array = sharedRows;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
    this.attributeTable = new AttributeTable(bytes, sharedAttributes);
    this.create(ROOT, 0, 0);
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

  start(node: number): number {
    return this.#rows[node + START]!;
  }

  end(node: number): number {
    return this.#rows[node + END]!;
  }

  number(node: number): number {
    return this.#rows[node + NUMBER]!;
  }

  setNumber(node: number, number: number): void {
    this.#rows[node + NUMBER] = number;
  }

  create(tag: Tag, start: number, end: number): number {
    const node = this.size * ROW;
    if (node === this.#rows.length) {
      this.#rows = doubled(this.#rows);
      this.#tags = [...this.#tags];
    }
    this.#tags[this.size++] = tag;
    this.#checkSize();
    const rows = this.#rows;
    rows[node + PARENT] = rows[node + FIRST_CHILD] = rows[node + LAST_CHILD] = 0;
    rows[node + PREVIOUS] = rows[node + NEXT] = rows[node + NUMBER] = 0;
    rows[node + START] = start;
    rows[node + END] = end;
    return node;
  }

  /** A new element with the same name and attributes. */
  clone(element: number): number {
    return this.create(this.tag(element), this.start(element), this.end(element));
  }

  weight(element: number): number {
    return this.attributeTable.weight(this.start(element), this.end(element));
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
    const { attributeTable, attributesEnd: row } = this;
    if (row === attributeTable.rows.length) {
      this.#checkSize();
      attributeTable.rows = doubled(attributeTable.rows);
    }
    const { rows } = attributeTable;
    rows[row] = nameStart;
    rows[row + 1] = nameEnd;
    rows[row + 2] = valueStart;
    rows[row + 3] = valueEnd;
    this.attributesEnd = row + ATTRIBUTE_ROW;
  }

  /** Gives an element the attributes of another as well. Its own come first, so they win. */
  mergeAttributes(element: number, donor: number): void {
    const start = this.attributesEnd;
    for (const node of [element, donor]) {
      const from = this.attributeTable.rows;
      for (let row = this.start(node); row < this.end(node); row += ATTRIBUTE_ROW)
        this.addAttribute(from[row]!, from[row + 1]!, from[row + 2]!, from[row + 3]!);
    }
    if (this.attributesEnd - start > 64 * ATTRIBUTE_ROW) decline("merging would copy too much");
    this.#rows[element + START] = start;
    this.#rows[element + END] = this.attributesEnd;
  }

  attribute(element: number, name: string): string | undefined {
    const row = this.attributeTable.find(this.start(element), this.end(element), name);
    return row === -1 ? undefined : this.attributeTable.value(row);
  }

  attributes(element: number): Attribute[] {
    return this.attributeTable.all(this.start(element), this.end(element));
  }

  decode(start: number, end: number): string {
    return decode(this.bytes, start, end);
  }

  #checkSize(): void {
    checkCount(this.size + this.attributesEnd / ATTRIBUTE_ROW, MAX_INDEXED_NODES);
  }
}

function doubled(array: Int32Array): Int32Array {
  const larger = new Int32Array(array.length * 2);
  larger.set(array);
  return larger;
}
