// Hands each token to the rules of the current insertion mode.

import { Kind } from "../tree.js";
import { endTagInBody, startTagInBody, textInBody } from "./body-rules.js";
import { type Again, Builder, type Mode } from "./builder.js";
import { decline } from "./decline.js";
import { endTagInForeign, holdsForeignContent, startTagInForeign } from "./foreign-rules.js";
import * as head from "./head-rules.js";
import type { NodeTable } from "./node-table.js";
import { endTagInSelect, startTagInSelect } from "./select-rules.js";
import * as table from "./table-rules.js";
import { CELL, COMMENT, FOSTERS, RAW_TEXT, TABLE_PART, type Tag, Tags, TEXT } from "./tags.js";

export function buildDocument(nodes: NodeTable): void {
  const builder = new Builder(nodes, 0, nodes.bytes.length);
  readTokens(builder);
  while (builder.inTemplate) head.closeTemplate(builder);
  while (builder.beforeBody) head.implyNext(builder);

  // As in parse-html.ts, the content of a `<noscript>` in the head is parsed as a fragment.
  for (const { element, start, end } of builder.earlyNoscripts) {
    const fragment = new Builder(nodes, start, end);
    fragment.open.push(element, Tags.html);
    fragment.mode = "body";
    fragment.beforeBody = fragment.quirks = false;
    readTokens(fragment);
  }
}

function readTokens(builder: Builder): void {
  const { open, scanner } = builder;
  for (;;) {
    const parent = open.currentTag;
    const inForeignElement = parent.kind > Kind.element;
    const inForeignContent = holdsForeignContent(parent);
    switch (scanner.next(inForeignContent)) {
      case "text":
        if (inForeignContent) builder.add(TEXT);
        else while (text(builder));
        break;
      case "start":
        if (inForeignElement && startTagInForeign(builder, scanner.tag)) break;
        while (startTag(builder, scanner.tag));
        break;
      case "end":
        if (inForeignElement && endTagInForeign(builder, scanner.tag)) break;
        while (endTag(builder, scanner.tag));
        break;
      case "comment":
        comment(builder, inForeignElement);
        break;
      case "cdata":
        if (scanner.start < scanner.end) builder.add(RAW_TEXT);
        break;
      case "doctype":
        doctype(builder);
        break;
      case "nothing":
        if (parent.is(FOSTERS)) decline("a table takes the texts around </> as one");
        break;
      case "eof":
        return;
    }
  }
}

function text(builder: Builder): Again {
  switch (builder.mode) {
    case "body":
    case "cell":
    case "caption":
    case "template":
      return textInBody(builder);
    case "row":
    case "tableBody":
    case "table":
      return table.textInTable(builder);
    case "select":
    case "selectInTable":
      return void builder.add(TEXT);
    case "columnGroup":
      return table.textInColumnGroup(builder);
    case "afterBody":
    case "afterAfterBody":
      if (builder.scanner.endOfSpace() < builder.scanner.end) builder.mode = "body";
      return textInBody(builder);
    default:
      return head.textBeforeBody(builder);
  }
}

function startTag(builder: Builder, tag: Tag): Again {
  switch (builder.mode) {
    case "body":
      return startTagInBody(builder, tag);
    case "cell":
      return table.startTagInCell(builder, tag);
    case "row":
      return table.startTagInRow(builder, tag);
    case "tableBody":
      return table.startTagInTableBody(builder, tag);
    case "table":
      return table.startTagInTable(builder, tag);
    case "caption":
      return table.startTagInCaption(builder, tag);
    case "columnGroup":
      return table.startTagInColumnGroup(builder, tag);
    case "select":
    case "selectInTable":
      return startTagInSelect(builder, tag);
    case "template":
      return startTagInTemplate(builder, tag);
    case "afterBody":
    case "afterAfterBody":
      return tag === Tags.html ? head.mergeAttributes(builder, tag) : builder.againIn("body");
    default:
      return head.startTagBeforeBody(builder, tag);
  }
}

function endTag(builder: Builder, tag: Tag): Again {
  if (tag === Tags.template && builder.inTemplate) return head.closeTemplate(builder);
  switch (builder.mode) {
    case "body":
      return endTagInBody(builder, tag);
    case "cell":
      return table.endTagInCell(builder, tag);
    case "row":
      return table.endTagInRow(builder, tag);
    case "tableBody":
      return table.endTagInTableBody(builder, tag);
    case "table":
      return table.endTagInTable(builder, tag);
    case "caption":
      return table.endTagInCaption(builder, tag);
    case "columnGroup":
      return tag !== Tags.template && table.endTagInColumnGroup(builder, tag);
    case "select":
    case "selectInTable":
      return endTagInSelect(builder, tag);
    case "template":
      return;
    case "afterBody":
      return builder.againIn(tag === Tags.html ? "afterAfterBody" : "body") && tag !== Tags.html;
    case "afterAfterBody":
      return builder.againIn("body");
    default:
      return head.endTagBeforeBody(builder, tag);
  }
}

/** The first element in a template decides what the template is a part of. */
function startTagInTemplate(builder: Builder, tag: Tag): Again {
  if (tag.rule === "metadata") return head.addMetadata(builder, tag);
  const mode = modeForContent(tag);
  builder.templateModes[builder.templateModes.length - 1] = mode;
  return builder.againIn(mode);
}

function modeForContent(tag: Tag): Mode {
  if (tag === Tags.col) return "columnGroup";
  if (tag === Tags.tr) return "tableBody";
  if (tag.is(CELL)) return "row";
  return tag.is(TABLE_PART) ? "table" : "body";
}

function comment(builder: Builder, inForeignElement: boolean): void {
  const { mode, open, scanner } = builder;
  let index = open.top;
  if (!inForeignElement && mode === "afterBody") index = 1;
  if (!inForeignElement && mode === "afterAfterBody") index = 0;
  builder.table.insert(
    builder.table.create(COMMENT, scanner.start, scanner.end),
    open.nodes[index]!,
  );
}

function doctype(builder: Builder): void {
  if (builder.mode !== "initial") return;
  builder.doctype = `<!${builder.table.decode(builder.scanner.start, builder.scanner.end)}>`;
  builder.mode = "beforeHtml";
}
