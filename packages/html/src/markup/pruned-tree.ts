import { BLOCKS, CELLS } from "./layout.js";
import { type Attribute, Kind, seekByName, type Tree } from "./tree.js";

/** To unwrap an element is to keep only what is inside it. */
export type Fate = "keep" | "unwrap" | "drop";

/** Stands where a block was, so that the words on either side of it stay apart. */
const GAP = -1;

/** One node of a tree, less some of what is inside it. Texts and attributes are read from there. */
export class PrunedTree implements Tree {
  readonly xml: boolean;
  readonly showsHidden: boolean | undefined;
  readonly kinds: number[] = [];
  readonly names: string[] = [];
  readonly parents: number[] = [];
  readonly ends: number[] = [];
  /** The number that the chosen node has here. */
  readonly top: number;

  readonly #whole: Tree;
  /** The number that each node has in the whole tree. */
  readonly #originals: number[] = [];

  constructor(
    whole: Tree,
    top: number,
    fateOf: (node: number) => Fate,
    { showsHidden = whole.showsHidden } = {},
  ) {
    this.xml = whole.xml;
    this.showsHidden = showsHidden;
    this.#whole = whole;
    let parent = top === 0 ? -1 : this.#add(0, -1);
    this.top = parent + 1;
    for (let node = top; node < whole.ends[top]!;) {
      const fate = node === top ? "keep" : fateOf(node);
      if (fate === "keep") parent = this.#add(node, parent);
      else if (BLOCKS.has(whole.names[node]!) || CELLS.has(whole.names[node]!))
        this.#add(GAP, parent);
      node = fate === "drop" ? whole.ends[node]! : node + 1;
      while (parent !== -1 && whole.ends[this.#originals[parent]!]! <= node) {
        this.ends[parent] = this.kinds.length;
        parent = this.parents[parent]!;
      }
    }
    this.ends[0] = this.kinds.length;
  }

  seek(name: string, from: number, end: number): number {
    return seekByName(this, name, from, end);
  }

  attribute(element: number, name: string): string | undefined {
    return this.#whole.attribute(this.#originals[element]!, name);
  }

  hasAttribute(element: number, name: string): boolean {
    return this.#whole.hasAttribute(this.#originals[element]!, name);
  }

  attributeHolds(element: number, name: "class" | "id", text: string): boolean {
    return this.#whole.attributeHolds(this.#originals[element]!, name, text);
  }

  attributes(element: number): readonly Attribute[] {
    return this.#whole.attributes(this.#originals[element]!);
  }

  data(node: number): string {
    const original = this.#originals[node]!;
    return original === GAP ? " " : this.#whole.data(original);
  }

  formTies(): ReadonlyMap<number, number> {
    const here = new Map(this.#originals.map((original, node) => [original, node]));
    const ties = [...this.#whole.formTies()].filter((tie) => tie.every((node) => here.has(node)));
    return new Map(ties.map(([control, form]) => [here.get(control)!, here.get(form)!]));
  }

  #add(original: number, parent: number): number {
    this.kinds.push(original === GAP ? Kind.text : this.#whole.kinds[original]!);
    this.names.push(original === GAP ? "" : this.#whole.names[original]!);
    this.parents.push(parent);
    this.ends.push(this.kinds.length);
    return this.#originals.push(original) - 1;
  }
}
