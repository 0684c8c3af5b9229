import { decodeHTML } from "entities/decode";
import { Kind } from "../tree.js";
import { decline, MAX_INDEXED_DEPTH } from "./decline.js";
import { type NodeTable, USUAL_NODES } from "./node-table.js";
import { decode } from "./page-bytes.js";
import { RAW_TEXT, ROOT, type Tag } from "./tags.js";

/** A finished node table, numbered in document order. It is plain data, which a thread can hand on. */
export interface PageIndex {
  readonly kinds: Int32Array;
  readonly parents: Int32Array;
  readonly ends: Int32Array;
  /** For each node, the place of its tag in `tagNames`. */
  readonly tags: Int32Array;
  readonly tagNames: string[];
  /** For each node, where its bytes or its rows of `attributes` start and end. */
  readonly spans: Int32Array;
  readonly attributes: Int32Array;
  /** The texts that ignored tags had broken into pieces. */
  readonly joinedTexts: Map<number, string>;
  readonly formTies: Map<number, number>;
}

// The places of two tags that have no name to tell them by.
export const ROOT_TAG = 0;
export const RAW_TEXT_TAG = 1;

/** The row of each node, while a page is being numbered. */
const sharedRows = new Int32Array(USUAL_NODES);

export function numberNodes(table: NodeTable): PageIndex {
  const { size, attributesEnd } = table;
  const columns = new Int32Array(size * 6 + attributesEnd);
  const column = (at: number, width = 1): Int32Array =>
    columns.subarray(size * at, size * (at + width));
  const [kinds, parents, ends, tags] = [column(0), column(1), column(2), column(3)];
  const spans = column(4, 2);
  const seenTags: Tag[] = [];
  for (const tag of [ROOT, RAW_TEXT]) placeOf(tag, seenTags);
  const joinedTexts = new Map<number, string>();
  const rows = size <= sharedRows.length ? sharedRows : new Int32Array(size);

  parents[0] = -1;
  let count = 1;
  let parent = 0;
  let depth = 0;
  let row = table.firstChild(0);
  while (parent !== -1) {
    if (!row) {
      row = table.nextSibling(rows[parent]!);
      ends[parent] = count;
      parent = parents[parent]!;
      depth--;
      continue;
    }
    const tag = table.tag(row);
    const node = count++;
    kinds[node] = tag.kind;
    parents[node] = parent;
    tags[node] = placeOf(tag, seenTags);
    spans[2 * node] = table.start(row);
    spans[2 * node + 1] = table.end(row);
    rows[node] = row;
    table.setNumber(row, node);
    if (tag.kind === Kind.text) {
      ends[node] = count;
      const first = row;
      row = table.nextSibling(row);
      if (table.tag(row).kind !== Kind.text) continue;
      let text = "";
      for (row = first; table.tag(row).kind === Kind.text; row = table.nextSibling(row))
        text += textOf(table.bytes, table.start(row), table.end(row), table.tag(row) === RAW_TEXT);
      joinedTexts.set(node, text);
    } else {
      if (++depth > 2 * MAX_INDEXED_DEPTH) decline("the reference enforces the depth limit");
      parent = node;
      row = table.firstChild(row);
    }
  }

  const attributes = columns.subarray(size * 6);
  attributes.set(table.attributeTable.rows.subarray(0, attributesEnd));
  return {
    // Pieces of text were joined, so there may be fewer nodes than rows.
    kinds: kinds.subarray(0, count),
    parents,
    ends,
    tags,
    tagNames: seenTags.map(({ name }) => name),
    spans,
    attributes,
    joinedTexts,
    formTies: table.formTies.lasting(rows, parents, (each) => table.number(each)),
  };
}

/** A tag remembers its place, which is quicker than a look-up. One from an earlier page is found out. */
function placeOf(tag: Tag, seen: Tag[]): number {
  if (tag.place >= seen.length || seen[tag.place] !== tag) tag.place = seen.push(tag) - 1;
  return tag.place;
}

export function textOf(bytes: Buffer, start: number, end: number, isRaw: boolean): string {
  const text = decode(bytes, start, end);
  return !isRaw && text.includes("&") ? decodeHTML(text) : text;
}
