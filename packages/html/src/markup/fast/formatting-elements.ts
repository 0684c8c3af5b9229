import { decline } from "./decline.js";
import type { NodeTable } from "./node-table.js";
import type { OpenElements } from "./open-elements.js";
import { SCOPE, SPECIAL, type Tag } from "./tags.js";

/** A marker hides the entries before it, so that formatting does not leak into a table cell. */
const MARKER = 0;
/** Bounds each search of the list. A page with more goes to parse5. */
const MAX_ENTRIES = 256;
/** By weight. Well under the 250,000 elements at which `checkElementCount` may refuse the page. */
const MAX_COPIES = 100_000;

/**
 * The standard's "list of active formatting elements": how a `<b>` that is closed in the wrong
 * order, or never closed, also applies to what follows.
 */
export class FormattingElements {
  readonly #table: NodeTable;
  readonly #open: OpenElements;
  readonly #list: number[] = [MARKER];
  #signatures: Map<number, string> | undefined;
  #copies = 0;

  constructor(table: NodeTable, open: OpenElements) {
    this.#table = table;
    this.#open = open;
  }

  addMarker(): void {
    this.#list.push(MARKER);
  }

  clearToMarker(): void {
    const list = this.#list;
    while (list.length > 1 && list.pop() !== MARKER);
  }

  /** The latest element of a name since the last marker, or 0. */
  latest(tag: Tag): number {
    const list = this.#list;
    let at = list.length - 1;
    while (list[at] !== MARKER && this.#table.tag(list[at]!) !== tag) at--;
    return list[at]!;
  }

  add(element: number): void {
    const list = this.#list;
    if (list.length > MAX_ENTRIES) decline("too much unclosed formatting to search");
    if (list.length > 3 && this.latest(this.#table.tag(element))) this.#keepThreeLike(element);
    list.push(element);
  }

  remove(element: number): void {
    const list = this.#list;
    if (list[list.length - 1] === element) list.pop();
    else if (list.includes(element)) list.splice(list.indexOf(element), 1);
  }

  /** Opens a copy of each element that was closed only because its parent was. */
  reconstruct(): void {
    const list = this.#list;
    let at = list.length;
    while (list[at - 1] !== MARKER && !this.#open.indexOf(list[at - 1]!)) at--;
    for (; at < list.length; at++) {
      const copy = (list[at] = this.#clone(list[at]!));
      this.#open.place(copy);
      this.#open.push(copy, this.#table.tag(copy));
    }
  }

  /** The "adoption agency algorithm", for the end tag of a formatting element. */
  close(tag: Tag): void {
    const open = this.#open;
    if (open.currentTag === tag && this.#list.lastIndexOf(open.nodes[open.top]!) === -1) {
      return open.pop();
    }
    for (let round = 0; round < 8; round++) {
      const element = this.latest(tag);
      if (!element) return void open.close(open.find(tag, SPECIAL));
      const index = open.indexOf(element);
      if (!index) return this.remove(element);
      if (open.findAny(SCOPE) > index) return;
      let block = index + 1;
      while (block <= open.top && !open.tags[block]!.is(SPECIAL)) block++;
      if (block > open.top) {
        open.close(index);
        return this.remove(element);
      }
      this.#moveOut(block, index);
    }
  }

  /** Makes `<b><p>x` into `<b></b><p><b>x`, given the indices of the block and of the `<b>`. */
  #moveOut(blockIndex: number, index: number): void {
    const [table, open, list] = [this.#table, this.#open, this.#list];
    const element = open.nodes[index]!;
    const block = open.nodes[blockIndex]!;
    let bookmark = element;
    let moved = block;
    for (let at = blockIndex - 1; at > index; at--) {
      const between = open.nodes[at]!;
      if (blockIndex - at > 3) this.remove(between);
      if (!list.includes(between)) {
        open.remove(at);
        continue;
      }
      const copy = (open.nodes[at] = list[list.indexOf(between)] = this.#clone(between));
      if (moved === block) bookmark = copy;
      table.detach(moved);
      table.insert(moved, copy);
      moved = copy;
    }
    table.detach(moved);
    open.placeIn(index - 1, moved);

    const inner = this.#wrapChildren(block, element);
    list.splice(list.indexOf(bookmark) + 1, 0, inner);
    this.remove(element);
    open.remove(index);
    open.insertAt(open.indexOf(block) + 1, inner, table.tag(inner));
  }

  #wrapChildren(block: number, model: number): number {
    const table = this.#table;
    const wrapper = this.#clone(model);
    for (let child = table.firstChild(block); child; child = table.firstChild(block)) {
      table.detach(child);
      table.insert(child, wrapper);
    }
    table.insert(wrapper, block);
    return wrapper;
  }

  /** The "Noah's Ark clause": of elements with one name and the same attributes, three are kept. */
  #keepThreeLike(element: number): void {
    const tag = this.#table.tag(element);
    const namesakes = this.#list
      .slice(this.#list.lastIndexOf(MARKER) + 1)
      .filter((entry) => this.#table.tag(entry) === tag);
    if (namesakes.length < 3) return;
    const signature = this.#signature(element);
    const twins = namesakes.filter((entry) => this.#signature(entry) === signature);
    if (twins.length >= 3) this.remove(twins[0]!);
  }

  #signature(element: number): string {
    let signature = (this.#signatures ??= new Map()).get(element);
    if (signature === undefined) {
      const pairs = this.#table.attributes(element).map(({ name, value }) => `\0${name}\0${value}`);
      this.#signatures.set(element, (signature = pairs.sort().join("")));
    }
    return signature;
  }

  #clone(element: number): number {
    this.#copies += this.#table.weight(element);
    if (this.#copies > MAX_COPIES) decline("the reference enforces the limit on copies");
    const copy = this.#table.clone(element);
    const signature = this.#signatures?.get(element);
    if (signature !== undefined) this.#signatures!.set(copy, signature);
    return copy;
  }
}
