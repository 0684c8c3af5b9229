import type {
  DefaultTreeAdapterTypes as Parsed,
  Parser,
  Token,
  Tokenizer,
  TreeAdapter,
  TreeAdapterTypeMap,
} from "parse5";
import { checkDepth, checkElementCount, elementWeight, MAX_DEPTH } from "./depth-limit.js";
import { CONTROL_NAMES, FormTies } from "./form-ties.js";
import { checkCount, MAX_OBJECT_NODES, MAX_PARSED_CHARACTERS } from "./node-limit.js";
import { parse5 } from "./parse5.js";
import { Kind, type Tree } from "./tree.js";
import { WrittenTree } from "./written-tree.js";

/** Reads any HTML with parse5. This is the reference that the fast path must equal. */
export function parseHtml(markup: string): Tree {
  const ties = new FormTies<Parsed.Node>();
  return treeOf(buildDocument(markup, adapterThatTies(ties), MAX_DEPTH), ties);
}

/** Reads HTML as the content of a `<template>`, where any element may stand alone, even a `<tr>`. */
export function parseHtmlFragment(markup: string): Tree {
  checkCount(markup.length, MAX_PARSED_CHARACTERS, "characters");
  const ties = new FormTies<Parsed.Node>();
  const treeAdapter = withLimits(adapterThatTies(ties), markup.length, MAX_DEPTH);
  const parser = parse5().Parser.getFragmentParser(null, { treeAdapter, scriptingEnabled: false });
  limitAttributes(parser.tokenizer);
  parser.tokenizer.write(markup, true);
  return treeOf(parser.getFragment(), ties);
}

function treeOf(document: Parsed.ParentNode, ties: FormTies<Parsed.Node>): Tree {
  const tree = new WrittenTree({ xml: false });
  const written: Parsed.Node[] = [document];
  // `undefined` stands for the end of the innermost open node.
  const pending: (Parsed.Node | undefined)[] = document.childNodes.toReversed();
  while (pending.length > 0) {
    const node = pending.pop();
    if (!node) tree.close();
    else if ("childNodes" in node) {
      if ("tagName" in node) tree.open(kindOf(node), node.tagName, attributesOf(node));
      else tree.open(Kind.root);
      pending.push(undefined);
      if ("content" in node) pending.push(node.content);
      for (let at = node.childNodes.length - 1; at >= 0; at--) pending.push(node.childNodes[at]);
    } else if ("value" in node) tree.addText(node.value);
    else if ("data" in node) tree.addComment(node.data);
    if (node && !ties.isEmpty && written.length < tree.kinds.length) written.push(node);
  }
  if (ties.isEmpty) return tree;
  const numbers = new Map<Parsed.Node, number>();
  for (const [number, node] of written.entries())
    if (node.nodeName === "form" || CONTROL_NAMES.includes(node.nodeName))
      numbers.set(node, number);
  tree.ties = ties.lasting(written, tree.parents, (node) => numbers.get(node));
  return tree;
}

function adapterThatTies(ties: FormTies<Parsed.Node>): TreeAdapter<Parsed.DefaultTreeAdapterMap> {
  const adapter = parse5().defaultTreeAdapter;
  return {
    ...adapter,
    onElementCreated(element, { formElement, isInTemplate }) {
      if (!formElement || isInTemplate || kindOf(element) !== Kind.element) return;
      if (CONTROL_NAMES.includes(element.tagName)) ties.tie(element, formElement);
    },
    detachNode(node) {
      ties.noteMove(node);
      adapter.detachNode(node);
    },
  };
}

function kindOf({ namespaceURI }: Parsed.Element): number {
  const { html } = parse5();
  if (namespaceURI === html.NS.HTML) return Kind.element;
  return namespaceURI === html.NS.SVG ? Kind.svgElement : Kind.mathElement;
}

/** Only in SVG and MathML does parse5 part a prefix from its name. */
function attributesOf(element: Parsed.Element): Token.Attribute[] {
  return kindOf(element) === Kind.element ? element.attrs : element.attrs.map(withFullName);
}

function withFullName(attribute: Token.Attribute): Token.Attribute {
  const { prefix, name, value } = attribute;
  return prefix ? { name: `${prefix}:${name}`, value } : attribute;
}

/**
 * The tree of a browser, with `<noscript>` content as elements. In the body that means parsing with
 * scripting off. In the head it would let an `<img>` end the head early, so there the content is
 * first taken as text, as with scripting on, and then parsed by itself.
 */
