import type { Token } from "parse5";
import { asciiLowerCase } from "../ascii-case.js";
import { interned } from "../interned.js";
import { parse5 } from "../parse5.js";
import { type Attribute, findsName, Kind, type Tree } from "../tree.js";
import { AttributeTable } from "./attribute-table.js";
import { type PageIndex, RAW_TEXT_TAG, ROOT_TAG, textOf } from "./page-index.js";

/** A page's bytes, read through their index. */
export class IndexedTree implements Tree {
  readonly xml = false;
  readonly kinds: Int32Array;
  readonly names: string[];
  readonly parents: Int32Array;
  readonly ends: Int32Array;

  readonly #bytes: Buffer;
  readonly #index: PageIndex;
  readonly #spans: Int32Array;
  readonly #attributes: AttributeTable;
  /** For each name that has been sought, 1 at the tags where `seek` stops. */
  readonly #stops = new Map<string, Uint8Array>();

  constructor(bytes: Buffer, index: PageIndex) {
    this.kinds = index.kinds;
    this.names = namesOf(index);
    this.parents = index.parents;
    this.ends = index.ends;
    this.#bytes = bytes;
    this.#index = index;
    this.#spans = index.spans;
    this.#attributes = new AttributeTable(bytes, index.attributes);
  }

  seek(name: string, from: number, end: number): number {
    const { tags } = this.#index;
    const stops = this.#stopsFor(name);
    let node = from;
    while (node < end && stops[tags[node]!] === 0) node++;
    return node;
  }

  attribute(element: number, name: string): string | undefined {
    const row = this.#find(element, name);
    if (row !== -1) return this.#attributes.value(row);
    if (isAscii(name)) return undefined;
    return this.attributes(element).find((each) => asciiLowerCase(each.name) === name)?.value;
  }

  hasAttribute(element: number, name: string): boolean {
    if (this.#find(element, name) !== -1) return true;
    return !isAscii(name) && this.attribute(element, name) !== undefined;
  }

  attributeHolds(element: number, name: "class" | "id", text: string): boolean {
    const row = this.#find(element, name);
    return row !== -1 && this.#attributes.holds(row, text);
  }

  attributes(element: number): Attribute[] {
    const attrs = this.#attributes.all(this.#spans[2 * element]!, this.#spans[2 * element + 1]!);
    const token = { attrs } as Token.TagToken;
    if (this.kinds[element] === Kind.svgElement) parse5().foreignContent.adjustTokenSVGAttrs(token);
    if (this.kinds[element] === Kind.mathElement)
      parse5().foreignContent.adjustTokenMathMLAttrs(token);
    return token.attrs;
  }

  data(node: number): string {
    const { joinedTexts, tags } = this.#index;
    const isRaw = tags[node] === RAW_TEXT_TAG || this.kinds[node] === Kind.comment;
    return (
      joinedTexts.get(node) ??
      textOf(this.#bytes, this.#spans[2 * node]!, this.#spans[2 * node + 1]!, isRaw)
    );
  }

  formTies(): ReadonlyMap<number, number> {
    return this.#index.formTies;
  }

  #stopsFor(name: string): Uint8Array {
    let stops = this.#stops.get(name);
    if (stops) return stops;
    const { tagNames } = this.#index;
    stops = new Uint8Array(tagNames.length);
    stops[ROOT_TAG] = 1;
    for (let tag = 0; tag < tagNames.length; tag++) {
      if (findsName(name, tagNames[tag]!)) stops[tag] = 1;
    }
    this.#stops.set(name, stops);
    return stops;
  }

  #find(element: number, name: string): number {
    return this.#attributes.find(this.#spans[2 * element]!, this.#spans[2 * element + 1]!, name);
  }
}

function namesOf({ kinds, tags, tagNames }: PageIndex): string[] {
  const distinct = tagNames.map(interned);
  const names = Array<string>(kinds.length);
  for (let node = 0; node < names.length; node++) names[node] = distinct[tags[node]!]!;
  return names;
}

function isAscii(name: string): boolean {
  for (let at = 0; at < name.length; at++) if (name.charCodeAt(at) > 0x7f) return false;
  return true;
}
