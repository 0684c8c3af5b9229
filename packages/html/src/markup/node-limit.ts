import { MarkupTooLargeError } from "./depth-limit.js";

const HEAP_BYTES = process.getBuiltinModule("node:v8").getHeapStatistics().heap_size_limit;

// The most elements, attributes, texts and comments in a tree. A 10 MB table has about 1.5 million.
export const MAX_INDEXED_NODES = withinHeap(5_000_000, 25);
export const MAX_XML_NODES = withinHeap(5_000_000, 150);
/** parse5, cheerio and the writers of Markdown and microdata make several objects for each node. */
export const MAX_OBJECT_NODES = withinHeap(2_000_000, 500);
/** For the syntax tree of one value in a script. 10 MB of JSON has one or two million. */
export const MAX_SCRIPT_TOKENS = withinHeap(10_000_000, 130);
/** parse5 appends text a character at a time, and V8 allocates a 32-byte node for each append. */
export const MAX_PARSED_CHARACTERS = withinHeap(Infinity, 32);

/** A small heap lowers a limit, so that no tree takes more than about half of it. */
function withinHeap(most: number, bytesEach: number): number {
  return Math.min(most, Math.floor(HEAP_BYTES / 2 / bytesEach / 1000) * 1000);
}

export function checkCount(count: number, most: number, things = "nodes"): void {
  if (count <= most) return;
  throw new MarkupTooLargeError(
    `The page has more than ${most} ${things}, which is too many to hold as a tree. ` +
      "Read response.text instead.",
  );
}
