import { isAscii, isUtf8 } from "node:buffer";
import { metaEncoding, xmlEncoding } from "./declared.js";
import { decode } from "./decode.js";
import { legacyEncoding } from "./detect.js";
import { type Format, formatOf } from "./format.js";
import { encodingNamed } from "./labels.js";

const HEADER_CHARSET = /[;\s]charset\s*=\s*["']?([^"';,\s]+)/i;
/** Bounds the cost of a guess on a large body, and covers the whole of most pages. */
const SAMPLED_BYTES = 256 * 1024;

/**
 * The lower-case name of the encoding that a browser would read a body in: by its byte order mark,
 * then the override, the header, the document's own declaration, and last a guess.
 */
export function sniffEncoding(body: Uint8Array, contentType = "", override?: string): string {
  return (
    bomEncoding(body) ??
    overridingEncoding(override) ??
    headerEncoding(body, contentType) ??
    documentEncoding(body, formatOf(body, contentType))
  );
}

function bomEncoding([first, second, third]: Uint8Array): string | undefined {
  if (first === 0xef && second === 0xbb && third === 0xbf) return "utf-8";
  if (first === 0xff && second === 0xfe) return "utf-16le";
  return first === 0xfe && second === 0xff ? "utf-16be" : undefined;
}

function overridingEncoding(label: string | undefined): string | undefined {
  const encoding = encodingNamed(label);
  if (encoding || label === undefined) return encoding;
  throw new TypeError(
    `The request's encoding, ${JSON.stringify(label)}, is not one that browsers know. ` +
      'Use a WHATWG label such as "windows-1252" or "shift_jis".',
  );
}

/** JSON is UTF-8 by its standard, and some servers add their default charset to every type. */
function headerEncoding(body: Uint8Array, contentType: string): string | undefined {
  const encoding = encodingNamed(HEADER_CHARSET.exec(contentType)?.[1]);
  if (encoding === undefined || encoding === "utf-8") return encoding;
  const isUtf8Json = formatOf(body, contentType) === "json" && !isAscii(body) && isUtf8(body);
  return isUtf8Json ? "utf-8" : encoding;
}

function documentEncoding(body: Uint8Array, format: Format): string {
  if (format === "html") {
    const declared = metaEncoding(body) ?? xmlEncoding(body);
    return declared ?? (isAscii(body) ? "windows-1252" : guessedEncoding(body));
  }
  return (format === "xml" && xmlEncoding(body)) || guessedEncoding(body);
}

/** Legacy text is seldom valid UTF-8 by chance, so a few stray bytes do not disprove UTF-8. */
export function guessedEncoding(body: Uint8Array): string {
  if (isUtf8(body)) return "utf-8";
  // The last character may have been cut in two.
  const sample = decode(body.subarray(0, SAMPLED_BYTES), "utf-8").slice(0, -1);
  const invalid = sample.split("\uFFFD").length - 1;
  const valid = sample.replace(/[^\x80-\uFFFC]+/g, "").length;
  return valid > 2 * invalid ? "utf-8" : legacyEncoding(body);
}
