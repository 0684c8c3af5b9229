import type { Token } from "parse5";
import { asciiLowerCase } from "../ascii-case.js";
import { parse5 } from "../parse5.js";
import { type Attribute, Kind, type Tree } from "../tree.js";
import { decline, MAX_INDEXED_DEPTH } from "./decline.js";
import type { NodeTable } from "./node-table.js";

const BEYOND_ASCII = /[\u0080-\uffff]/;

/** A finished node table, numbered in document order. */
export class IndexedTree implements Tree {
  readonly xml = false;
  readonly kinds: Int32Array;
  readonly names: string[] = [""];
  readonly parents: Int32Array;
  readonly ends: Int32Array;

  readonly #table: NodeTable;
  /** Where the table keeps each node. */
  readonly #rows: Int32Array;
  #formTies: Map<number, number> | undefined;

  constructor(table: NodeTable) {
    const { size } = table;
    const columns = new Int32Array(size * 4);
    this.kinds = columns.subarray(0, size);
    this.parents = columns.subarray(size, size * 2);
    this.ends = columns.subarray(size * 2, size * 3);
    this.#rows = columns.subarray(size * 3);
    this.#table = table;
    this.#number();
    // Pieces of text were joined, so there may be fewer nodes than rows.
    this.kinds = this.kinds.subarray(0, this.names.length);
  }

  attribute(element: number, name: string): string | undefined {
    if (!BEYOND_ASCII.test(name)) return this.#table.attribute(this.#rows[element]!, name);
    return this.attributes(element).find((each) => asciiLowerCase(each.name) === name)?.value;
  }

  hasAttribute(element: number, name: string): boolean {
    if (BEYOND_ASCII.test(name)) return this.attribute(element, name) !== undefined;
    return this.#table.findAttribute(this.#rows[element]!, name) !== -1;
  }

  attributes(element: number): Attribute[] {
    const token = { attrs: this.#table.attributes(this.#rows[element]!) } as Token.TagToken;
    if (this.kinds[element] === Kind.svgElement) parse5().foreignContent.adjustTokenSVGAttrs(token);
    if (this.kinds[element] === Kind.mathElement)
      parse5().foreignContent.adjustTokenMathMLAttrs(token);
    return token.attrs;
  }

  data(node: number): string {
    return this.#table.data(this.#rows[node]!);
  }

  formTies(): ReadonlyMap<number, number> {
    return (this.#formTies ??= this.#table.formTies.lasting(this.#rows, this.parents));
  }

  #number(): void {
    const { kinds, names, parents, ends } = this;
    const table = this.#table;
    const rows = this.#rows;
    parents[0] = -1;
    let parent = 0;
    let depth = 0;
    let row = table.firstChild(0);
    while (parent !== -1) {
      if (!row) {
        ends[parent] = names.length;
        row = table.nextSibling(rows[parent]!);
        parent = parents[parent]!;
        depth--;
        continue;
      }
      const { kind, name } = table.tag(row);
      const node = names.push(name) - 1;
      kinds[node] = kind;
      parents[node] = parent;
      rows[node] = row;
      if (kind === Kind.text) {
        ends[node] = node + 1;
        while (table.tag(row).kind === Kind.text) row = table.nextSibling(row);
      } else {
        if (++depth > 2 * MAX_INDEXED_DEPTH) decline("the reference enforces the depth limit");
        parent = node;
        row = table.firstChild(row);
      }
    }
  }
}
