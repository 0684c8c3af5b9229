import { indexHtml } from "./fast/index-html.js";
import type { PageIndex } from "./fast/page-index.js";
import { parseHtml } from "./parse-html.js";
import { parseXml } from "./parse-xml.js";
import type { Tree } from "./tree.js";

/** Gives the absolute URL of a link in a document, or nothing if the link is broken. */
export type Resolve = (href: string) => string | undefined;

export interface DocumentSource {
  readonly body: Uint8Array;
  /** The lower-case name of the body's encoding. */
  readonly encoding: string;
  readonly xml: boolean;
  /** The decoded body. It is called only if the bytes cannot be parsed as they are. */
  text(): string;
  /** Gives what `indexPage` made of the body, if that has been done. */
  takeIndex?(): PageIndex | undefined;
}

export function parseTree(source: DocumentSource): Tree {
  if (source.xml) return parseXml(source.text());
  const bytes = utf8Of(source);
  const index = source.takeIndex?.();
  // Text in ASCII is the same in UTF-8.
  const isOfTheseBytes =
    bytes.length === source.body.length &&
    (source.encoding === "utf-8" || bytes.equals(source.body));
  return indexHtml(bytes, isOfTheseBytes ? index : undefined) ?? parseHtml(source.text());
}

/** The text in UTF-8, which most bodies are already. */
function utf8Of(source: DocumentSource): Buffer {
  const { body, encoding } = source;
  if (encoding !== "utf-8") return Buffer.from(source.text());
  const hasByteOrderMark = body[0] === 0xef && body[1] === 0xbb && body[2] === 0xbf;
  const start = hasByteOrderMark ? 3 : 0;
  return Buffer.from(body.buffer, body.byteOffset + start, body.length - start);
}
