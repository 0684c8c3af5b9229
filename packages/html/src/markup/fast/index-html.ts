// The fast path. Nearly all that parse5 spends goes on strings and objects that a spider never
// looks at. This folder builds the same tree as offsets into the page's bytes, and decodes a text or
// an attribute only when it is asked for.
//
//   scanner ─▶ tree-rules (head, body, table) ─▶ node-table ─▶ page-index ─▶ indexed-tree
//
// It follows the tree construction rules of the HTML standard (§13.2.6) as parse5 reads them. What
// it does not model exactly, it declines, and parse5 reads the page instead. So deleting the folder,
// with its one call in document.ts, would change no result but the limit on nodes.

import type { Tree } from "../tree.js";
import { Declined, decline } from "./decline.js";
import { IndexedTree } from "./indexed-tree.js";
import { NodeTable } from "./node-table.js";
import { numberNodes, type PageIndex } from "./page-index.js";
import { buildDocument } from "./tree-rules.js";

/** The tree of a page in UTF-8 with no byte order mark, or `undefined` if it is left to parse5. */
export function indexHtml(bytes: Buffer, index = indexPage(bytes)): Tree | undefined {
  return index && new IndexedTree(bytes, index);
}

/** The costly part of `indexHtml`, which another thread can do. */
export function indexPage(bytes: Buffer): PageIndex | undefined {
  try {
    if (bytes.length > 2 ** 28) decline("offsets must fit in 32 bits");
    if (bytes.includes(0)) decline("each insertion mode treats NUL in its own way");
    const table = new NodeTable(bytes);
    buildDocument(table);
    return numberNodes(table);
  } catch (error) {
    if (error instanceof Declined) return undefined;
    throw error;
  }
}
