import { BLOCKS } from "../../markup/layout.js";
import { Kind, type Tree } from "../../markup/tree.js";

/** Elements that never hold anything to read. */
const UNREADABLE = new Set(
  `head script style template iframe noembed noframes svg canvas video audio object select datalist
  textarea`.split(/\s+/),
);

// Lengths are in letters, without spaces.
/** A block with less than this outside its links is a label, not a sentence. */
const SENTENCE = 40;
/** A link with less than this is the entry of a menu, not the title of something. */
const LINKED_TITLE = 16;

// What a letter is worth, against one in a sentence.
const LABEL_WORTH = 0.5;
const TITLE_WORTH = 0.5;
const ENTRY_WORTH = 0.25;

const LINK_SHARE = 0.7;

/** A page from which parts are being dropped, with how much is left in each node. */
export class WeighedPage {
  readonly tree: Tree;
  /** All its text, and the parts of that which are in links and in sentences. */
  readonly text: Int32Array;
  readonly linked: Int32Array;
  readonly prose: Int32Array;
  /** Its text, weighted by how likely each kind is to be content. */
  readonly worth: Float64Array;
  /** How many `<h1>`s with text it holds. */
  readonly titles: Int32Array;
  /** The text that is directly inside it. */
  readonly own: Int32Array;

  readonly #lengths: Int32Array;
  readonly #dropped: Uint8Array;
  readonly #cuts: number[] = [];
  #cutsWeighed = -1;

  constructor(tree: Tree) {
    const { kinds, names, parents } = tree;
    const column = (): Int32Array => new Int32Array(names.length);
    this.tree = tree;
    [this.text, this.linked, this.prose] = [column(), column(), column()];
    [this.titles, this.own, this.#lengths] = [column(), column(), column()];
    this.worth = new Float64Array(names.length);
    this.#dropped = new Uint8Array(names.length);
    for (let node = 1; node < names.length; node++) {
      if (this.#dropped[node]) continue;
      if (kinds[node] === Kind.comment || UNREADABLE.has(names[node]!)) this.drop(node);
      else if (kinds[node] === Kind.text) {
        this.#lengths[node] = lettersIn(tree.data(node));
        this.own[parents[node]!]! += this.#lengths[node]!;
      }
    }
    this.weigh();
  }

  isDropped(node: number): boolean {
    return this.#dropped[node] === 1;
  }

  /** The figures stay as they are until the next `weigh()`. */
  drop(node: number): void {
    if (this.#dropped[node]) return;
    this.#dropped.fill(1, node, this.tree.ends[node]);
    this.#cuts.push(node);
  }

  /** Takes back an element that went with something around it. */
  restore(element: number): void {
    const end = this.tree.ends[element]!;
    this.#dropped.fill(0, element, end);
    for (const cut of this.#cuts.filter((node) => node > element && node < end)) this.drop(cut);
  }

  isMostlyLinks(node: number): boolean {
    return this.linked[node]! > this.text[node]! * LINK_SHARE;
  }

  /** The node that is worth most, unless none is worth anything. */
  heaviestOf(nodes: number[]): number | undefined {
    const { worth } = this;
    const most = nodes.reduce((best, node) => Math.max(best, worth[node]!), 0);
    return nodes.find((node) => most > 0 && worth[node] === most);
  }

  /** Backwards, so that each node is complete before it is added to its parent. */
  weigh(): void {
    const { tree, text, linked, prose, worth, titles } = this;
    if (this.#cutsWeighed === this.#cuts.length) return;
    this.#cutsWeighed = this.#cuts.length;
    for (const figures of [text, linked, prose, worth, titles]) figures.fill(0);
    /** Text outside links, that has yet to reach its block. */
    const loose = this.#lengths.slice();
    for (let node = tree.names.length - 1; node > 0; node--) {
      if (this.#dropped[node]) continue;
      const name = tree.names[node]!;
      if (name === "") {
        text[node] = loose[node]!;
        worth[node] = loose[node]! * LABEL_WORTH;
      } else if (name === "a" && tree.hasAttribute(node, "href")) {
        linked[node] = text[node]!;
        worth[node] = text[node]! * (text[node]! < LINKED_TITLE ? ENTRY_WORTH : TITLE_WORTH);
        prose[node] = loose[node] = 0;
      } else if (loose[node] && (BLOCKS.has(name) || name === "body")) {
        const sentences = loose[node]! < SENTENCE ? 0 : loose[node]!;
        prose[node]! += sentences;
        worth[node]! += sentences * (1 - LABEL_WORTH);
        loose[node] = 0;
      }
      if (name === "h1" && text[node]) titles[node] = 1;

      const parent = tree.parents[node]!;
      text[parent]! += text[node]!;
      linked[parent]! += linked[node]!;
      prose[parent]! += prose[node]!;
      worth[parent]! += worth[node]!;
      titles[parent]! += titles[node]!;
      loose[parent]! += loose[node]!;
    }
  }
}

function lettersIn(text: string): number {
  let count = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    // A character of Chinese, Japanese or Korean says about as much as three letters.
    if (code > 0x20 && code !== 0xa0) count += code >= 0x3040 && code < 0xd7b0 ? 3 : 1;
  }
  return count;
}
