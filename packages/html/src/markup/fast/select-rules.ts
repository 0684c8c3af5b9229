// The insertion modes of `<select>`, which drop every element that is not an option.

import type { Again, Builder } from "./builder.js";
import { addMetadata, mergeAttributes } from "./head-rules.js";
import { findInTable } from "./table-rules.js";
import { CELL, FOSTERS, type Tag, Tags } from "./tags.js";

export function startTagInSelect(builder: Builder, tag: Tag): Again {
  const { open } = builder;
  if (belongsToTable(builder, tag)) return closeSelect(builder);
  switch (tag) {
    case Tags.option:
    case Tags.optgroup:
    case Tags.hr:
      if (open.currentTag === Tags.option) open.pop();
      if (open.currentTag === Tags.optgroup && tag !== Tags.option) open.pop();
      return tag === Tags.hr ? void builder.add(tag) : void builder.addAndOpen(tag);
    case Tags.input:
    case Tags.keygen:
    case Tags.textarea:
      return closeSelect(builder);
    case Tags.select:
      return void closeSelect(builder);
    case Tags.script:
    case Tags.template:
      return addMetadata(builder, tag);
    case Tags.html:
      return mergeAttributes(builder, tag);
  }
}

export function endTagInSelect(builder: Builder, tag: Tag): Again {
  const { open } = builder;
  if (belongsToTable(builder, tag)) return findInTable(builder, tag) !== 0 && closeSelect(builder);
  if (tag === Tags.select) return void closeSelect(builder);
  if (tag.rule !== "option") return;
  const inGroup = open.currentTag === Tags.option && open.tags[open.top - 1] === Tags.optgroup;
  if (tag === Tags.optgroup && inGroup) open.pop();
  if (open.currentTag === tag) open.pop();
}

function belongsToTable({ mode }: Builder, tag: Tag): boolean {
  return mode === "selectInTable" && (tag.is(CELL | FOSTERS) || tag === Tags.caption);
}

function closeSelect(builder: Builder): true {
  builder.open.close(builder.open.find(Tags.select));
  builder.resetMode();
  return true;
}
