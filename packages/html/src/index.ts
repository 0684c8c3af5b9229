// From bytes to text, and back for forms and queries.
export { decode, peek } from "./encoding/decode.js";
export { encodeBytes, encodeFormText, encodeQuery, outputEncoding } from "./encoding/encode.js";
export { type Format, formatOf } from "./encoding/format.js";
export { encodingNamed } from "./encoding/labels.js";
export { encodings } from "./encoding/library.js";
export { guessedEncoding, sniffEncoding } from "./encoding/sniff.js";
export { decodeHTMLStrict as decodeEntities } from "entities/decode";

// From a document to the parts of it that a query selects.
export type { CheerioAPI } from "cheerio";
export { loadCheerio } from "./markup/cheerio.js";
export { MarkupTooLargeError } from "./markup/depth-limit.js";
export { detached } from "./markup/detached.js";
export type { DocumentSource, Resolve } from "./markup/document.js";
export { checkCount, MAX_SCRIPT_TOKENS } from "./markup/node-limit.js";
export { regExpOf } from "./selectors/regexp-of.js";
export {
  attributeOf,
  cssValues,
  formControls,
  formOf,
  mainOf,
  microdataIn,
  parseDocument,
  parseFragment,
  Selector,
  SelectorList,
} from "./selectors/selector.js";
export type { ReadOptions } from "./selectors/without.js";
export type { XpathOptions } from "./selectors/xpath/run.js";

// The two HTML parsers by themselves, for the conformance checks and the benchmarks.
export { indexHtml, indexPage } from "./markup/fast/index-html.js";
export type { PageIndex } from "./markup/fast/page-index.js";
export { outline } from "./markup/outline.js";
export { parseHtml } from "./markup/parse-html.js";
