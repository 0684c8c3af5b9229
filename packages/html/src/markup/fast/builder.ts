import { FormattingElements } from "./formatting-elements.js";
import type { NodeTable } from "./node-table.js";
import { OpenElements } from "./open-elements.js";
import { Scanner } from "./scanner.js";
import {
  BUTTON_SCOPE,
  CELL,
  CONTROL,
  RAW_TEXT,
  SCOPE,
  TABLE_SECTION,
  type Tag,
  Tags,
  TEXT,
} from "./tags.js";

/** The standard's insertion modes. */
export type Mode =
  | "initial"
  | "beforeHtml"
  | "beforeHead"
  | "head"
  | "afterHead"
  | "body"
  | "table"
  | "caption"
  | "columnGroup"
  | "tableBody"
  | "row"
  | "cell"
  | "select"
  | "selectInTable"
  | "template"
  | "afterBody"
  | "afterAfterBody";

/** What a rule gives back: `true` if it changed the mode, and the token must be handled again. */
export type Again = boolean | void;

/** The state that the tree rules share, and the steps that several of them take. */
export class Builder {
  readonly table: NodeTable;
  readonly scanner: Scanner;
  readonly open: OpenElements;
  readonly formatting: FormattingElements;
  readonly templateModes: Mode[] = [];
  /** Each `<noscript>` that came before the body, with the bytes that are still to be parsed. */
  readonly earlyNoscripts: { element: number; start: number; end: number }[] = [];
  mode: Mode = "initial";
  /** The elements that the standard keeps pointers to, or 0. */
  head = 0;
  form = 0;
  /** As written. The document's mode is worked out from it only if a rule asks. */
  doctype = "";
  quirks: boolean | undefined;
  beforeBody = true;

  constructor(table: NodeTable, start: number, end: number) {
    this.table = table;
    this.scanner = new Scanner(table, start, end);
    this.open = new OpenElements(table);
    this.formatting = new FormattingElements(table, this.open);
  }

  get inTemplate(): boolean {
    return this.templateModes.length > 0;
  }

  /** Adds a node for what the scanner has just read. */
  add(tag: Tag): number {
    const node = this.table.create(tag, this.scanner.start, this.scanner.end);
    this.open.place(node);
    if (this.form && tag.is(CONTROL) && !this.inTemplate) this.table.formTies.tie(node, this.form);
    return node;
  }

  addAndOpen(tag: Tag): number {
    const element = this.add(tag);
    this.open.push(element, tag);
    return element;
  }

  /** Opens an element whose tag the page left out. */
  imply(tag: Tag): number {
    const element = this.table.create(tag, 0, 0);
    this.open.place(element);
    this.open.push(element, tag);
    return element;
  }

  /** Adds an element that holds only text, reading on to its end tag. */
  addWithText(tag: Tag): void {
    const { scanner, table } = this;
    const element = this.add(tag);
    if (tag === Tags.textarea) scanner.skipNewline();
    scanner.readRawText();
    const { start, end } = scanner;
    if (start === end) return;
    if (tag === Tags.noscript) return void this.earlyNoscripts.push({ element, start, end });
    const type = tag === Tags.title || tag === Tags.textarea ? TEXT : RAW_TEXT;
    table.insert(table.create(type, start, end), element);
  }

  /** An attribute of the tag just read, before it is in the tree. */
  attribute(name: string): string | undefined {
    return this.table.attribute(this.looseElement(), name);
  }

  /** The tag just read, as an element that has no place in the tree. */
  looseElement(): number {
    return this.table.create(this.scanner.tag, this.scanner.start, this.scanner.end);
  }

  closeParagraph(): boolean {
    return this.open.close(this.open.find(Tags.p, SCOPE | BUTTON_SCOPE));
  }

  /** Switches the mode, for a rule that ends by having the token handled again. */
  againIn(mode: Mode): true {
    this.mode = mode;
    return true;
  }

  /** "Reset the insertion mode appropriately", after a table, a select or a template has closed. */
  resetMode(): void {
    let mode;
    for (let index = this.open.top; !mode; index--) mode = this.#modeInside(this.open.tags[index]!);
    this.mode = mode;
  }

  #modeInside(tag: Tag): Mode | undefined {
    if (tag.is(CELL)) return "cell";
    if (tag.is(TABLE_SECTION)) return "tableBody";
    switch (tag) {
      case Tags.body:
        return "body";
      case Tags.table:
        return "table";
      case Tags.tr:
        return "row";
      case Tags.caption:
        return "caption";
      case Tags.colgroup:
        return "columnGroup";
      case Tags.template:
        return this.templateModes.at(-1);
      case Tags.head:
        return "head";
      case Tags.html:
        return this.beforeBody ? "afterHead" : "body";
      case Tags.select: {
        const inTable = this.open.find(Tags.table, 0) > this.open.find(Tags.template, 0);
        return inTable ? "selectInTable" : "select";
      }
      default:
        return undefined;
    }
  }
}
