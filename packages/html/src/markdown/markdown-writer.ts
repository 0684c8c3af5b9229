// HTML as GitHub-flavoured Markdown, with no raw HTML in it.
//
//   elements ─▶ Phrase (inline content) ─▶ Blocks (quotes and lists) ─▶ text

import { MarkupTooLargeError } from "../markup/depth-limit.js";
import type { Resolve } from "../markup/document.js";
import { BLOCKS, CELLS, HEADINGS } from "../markup/layout.js";
import { checkCount, MAX_OBJECT_NODES } from "../markup/node-limit.js";
import { childrenOf, Kind, type Tree } from "../markup/tree.js";
import { type Next, walk } from "../markup/walk.js";
import { imageAddress, linkAddress } from "./addresses.js";
import { Blocks, type List } from "./blocks.js";
import { codeBlock } from "./code.js";
import { escapeHeadingEnd } from "./escape.js";
import { Phrase } from "./phrase.js";
import { raisedDigits } from "./raised-digits.js";
import { dataTable, writeTable } from "./table.js";

/** A long address is repeated for each paragraph that it links, so a small page can ask for more. */
const MAX_LENGTH = 100_000_000;
const MAX_ITEM_NUMBER = 999_999_999;

/** Writes parts of pages, one after another. */
export class MarkdownWriter {
  readonly #blocks = new Blocks();
  readonly #phrase = new Phrase();
  #tree!: Tree;
  #resolve!: Resolve;
  /** Items that come without their list share one. */
  #list: List = {};
  /** A heading or a cell is one line, whatever is in it. */
  #isOneLine = false;
  #length = 0;

  addNode(tree: Tree, root: number, resolve: Resolve): void {
    checkCount(tree.ends[root]! - root, MAX_OBJECT_NODES);
    this.#tree = tree;
    this.#resolve = resolve;
    const name = standInFor(tree, root);
    walk(tree, root, (node) => this.#visit(node, node === root ? name : tree.names[node]!));
    this.#endParagraph();
  }

  addText(text: string): void {
    this.#phrase.addText(text);
    this.#endParagraph();
  }

  toString(): string {
    return this.#blocks.toString();
  }

  #visit(node: number, name: string): Next {
    const kind = this.#tree.kinds[node];
    if (kind === Kind.text) return this.#phrase.addText(this.#tree.data(node));
    // A drawing's title is a tooltip.
    if (kind === Kind.svgElement && (name === "title" || name === "desc")) return "skip";
    if (kind !== Kind.element) return undefined;
    if (!BLOCKS.has(name) && !CELLS.has(name)) return this.#inline(node, name);
    if (this.#isOneLine) return this.#flattened(name);
    if (name === "br" && !this.#phrase.endsInBreak) return this.#phrase.addBreak();

    this.#endParagraph();
    const next = this.#block(node, name);
    if (next === "skip") return next;
    return () => {
      this.#endParagraph();
      next?.();
    };
  }

  #inline(element: number, name: string): Next {
    const [tree, phrase] = [this.#tree, this.#phrase];
    switch (name) {
      case "b":
      case "strong":
        return phrase.begin({ kind: "**" });
      case "i":
      case "em":
        return phrase.begin({ kind: "*" });
      case "s":
      case "del":
      case "strike":
        return phrase.begin({ kind: "~~" });
      case "code":
      case "kbd":
      case "samp":
      case "tt":
        return phrase.begin({ kind: "code" });
      case "a": {
        const address = linkAddress(tree, element, this.#resolve);
        this.#counted(address ?? tree.attribute(element, "href") ?? ""); // It has been read, at least.
        return address ? phrase.begin({ kind: "link", address }) : undefined;
      }
      case "img": {
        const address = this.#counted(imageAddress(tree, element, this.#resolve) ?? "");
        if (!address) return undefined;
        // A page that loads an image late repeats it in a <noscript>.
        const isFallback = tree.names[tree.parents[element]!] === "noscript";
        return phrase.addImage(tree.attribute(element, "alt") ?? "", address, { isFallback });
      }
      case "sup":
      case "sub":
        return this.#raised(element, name);
      case "input":
        if (tree.attribute(element, "type")?.toLowerCase() !== "checkbox") return undefined;
        return this.#blocks.addCheckbox(tree.hasAttribute(element, "checked"));
    }
  }

  /** As plain text, ten to the third would read 103. */
  #raised(element: number, place: "sup" | "sub"): Next {
    const [tree, text] = [this.#tree, element + 1];
    const isLoneText = tree.ends[element] === text + 1 && tree.kinds[text] === Kind.text;
    const digits = isLoneText && this.#phrase.endsInDigit && raisedDigits(tree.data(text), place);
    if (!digits) return undefined;
    this.#phrase.addText(digits);
    return "skip";
  }

  #block(element: number, name: string): Next {
    if (HEADINGS.has(name)) return this.#heading(element, Number(name[1]));
    switch (name) {
      case "blockquote":
        return this.#blocks.open({});
      case "ul":
      case "ol":
      case "menu":
      case "dir":
        return this.#beginList(element, name === "ol");
      case "li":
        return this.#beginItem(element);
      case "table":
        return this.#table(element);
      case "hr":
        return this.#blocks.addRule();
      case "pre":
        this.#blocks.add(codeBlock(this.#tree, element));
        return "skip";
    }
  }

  #flattened(name: string): Next {
    this.#phrase.addSpace();
    const endCode = name === "pre" ? this.#phrase.begin({ kind: "code" }) : undefined;
    return () => {
      endCode?.();
      this.#phrase.addSpace();
    };
  }

  #heading(element: number, level: number): Next {
    const line = this.#lineOf(element);
    if (line) this.#blocks.add(`${"#".repeat(level)} ${escapeHeadingEnd(line)}`);
    return "skip";
  }

