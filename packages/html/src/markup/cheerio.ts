import type * as Cheerio from "cheerio";
import type * as Adapter from "parse5-htmlparser2-tree-adapter";
import { loadLibrary } from "../load-library.js";
import { checkDepth } from "./depth-limit.js";
import type { DocumentSource } from "./document.js";
import { MAX_OBJECT_NODES } from "./node-limit.js";
import { buildDocument } from "./parse-html.js";
import { parseXml } from "./parse-xml.js";

/** Cheerio's `html()` and `text()` recurse, so it gets less depth than selectors do. */
const MAX_CHEERIO_DEPTH = 1000;

interface Branch {
  children?: Branch[];
}

/** Cheerio over a tree of its own, so that changes made through it are invisible to selectors. */
export function loadCheerio(source: DocumentSource): Cheerio.CheerioAPI {
  const { load } = loadLibrary("cheerio") as typeof Cheerio;
  // Cheerio's XML parser has no limits, so ours goes first and throws if the page is too large.
  if (source.xml) parseXml(source.text(), MAX_OBJECT_NODES);
  const $ = source.xml
    ? load(source.text(), { xml: true })
    : load(parseForCheerio(source.text()), { scriptingEnabled: false });
  let level = $.root().toArray() as Branch[];
  for (let depth = 0; level.length > 0; depth++) {
    checkDepth(depth, MAX_CHEERIO_DEPTH);
    level = level.flatMap((branch) => branch.children?.filter((child) => child.children) ?? []);
  }
  return $;
}

/** Cheerio would parse a string with an older, slower parse5. Its nodes have the same shape. */
function parseForCheerio(markup: string): Parameters<typeof Cheerio.load>[0] {
  const { adapter } = loadLibrary("parse5-htmlparser2-tree-adapter") as typeof Adapter;
  return buildDocument(markup, adapter, MAX_CHEERIO_DEPTH) as never;
}
