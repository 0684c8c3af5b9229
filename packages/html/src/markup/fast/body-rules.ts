// The "in body" insertion mode (§13.2.6.4.7), where nearly all of a page is handled.

import { parse5 } from "../parse5.js";
import { Kind } from "../tree.js";
import type { Builder, Mode } from "./builder.js";
import { decline } from "./decline.js";
import { addMetadata, mergeAttributes } from "./head-rules.js";
import {
  DEFINITION,
  HEADING,
  LIST_SCOPE,
  LOOSE_BLOCK,
  SCOPE,
  SPECIAL,
  type Tag,
  Tags,
  TEXT,
} from "./tags.js";

const TABLE_MODES = new Set<Mode>(["table", "caption", "tableBody", "row", "cell"]);

export function textInBody(builder: Builder): void {
  builder.formatting.reconstruct();
  builder.add(TEXT);
}

export function startTagInBody(builder: Builder, tag: Tag): void {
  switch (tag.rule) {
    case "block":
    case "paragraph":
      return openBlock(builder, tag);
    case "formatting":
      return openFormatting(builder, tag);
    case "ordinary":
      return void openInline(builder, tag);
    case "item":
      closeItem(builder, tag);
      return openBlock(builder, tag);
    case "void":
      builder.formatting.reconstruct();
      return void builder.add(tag === Tags.image ? Tags.img : tag);
    case "metadata":
      return addMetadata(builder, tag);
    case "heading":
      builder.closeParagraph();
      if (builder.open.currentTag.is(HEADING)) builder.open.pop();
      return void builder.addAndOpen(tag);
    default:
      return rareStartTagInBody(builder, tag);
  }
}

function rareStartTagInBody(builder: Builder, tag: Tag): void {
  const { formatting, open } = builder;
  switch (tag.rule) {
    case "option":
      if (open.currentTag === Tags.option) open.pop();
      return void openInline(builder, tag);
    case "button":
      open.close(open.find(tag));
      return void openInline(builder, tag);
    case "foreign":
      formatting.reconstruct();
      return addForeign(builder, tag, tag === Tags.svg ? Kind.svgElement : Kind.mathElement);
    case "noscript":
      return builder.beforeBody ? builder.addWithText(tag) : void openInline(builder, tag);
    case "parameter":
      return void builder.add(tag);
    case "hr":
      builder.closeParagraph();
      return void builder.add(tag);
    case "rawText":
      if (tag === Tags.xmp) {
        builder.closeParagraph();
        formatting.reconstruct();
      }
      return builder.addWithText(tag);
    case "preformatted":
      openBlock(builder, tag);
      return builder.scanner.skipNewline();
    case "object":
      openInline(builder, tag);
      return formatting.addMarker();
    case "annotation":
      if (open.find(Tags.ruby)) {
        open.closeImplied(tag === Tags.rt || tag === Tags.rp ? Tags.rtc : undefined);
      }
      return void builder.addAndOpen(tag);
    case "form":
      return openForm(builder);
    case "table":
      return openTable(builder);
    case "select":
      openInline(builder, tag);
      builder.mode = TABLE_MODES.has(builder.mode) ? "selectInTable" : "select";
      return;
    case "outer":
      return mergeAttributes(builder, tag);
    case "unmodelled":
      return decline("<frameset> and <plaintext> are too rare to model");
  }
}

function openBlock(builder: Builder, tag: Tag): void {
  builder.closeParagraph();
  builder.addAndOpen(tag);
}

function openInline(builder: Builder, tag: Tag): number {
  builder.formatting.reconstruct();
  return builder.addAndOpen(tag);
}

function openFormatting(builder: Builder, tag: Tag): void {
  const { formatting, open } = builder;
  const unclosedLink = tag === Tags.a && formatting.latest(tag);
  if (unclosedLink) {
    formatting.close(tag);
    open.remove(open.indexOf(unclosedLink));
    formatting.remove(unclosedLink);
  } else if (tag === Tags.nobr) {
    formatting.reconstruct();
    if (open.find(tag)) formatting.close(tag);
  }
  formatting.add(openInline(builder, tag));
}

function closeItem({ open }: Builder, tag: Tag): void {
  for (let index = open.top; index > 0; index--) {
    const outer = open.tags[index]!;
    if (tag === Tags.li ? outer === tag : outer.is(DEFINITION)) return void open.close(index);
    if (outer.is(SPECIAL) && !outer.is(LOOSE_BLOCK)) return;
  }
}

function openForm(builder: Builder): void {
  if (builder.form && !builder.inTemplate) return;
  builder.closeParagraph();
  const form = builder.addAndOpen(Tags.form);
  if (!builder.inTemplate) builder.form = form;
}

function openTable(builder: Builder): void {
  // In quirks mode a table may sit in a paragraph. parse5 knows which doctypes bring that mode on.
  if (builder.open.find(Tags.p)) {
    const { html, parse } = parse5();
    builder.quirks ??= parse(builder.doctype).mode === html.DOCUMENT_MODE.QUIRKS;
    if (!builder.quirks) builder.closeParagraph();
  }
  builder.addAndOpen(Tags.table);
  builder.mode = "table";
}

export function addForeign(builder: Builder, tag: Tag, kind: number): void {
  if (builder.scanner.selfClosing) builder.add(tag.inNamespace(kind));
  else builder.addAndOpen(tag.inNamespace(kind));
}

export function endTagInBody(builder: Builder, tag: Tag): void {
  const { formatting, open } = builder;
  switch (tag.rule) {
    case "block":
    case "button":
    case "preformatted":
      return void open.close(open.find(tag));
    case "formatting":
      return formatting.close(tag);
    case "item":
      return void open.close(open.find(tag, tag === Tags.li ? SCOPE | LIST_SCOPE : SCOPE));
    case "paragraph":
      return builder.closeParagraph() ? undefined : addEmpty(builder, tag);
    case "heading":
      return void open.close(open.findAny(HEADING));
    case "form":
      return closeForm(builder);
    case "object":
      return open.close(open.find(tag)) ? formatting.clearToMarker() : undefined;
    case "outer":
      if (open.find(Tags.body)) builder.mode = tag === Tags.body ? "afterBody" : "afterAfterBody";
      return;
    default:
      if (tag !== Tags.br) return void open.close(open.find(tag, SPECIAL));
      formatting.reconstruct();
      return addEmpty(builder, tag);
  }
}

/** A stray `</p>` or `</br>` makes an element. */
function addEmpty(builder: Builder, tag: Tag): void {
  builder.imply(tag);
  builder.open.pop();
}

function closeForm(builder: Builder): void {
  const { form, open } = builder;
  if (builder.inTemplate) return void open.close(open.find(Tags.form));
  builder.form = 0;
  if (!form || !open.find(Tags.form)) return;
  open.closeImplied();
  open.remove(open.indexOf(form));
  if (open.find(Tags.form, SPECIAL))
    decline("Chromium and the standard differ on a form in a form");
}