export function buildDocument<Nodes extends TreeAdapterTypeMap>(
  markup: string,
  adapter: TreeAdapter<Nodes>,
  maxDepth: number,
): Nodes["document"] {
  checkCount(markup.length, MAX_PARSED_CHARACTERS, "characters");
  const { html, Parser } = parse5();
  const earlyNoscripts: Nodes["element"][] = [];
  const limited = withLimits(adapter, markup.length, maxDepth);
  const parser: Parser<Nodes> = new Parser({
    scriptingEnabled: true,
    treeAdapter: {
      ...limited,
      createElement(name, namespace, attributes) {
        const element = limited.createElement(name, namespace, attributes);
        if (parser.options.scriptingEnabled && namespace === html.NS.HTML) {
          if (name === "noscript") earlyNoscripts.push(element);
          if (name === "body") parser.options.scriptingEnabled = false;
        }
        return element;
      },
    },
  });
  limitAttributes(parser.tokenizer);
  closeFormsAsChromium(parser);
  parser.tokenizer.write(markup, true);
  for (const noscript of earlyNoscripts) parseContent(noscript, limited);
  return parser.document;
}

function parseContent<Nodes extends TreeAdapterTypeMap>(
  noscript: Nodes["element"],
  treeAdapter: TreeAdapter<Nodes>,
): void {
  const { html, parseFragment } = parse5();
  const text = treeAdapter.getFirstChild(noscript);
  if (!text || !treeAdapter.isTextNode(text)) return;
  treeAdapter.detachNode(text);
  const context = treeAdapter.createElement("div", html.NS.HTML, []);
  const options = { treeAdapter, scriptingEnabled: false };
  const fragment = parseFragment(context, treeAdapter.getTextNodeContent(text), options);
  for (const child of treeAdapter.getChildNodes(fragment)) treeAdapter.appendChild(noscript, child);
}

/** Stops the parser as soon as it passes a limit, before the time and memory are spent. */
function withLimits<Nodes extends TreeAdapterTypeMap>(
  adapter: TreeAdapter<Nodes>,
  markupLength: number,
  maxDepth: number,
): TreeAdapter<Nodes> {
  let depth = 0;
  let weight = 0;
  let nodes = 0;
  const add = (more: number): void => checkCount((nodes += more), MAX_OBJECT_NODES);
  const childCount = (parent: Nodes["parentNode"]): number => adapter.getChildNodes(parent).length;
  return {
    ...adapter,
    createElement(name, namespace, attributes) {
      add(1 + attributes.length);
      checkElementCount((weight += weightOf(attributes)), markupLength);
      return adapter.createElement(name, namespace, attributes);
    },
    createCommentNode(data) {
      add(1);
      return adapter.createCommentNode(data);
    },
    // Text comes a word at a time, and counts only when it makes a new node.
    insertText(parent, text) {
      const before = childCount(parent);
      adapter.insertText(parent, text);
      add(childCount(parent) - before);
    },
    insertTextBefore(parent, text, reference) {
      const before = childCount(parent);
      adapter.insertTextBefore(parent, text, reference);
      add(childCount(parent) - before);
    },
    onItemPush() {
      checkDepth(++depth, maxDepth);
    },
    onItemPop() {
      depth--;
    },
  };
}

function weightOf(attributes: Token.Attribute[]): number {
  let characters = 0;
  for (const { name, value } of attributes) characters += name.length + value.length;
  return elementWeight(attributes.length, characters);
}

/** In Chromium, unlike the standard, the `</form>` of a form directly inside another closes both. */
function closeFormsAsChromium<Nodes extends TreeAdapterTypeMap>(parser: Parser<Nodes>): void {
  const { FORM } = parse5().html.TAG_ID;
  const { openElements: open } = parser;
  const handleEndTag = parser.onEndTag.bind(parser);
  const onEndTag = (token: Token.TagToken): void => {
    const form = token.tagID === FORM && parser.formElement;
    const wasOpen = form && open.contains(form);
    handleEndTag(token);
    if (!wasOpen || open.contains(form)) return;
    const outer = open.indexOfTopmost(FORM);
    if (outer > 0 && !open.hasSpecialElementAbove(outer)) open.shortenToLength(outer);
  };
  // V8 takes a function literal that is assigned to a property for a lasting one. It would then
  // keep the whole tree until a full collection.
  parser.onEndTag = onEndTag;
}

/**
 * parse5 reports a tag only at its end, too late to stop one with millions of attributes. This uses
 * its private API to count them as they come, which is why package.json pins its exact version.
 */
function limitAttributes(tokenizer: Tokenizer): void {
  const inner = tokenizer as unknown as { currentToken: Token.TagToken; _leaveAttrName(): void };
  const keepAttribute = inner._leaveAttrName.bind(inner);
  const countAttribute = (): void => {
    keepAttribute();
    checkCount(inner.currentToken.attrs.length, MAX_OBJECT_NODES);
  };
  inner._leaveAttrName = countAttribute;
}
