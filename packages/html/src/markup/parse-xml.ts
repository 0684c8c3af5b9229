import type * as Htmlparser2 from "htmlparser2";
import { loadLibrary } from "../load-library.js";
import { checkCount, MAX_XML_NODES } from "./node-limit.js";
import { Kind, type Tree } from "./tree.js";
import { WrittenTree } from "./written-tree.js";

/** Reads XML forgivingly, since real feeds have bare ampersands and unclosed elements. */
export function parseXml(markup: string, maxNodes = MAX_XML_NODES): Tree {
  const { Parser } = loadLibrary("htmlparser2") as typeof Htmlparser2;
  const tree = new WrittenTree({ xml: true });
  let depth = 0;
  let attributeCount = 0;
  const checkSize = (): void => checkCount(tree.kinds.length + attributeCount, maxNodes);
  const handler: Partial<Htmlparser2.Handler> = {
    onattribute() {
      attributeCount++;
      checkSize();
    },
    onopentag(name, attributes) {
      const list = Object.entries(attributes).map(([key, value]) => ({ name: key, value }));
      tree.open(Kind.element, name, list);
      depth++;
      checkSize();
    },
    onclosetag() {
      // A document cut off inside a start tag closes an element that was never opened.
      if (depth === 0) return;
      tree.close();
      depth--;
    },
    ontext(text) {
      if (depth > 0) tree.addText(text);
      checkSize();
    },
    oncomment(text) {
      tree.addComment(text);
      checkSize();
    },
  };
  new Parser(handler, { xmlMode: true }).end(markup.replace(/\r\n?/g, "\n"));
  return tree;
}
