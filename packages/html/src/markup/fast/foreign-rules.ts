// The rules for tokens inside SVG and MathML (§13.2.6.5).

import { Kind } from "../tree.js";
import { addForeign } from "./body-rules.js";
import type { Builder } from "./builder.js";
import { decline } from "./decline.js";
import { INTEGRATION_POINT, LEAVES_FOREIGN, type Tag, Tags } from "./tags.js";

/** Whether what is inside an element is SVG or MathML, and not HTML. */
export function holdsForeignContent(tag: Tag): boolean {
  return tag.kind > Kind.element && !tag.is(INTEGRATION_POINT);
}

/** Handles a start tag in a foreign element, or gives `false` to have it handled as HTML. */
export function startTagInForeign(builder: Builder, tag: Tag): boolean {
  const parent = builder.open.currentTag;
  if (parent.kind === Kind.mathElement && crossesMathml(builder, tag)) {
    decline("MathML's own ways in and out of HTML are too rare to model");
  }
  if (!holdsForeignContent(parent)) return false;
  const isHtmlFont =
    tag === Tags.font &&
    ["color", "face", "size"].some((name) => builder.attribute(name) !== undefined);
  if (tag.is(LEAVES_FOREIGN) || isHtmlFont) return leaveForeign(builder);
  addForeign(builder, tag, parent.kind);
  return true;
}

function crossesMathml(builder: Builder, tag: Tag): boolean {
  if (tag === Tags.svg) return builder.open.currentTag.name === "annotation-xml";
  if (tag.name === "annotation-xml") return /html/i.test(builder.attribute("encoding") ?? "");
  return tag.name === "mglyph" || tag.name === "malignmark";
}

/** The same, for an end tag. */
export function endTagInForeign(builder: Builder, tag: Tag): boolean {
  const { open } = builder;
  if (tag === Tags.p || tag === Tags.br) return leaveForeign(builder);
  for (let index = open.top; open.tags[index]!.kind > Kind.element; index--) {
    const outer = open.tags[index]!;
    if (outer === tag.inNamespace(outer.kind)) return open.close(index);
  }
  return false;
}

function leaveForeign({ open }: Builder): false {
  while (holdsForeignContent(open.currentTag)) open.pop();
  return false;
}
