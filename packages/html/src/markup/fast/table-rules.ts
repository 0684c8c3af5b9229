// The insertion modes of tables (§13.2.6.4.9 to 15).

import { endTagInBody, startTagInBody, textInBody } from "./body-rules.js";
import type { Again, Builder, Mode } from "./builder.js";
import { decline } from "./decline.js";
import { addMetadata, mergeAttributes, takeSpace } from "./head-rules.js";
import { CELL, FOSTERS, TABLE_PART, TABLE_SECTION, type Tag, Tags, TEXT } from "./tags.js";

/** The index of the innermost element "in table scope" that is a tag or in a set, or 0. */
export function findInTable({ open }: Builder, wanted: Tag | number): number {
  let leftTemplate = false;
  for (let index = open.top; index > 0; index--) {
    const tag = open.tags[index]!;
    if (typeof wanted === "number" ? tag.is(wanted) : tag === wanted) {
      return leftTemplate ? decline("parse5 and the standard differ on leaving a template") : index;
    }
    if (tag === Tags.table) break;
    leftTemplate ||= tag === Tags.template;
  }
  return 0;
}

/** Closes what was misplaced in the innermost table, section or row. */
function clearToTablePart({ open }: Builder): void {
  while (!open.currentTag.is(FOSTERS) && open.currentTag !== Tags.template) open.pop();
}

/** Closes a part of the table if it is open, and goes on in the mode of its parent. */
function closePart(builder: Builder, part: Tag | number, mode: Mode): boolean {
  if (!builder.open.close(findInTable(builder, part))) return false;
  if (part === CELL || part === Tags.caption) builder.formatting.clearToMarker();
  return builder.againIn(mode);
}

function closeTable(builder: Builder): boolean {
  const closed = builder.open.close(findInTable(builder, Tags.table));
  if (closed) builder.resetMode();
  return closed;
}

function openPart(builder: Builder, tag: Tag, mode: Mode): void {
  clearToTablePart(builder);
  builder.addAndOpen(tag);
  if (mode === "cell" || mode === "caption") builder.formatting.addMarker();
  builder.mode = mode;
}

function implyPart(builder: Builder, tag: Tag, mode: Mode): true {
  clearToTablePart(builder);
  builder.imply(tag);
  return builder.againIn(mode);
}

/** Handles a token as the body would, but puts what it makes before the table. */
function foster(builder: Builder, rule: (builder: Builder, tag: Tag) => void, tag: Tag): void {
  builder.open.fostering = true;
  rule(builder, tag);
  builder.open.fostering = false;
}

export function textInTable(builder: Builder): void {
  const { open, scanner } = builder;
  if (open.currentTag.is(FOSTERS) && scanner.endOfSpace() === scanner.end) builder.add(TEXT);
  else foster(builder, textInBody, TEXT);
}

export function startTagInTable(builder: Builder, tag: Tag): Again {
  if (tag.is(TABLE_SECTION)) return openPart(builder, tag, "tableBody");
  if (tag === Tags.tr || tag.is(CELL)) return implyPart(builder, Tags.tbody, "tableBody");
  switch (tag) {
    case Tags.caption:
      return openPart(builder, tag, "caption");
    case Tags.colgroup:
      return openPart(builder, tag, "columnGroup");
    case Tags.col:
      return implyPart(builder, Tags.colgroup, "columnGroup");
    case Tags.table:
      return closeTable(builder);
    case Tags.script:
    case Tags.style:
    case Tags.template:
      return addMetadata(builder, tag);
    case Tags.form:
      if (!builder.form && !builder.inTemplate) builder.form = builder.add(tag);
      return;
    default:
      if (tag === Tags.input && builder.attribute("type")?.toLowerCase() === "hidden") {
        return void builder.add(tag);
      }
      return foster(builder, startTagInBody, tag);
  }
}

export function endTagInTable(builder: Builder, tag: Tag): void {
  if (tag === Tags.table) closeTable(builder);
  else if (!isIgnoredEndTag(tag)) foster(builder, endTagInBody, tag);
}

function isIgnoredEndTag(tag: Tag): boolean {
  return tag.is(TABLE_PART) || tag.rule === "outer";
}

export function startTagInTableBody(builder: Builder, tag: Tag): Again {
  if (tag === Tags.tr) return openPart(builder, tag, "row");
  if (tag.is(CELL)) return implyPart(builder, Tags.tr, "row");
  if (tag.is(TABLE_PART)) return closePart(builder, TABLE_SECTION, "table");
  return startTagInTable(builder, tag);
}

export function endTagInTableBody(builder: Builder, tag: Tag): Again {
  if (tag.is(TABLE_SECTION)) return void closePart(builder, tag, "table");
  if (tag === Tags.table) return closePart(builder, TABLE_SECTION, "table");
  return endTagInTable(builder, tag);
}

export function startTagInRow(builder: Builder, tag: Tag): Again {
  if (tag.is(CELL)) return openPart(builder, tag, "cell");
  if (tag.is(TABLE_PART)) return closePart(builder, Tags.tr, "tableBody");
  return startTagInTable(builder, tag);
}

export function endTagInRow(builder: Builder, tag: Tag): Again {
  if (!tag.is(FOSTERS)) return endTagInTable(builder, tag);
  if (closePart(builder, Tags.tr, "tableBody")) return tag !== Tags.tr;
  // No row is open, so this is in a template. If the tag matches outside it, parse5 takes over.
  findInTable(builder, tag);
}

export function startTagInCell(builder: Builder, tag: Tag): Again {
  return tag.is(TABLE_PART) ? closePart(builder, CELL, "row") : startTagInBody(builder, tag);
}

export function endTagInCell(builder: Builder, tag: Tag): Again {
  if (tag.is(CELL | FOSTERS)) {
    return findInTable(builder, tag) !== 0 && closePart(builder, CELL, "row") && !tag.is(CELL);
  }
  if (!isIgnoredEndTag(tag)) endTagInBody(builder, tag);
}

export function startTagInCaption(builder: Builder, tag: Tag): Again {
  if (tag.is(TABLE_PART)) return closePart(builder, Tags.caption, "table");
  return startTagInBody(builder, tag);
}

export function endTagInCaption(builder: Builder, tag: Tag): Again {
  if (tag === Tags.caption || tag === Tags.table) {
    return closePart(builder, Tags.caption, "table") && tag === Tags.table;
  }
  if (!isIgnoredEndTag(tag)) endTagInBody(builder, tag);
}

export function textInColumnGroup(builder: Builder): Again {
  if (!takeSpace(builder, true)) return;
  return closeColumnGroup(builder) || decline("text among a template's columns");
}

export function startTagInColumnGroup(builder: Builder, tag: Tag): Again {
  if (tag === Tags.col) return void builder.add(tag);
  if (tag === Tags.template) return addMetadata(builder, tag);
  if (tag === Tags.html) return mergeAttributes(builder, tag);
  return closeColumnGroup(builder);
}

export function endTagInColumnGroup(builder: Builder, tag: Tag): Again {
  return tag !== Tags.col && closeColumnGroup(builder) && tag !== Tags.colgroup;
}

function closeColumnGroup(builder: Builder): boolean {
  if (builder.open.currentTag !== Tags.colgroup) return false;
  builder.open.pop();
  return builder.againIn("table");
}
