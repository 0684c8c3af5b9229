import { parseJson } from "@crawl/core/internal";
import { linesOf } from "../content.js";
import { type Encoder, lengthBefore, type Sample } from "./format.js";

const OPENING = '<?xml version="1.0" encoding="utf-8"?>\n<items>';
/** Names that every edition of XML 1.0 allows, with no colon, which would need a namespace. */
const SAFE_NAME = /^(?![\d.-]|xml)[\w.\-À-ÖØ-öø-ÿА-яぁ-ゔァ-ヺ一-龥가-힣]+$/;
/** XML has no way to write these, not even as references. */
const FORBIDDEN = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;
const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

/** `<items>` of `<item>`s, with an element for each field and a `<value>` for each in a list. */
export function encoder(existing: Sample | undefined): Encoder {
  const encoding = existing?.head.toString("latin1", 0, 100).match(/<\?xml[^>]*encoding=.([\w-]+)/);
  if (encoding && !/^utf-?8$/i.test(encoding[1]!)) throw new Error(`it is in ${encoding[1]}`);
  return {
    kept: existing ? lengthBefore("</items>", existing) : 0,
    opening: existing ? "" : OPENING,
    closing: "\n</items>\n",
    encode: (lines) => lines.map((line) => `\n${element("item", parseJson(line))}`).join(""),
  };
}

export async function* countItems(content: AsyncIterable<Buffer>): AsyncIterable<number> {
  for await (const lines of linesOf(content)) {
    yield lines.filter((line) => /^\s*<item>/.test(line)).length;
  }
}

function element(name: string, value: unknown): string {
  if (SAFE_NAME.test(name)) return `<${name}>${contentOf(value)}</${name}>`;
  return `<field name="${escape(name, /[&<>"\t\n\r]/g)}">${contentOf(value)}</field>`;
}

function contentOf(value: any): string {
  if (value === null) return "";
  if (typeof value !== "object") return escape(String(value), /[&<>\r]/g);
  const children = Array.isArray(value)
    ? value.map((child) => element("value", child))
    : Object.entries(value).map(([name, child]) => element(name, child));
  return children.join("");
}

function escape(text: string, special: RegExp): string {
  return text
    .replace(FORBIDDEN, "\ufffd")
    .replace(special, (character) => ENTITIES[character] ?? `&#${character.charCodeAt(0)};`);
}
