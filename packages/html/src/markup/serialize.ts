import type * as Escapes from "entities/escape";
import { loadLibrary } from "../load-library.js";
import { isElement, Kind, type Tree } from "./tree.js";

const VOID_ELEMENTS = new Set(
  `area base basefont bgsound br col embed frame hr img input keygen link meta param source track
  wbr`.split(/\s+/),
);

const RAW_TEXT_ELEMENTS = new Set("iframe noembed noframes plaintext script style xmp".split(" "));

const XML_ESCAPES: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
};

let loadedEscapes: typeof Escapes | undefined;

function escapes(): typeof Escapes {
  return (loadedEscapes ??= loadLibrary("entities/escape") as typeof Escapes);
}

/** The markup of a node, as `outerHTML` gives it. */
export function serialize(tree: Tree, root: number): string {
  const { ends, kinds, parents } = tree;
  let markup = "";
  for (let node = root; node < ends[root]!; node++) {
    if (isElement(tree, node)) markup += startTag(tree, node);
    else if (kinds[node] === Kind.text) markup += escapedText(tree, node);
    else if (kinds[node] === Kind.comment) markup += `<!--${tree.data(node)}-->`;
    for (let open = node; open >= root && ends[open] === node + 1; open = parents[open]!) {
      if (isElement(tree, open) && !isVoid(tree, open)) markup += `</${tree.names[open]}>`;
    }
  }
  return markup;
}

function startTag(tree: Tree, element: number): string {
  let tag = `<${tree.names[element]}`;
  for (const { name, value } of tree.attributes(element)) {
    tag += ` ${name}="${tree.xml ? escapeXml(value, /[&<>"]/g) : escapes().escapeAttribute(value)}"`;
  }
  return tag + (tree.xml && isVoid(tree, element) ? "/>" : ">");
}

function isVoid(tree: Tree, element: number): boolean {
  if (tree.xml) return tree.ends[element] === element + 1;
  return tree.kinds[element] === Kind.element && VOID_ELEMENTS.has(tree.names[element]!);
}

function escapedText(tree: Tree, node: number): string {
  const text = tree.data(node);
  if (tree.xml) return escapeXml(text, /[&<>]/g);
  const parent = tree.parents[node]!;
  const raw = tree.kinds[parent] === Kind.element && RAW_TEXT_ELEMENTS.has(tree.names[parent]!);
  return raw ? text : escapes().escapeText(text);
}

function escapeXml(text: string, special: RegExp): string {
  return text.replace(special, (character) => XML_ESCAPES[character]!);
}