  #beginList(element: number, isNumbered: boolean): Next {
    const outer = this.#list;
    // Editors often put an inner list after its item, not in it.
    const isBetweenItems = /^[ou]l$/.test(this.#tree.names[this.#tree.parents[element]!]!);
    const closeItem = isBetweenItems ? this.#blocks.reopen(outer.lastItem) : undefined;
    this.#list = isNumbered ? this.#numberedList(element) : {};
    return () => {
      closeItem?.();
      this.#list = outer;
    };
  }

  #numberedList(element: number): List {
    const tree = this.#tree;
    const isReversed = tree.hasAttribute(element, "reversed");
    const first = isReversed
      ? childrenOf(tree, element).filter((child) => tree.names[child] === "li").length
      : 1;
    return { next: this.#numberIn(element, "start") ?? first, isReversed };
  }

  #beginItem(element: number): Next {
    const list = this.#list;
    let number = list.next;
    if (number !== undefined) {
      number = Math.min(this.#numberIn(element, "value") ?? number, MAX_ITEM_NUMBER);
      list.next = list.isReversed ? Math.max(0, number - 1) : number + 1;
    }
    return this.#blocks.open((list.lastItem = { list, number }));
  }

  #table(element: number): Next {
    const table = dataTable(this.#tree, element);
    if (!table) return undefined;
    for (const caption of table.captions) this.#blocks.add(this.#lineOf(caption));
    this.#blocks.add(writeTable(this.#tree, table, (cell) => this.#lineOf(cell, { inCell: true })));
    return "skip";
  }

  #lineOf(element: number, options?: { inCell: boolean }): string {
    this.#isOneLine = true;
    walk(this.#tree, element, (node) => this.#visit(node, this.#tree.names[node]!));
    this.#isOneLine = false;
    return this.#counted(this.#phrase.take(options));
  }

  #endParagraph(): void {
    this.#blocks.addParagraph(this.#counted(this.#phrase.take()));
  }

  #numberIn(element: number, attribute: string): number | undefined {
    const number = Number.parseInt(this.#tree.attribute(element, attribute) ?? "");
    return number >= 0 ? number : undefined;
  }

  #counted(text: string): string {
    if ((this.#length += text.length) <= MAX_LENGTH) return text;
    throw new MarkupTooLargeError(
      `The page's Markdown and its addresses would be over ${MAX_LENGTH} characters. Use text().`,
    );
  }
}

/** Rows, or the code of a `<pre>`, that are selected by themselves are written as their whole is. */
function standInFor({ names, parents }: Tree, root: number): string {
  const name = names[root]!;
  if (["thead", "tbody", "tfoot", "tr"].includes(name)) return "table";
  return name === "code" && names[parents[root]!] === "pre" ? "pre" : name;
}
