// The insertion modes before the body (§13.2.6.4.1 to 6), and the elements that belong in a head.

import type { Again, Builder } from "./builder.js";
import { ROOT, type Tag, Tags, TEXT } from "./tags.js";

export function startTagBeforeBody(builder: Builder, tag: Tag): Again {
  const { mode, open } = builder;
  if (mode === "initial") return implyNext(builder);
  if (tag === Tags.html) {
    if (mode !== "beforeHtml") return mergeAttributes(builder, tag);
    builder.addAndOpen(tag);
    builder.mode = "beforeHead";
  } else if (mode === "beforeHtml") return implyNext(builder);
  else if (tag === Tags.head) {
    if (mode !== "beforeHead") return;
    builder.head = builder.addAndOpen(tag);
    builder.mode = "head";
  } else if (mode === "head" && tag.rule === "metadata") addMetadata(builder, tag);
  else if (mode === "head" && tag === Tags.noscript) builder.addWithText(tag);
  else if (mode === "afterHead" && tag.rule === "metadata") {
    open.push(builder.head, Tags.head);
    addMetadata(builder, tag);
    open.remove(open.indexOf(builder.head));
  } else if (mode === "afterHead" && tag === Tags.body) {
    builder.addAndOpen(tag);
    enterBody(builder);
  } else return implyNext(builder);
}

export function endTagBeforeBody(builder: Builder, tag: Tag): Again {
  const { mode } = builder;
  if (tag === Tags.head && mode === "head") return void implyNext(builder);
  const movesOn =
    tag.rule === "outer" || tag === Tags.br || (tag === Tags.head && mode !== "afterHead");
  if (movesOn || mode === "initial") return implyNext(builder);
}

export function textBeforeBody(builder: Builder): Again {
  const keepsSpace = builder.mode === "head" || builder.mode === "afterHead";
  if (takeSpace(builder, keepsSpace)) return implyNext(builder);
}

/** Takes the leading white space off the text just read, and says whether any text is left. */
export function takeSpace(builder: Builder, keep: boolean): boolean {
  const { scanner, table } = builder;
  const end = scanner.endOfSpace();
  if (keep && end > scanner.start) builder.open.place(table.create(TEXT, scanner.start, end));
  scanner.start = end;
  return end < scanner.end;
}

/** Moves one mode nearer the body, as if the page had written the tag that it left out. */
export function implyNext(builder: Builder): true {
  switch (builder.mode) {
    case "initial":
      return builder.againIn("beforeHtml");
    case "beforeHtml":
      builder.imply(Tags.html);
      return builder.againIn("beforeHead");
    case "beforeHead":
      builder.head = builder.imply(Tags.head);
      return builder.againIn("head");
    case "head":
      builder.open.pop();
      return builder.againIn("afterHead");
    default:
      builder.imply(Tags.body);
      enterBody(builder);
      return true;
  }
}

function enterBody(builder: Builder): void {
  builder.beforeBody = false;
  builder.mode = "body";
}

/** A second `<html>` or `<body>` makes no element, but adds its attributes to the first. */
export function mergeAttributes(builder: Builder, tag: Tag): void {
  const { open, scanner, table } = builder;
  const index = tag === Tags.html ? 1 : 2;
  if (builder.inTemplate || index > open.top || scanner.start === scanner.end) return;
  const element = open.nodes[index]!;
  if (table.tag(element) === tag) table.mergeAttributes(element, builder.looseElement());
}

export function addMetadata(builder: Builder, tag: Tag): void {
  if (tag === Tags.template) return openTemplate(builder);
  const holdsText =
    tag === Tags.script || tag === Tags.style || tag === Tags.title || tag === Tags.noframes;
  if (holdsText) builder.addWithText(tag);
  else builder.add(tag);
}

function openTemplate(builder: Builder): void {
  const content = builder.table.create(ROOT, 0, 0);
  builder.table.insert(content, builder.add(Tags.template));
  builder.open.push(content, Tags.template);
  builder.formatting.addMarker();
  builder.templateModes.push((builder.mode = "template"));
}

export function closeTemplate(builder: Builder): void {
  if (!builder.open.close(builder.open.find(Tags.template, 0))) return;
  builder.formatting.clearToMarker();
  builder.templateModes.pop();
  builder.resetMode();
}
