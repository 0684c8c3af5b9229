import { parseHtml } from "./parse-html.js";
import { parseXml } from "./parse-xml.js";
import type { Tree } from "./tree.js";

export interface DocumentSource {
  readonly body: Uint8Array;
  /** The lower-case name of the body's encoding. */
  readonly encoding: string;
  readonly xml: boolean;
  /** The decoded body. It is asked for only when the bytes will not do. */
  text(): string;
}

export function parseTree(source: DocumentSource): Tree {
  return source.xml ? parseXml(source.text()) : parseHtml(source.text());
}
