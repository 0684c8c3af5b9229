import { asciiLowerCase } from "./ascii-case.js";
import { checkDepth, MAX_DEPTH } from "./depth-limit.js";
import { type Attribute, Kind, seekByName, type Tree } from "./tree.js";

/** A tree of ready-made strings, written node by node in document order. */
export class WrittenTree implements Tree {
  readonly xml: boolean;
  readonly kinds: number[] = [Kind.root];
  readonly names = [""];
  readonly parents = [-1];
  readonly ends = [1];
  ties: ReadonlyMap<number, number> = new Map();

  readonly #contents: (string | readonly Attribute[])[] = [""];
  #current = 0;
  #depth = 0;

  constructor({ xml }: { xml: boolean }) {
    this.xml = xml;
  }

  open(kind: number, name = "", attributes: readonly Attribute[] = []): void {
    if (kind !== Kind.root) checkDepth(++this.#depth, MAX_DEPTH);
    this.#current = this.#add(kind, name, attributes);
  }

  close(): void {
    if (this.kinds[this.#current] !== Kind.root) this.#depth--;
    this.ends[this.#current] = this.kinds.length;
    this.#current = this.parents[this.#current]!;
  }

  addText(text: string): void {
    const last = this.kinds.length - 1;
    if (this.kinds[last] === Kind.text && this.parents[last] === this.#current) {
      this.#contents[last] = this.data(last) + text;
    } else if (text) this.#add(Kind.text, "", text);
  }

  addComment(text: string): void {
    this.#add(Kind.comment, "", text);
  }

  seek(name: string, from: number, end: number): number {
    return seekByName(this, name, from, end);
  }

  attribute(element: number, name: string): string | undefined {
    // In HTML, only the attributes of SVG and MathML keep their capitals.
    const mayHaveCapitals = !this.xml && this.kinds[element] !== Kind.element;
    for (const attribute of this.attributes(element)) {
      const own = mayHaveCapitals ? asciiLowerCase(attribute.name) : attribute.name;
      if (own === name) return attribute.value;
    }
    return undefined;
  }

  hasAttribute(element: number, name: string): boolean {
    return this.attribute(element, name) !== undefined;
  }

  attributeHolds(element: number, name: string, text: string): boolean {
    return this.attribute(element, name)?.includes(text) ?? false;
  }

  attributes(element: number): readonly Attribute[] {
    return this.#contents[element] as Attribute[];
  }

  data(node: number): string {
    return this.#contents[node] as string;
  }

  formTies(): ReadonlyMap<number, number> {
    return this.ties;
  }

  #add(kind: number, name: string, content: string | readonly Attribute[]): number {
    const size = this.kinds.push(kind);
    this.names.push(name);
    this.parents.push(this.#current);
    this.ends.push(size);
    this.ends[0] = size;
    this.#contents.push(content);
    return size - 1;
  }
}
