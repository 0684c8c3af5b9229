import { decline, MAX_INDEXED_DEPTH } from "./decline.js";
import type { NodeTable } from "./node-table.js";
import { FOSTERS, IMPLIED_END, ROOT, SCOPE, type Tag, Tags } from "./tags.js";

/** The standard's "stack of open elements", and the place where it says a new node goes. */
export class OpenElements {
  /** From the document, at 0, inwards. A template is here as its content. */
  readonly nodes = [0];
  readonly tags = [ROOT];
  /** The index of the current node. The arrays hold stale entries above it. */
  top = 0;
  /** Set while the body's rules handle a token that was met in a table. */
  fostering = false;

  readonly #table: NodeTable;

  constructor(table: NodeTable) {
    this.#table = table;
  }

  get currentTag(): Tag {
    return this.tags[this.top]!;
  }

  push(node: number, tag: Tag): void {
    if (++this.top > MAX_INDEXED_DEPTH) decline("too deep to search");
    this.nodes[this.top] = node;
    this.tags[this.top] = tag;
  }

  pop(): void {
    this.top--;
  }

  /** Closes the element at an index and all inside it. Given 0, for "not found", it does nothing. */
  close(index: number): boolean {
    if (index) this.top = index - 1;
    return index !== 0;
  }

  closeImplied(except?: Tag): void {
    while (this.currentTag.is(IMPLIED_END) && this.currentTag !== except) this.top--;
  }

  /** Takes one element out, leaving those inside it open. */
  remove(index: number): void {
    if (!index) return;
    this.nodes.splice(index, 1);
    this.tags.splice(index, 1);
    this.top--;
  }

  insertAt(index: number, node: number, tag: Tag): void {
    this.nodes.splice(index, 0, node);
    this.tags.splice(index, 0, tag);
    this.top++;
  }

  /** The index of a node, or 0. */
  indexOf(node: number): number {
    let index = this.top;
    while (index > 0 && this.nodes[index] !== node) index--;
    return index;
  }

  /** The index of the innermost such element, or 0 if one of the boundary sets comes first. */
  find(tag: Tag, boundaries = SCOPE): number {
    for (let index = this.top; index > 0; index--) {
      const open = this.tags[index]!;
      if (open === tag) return index;
      if (open.is(boundaries)) break;
    }
    return 0;
  }

  /** The same, for any member of some sets. */
  findAny(sets: number, boundaries = SCOPE): number {
    for (let index = this.top; index > 0; index--) {
      const open = this.tags[index]!;
      if (open.is(sets)) return index;
      if (open.is(boundaries)) break;
    }
    return 0;
  }

  /** Adds a new node to the tree. */
  place(node: number): void {
    if (this.fostering) this.placeIn(this.top, node);
    else this.#table.insert(node, this.nodes[this.top]!);
  }

  /** Adds a node to an open element, or before the table if that element cannot hold it. */
  placeIn(index: number, node: number): void {
    if (!this.tags[index]!.is(FOSTERS)) return this.#table.insert(node, this.nodes[index]!);
    const at = Math.max(this.find(Tags.table, 0), this.find(Tags.template, 0));
    const host = this.nodes[at]!;
    if (this.tags[at] === Tags.template) this.#table.insert(node, host);
    else this.#table.insert(node, this.#table.parent(host), host);
  }
}
