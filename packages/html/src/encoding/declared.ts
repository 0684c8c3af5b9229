import { peek } from "./decode.js";
import { encodingNamed } from "./labels.js";

/** Within these bytes, even a `<meta>` in a script counts (WHATWG HTML, "prescan a byte stream"). */
const PRESCAN_BYTES = 1024;
/** Browsers also obey a later `<meta>`. This reaches past a large head, and bounds the cost. */
const SEARCHED_BYTES = 256 * 1024;

/** The opening of a comment, of a `<meta>`, of another tag, or of anything else that `>` ends. */
const MARKUP = /<(?:(!--)|(meta)(?=[\t\n\f\r /])|(\/?[a-z][^\t\n\f\r >]*)|[!/?])/gi;
/** The tag's closing `>`, or else a name and its value: in double quotes, single quotes or none. */
const ATTRIBUTE =
  /[\t\n\f\r /]*(?:(>)|(.[^\t\n\f\r />=]*)(?:[\t\n\f\r ]*=[\t\n\f\r ]*(?:"([^"]*)"?|'([^']*)'?|([^\t\n\f\r >]*)))?)/sy;
const RAW_TEXT = /^(script|style|textarea|title|xmp)$/i;
const CONTENT_CHARSET = /charset\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s;"'][^\s;]*))/i;

/** The encoding that the first usable `<meta>` of an HTML page declares. */
export function metaEncoding(body: Uint8Array): string | undefined {
  const text = peek(body, SEARCHED_BYTES);
  // Most pages that declare nothing are spared the walk through their tags.
  const mayDeclare =
    /charset/i.test(text.slice(0, PRESCAN_BYTES)) || /<meta[^<]*charset/i.test(text);
  if (!mayDeclare) return undefined;
  let position = 0;
  for (let found; (found = search(MARKUP, text, position));) {
    const [opening, comment, meta, tag] = found;
    if (!meta && !tag) {
      position = after(comment ? /-->/g : />/g, text, found.index + 2);
      continue;
    }
    const { attributes, end } = readTag(text, found.index + opening.length);
    const encoding = meta && attributes && encodingIn(attributes);
    if (encoding) return readableAsAscii(encoding);
    const hidesMarkup = tag && end > PRESCAN_BYTES && RAW_TEXT.test(tag);
    position = hidesMarkup ? after(new RegExp(`</${tag}`, "gi"), text, end) : end;
  }
  return undefined;
}

/** The encoding in an XML declaration, even one that blank lines come before. */
export function xmlEncoding(body: Uint8Array): string | undefined {
  const text = peek(body, PRESCAN_BYTES);
  if (text.startsWith("<\0?\0")) return "utf-16le";
  if (text.startsWith("\0<\0?")) return "utf-16be";
  const encoding = encodingNamed(/^\s*<\?xml[^>]*encoding\s*=\s*["']([^"'>]*)/.exec(text)?.[1]);
  return encoding && readableAsAscii(encoding);
}

/** There are no attributes if the text ends inside the tag. */
function readTag(text: string, start: number): { attributes?: Map<string, string>; end: number } {
  const attributes = new Map<string, string>();
  for (let end = start, found; (found = search(ATTRIBUTE, text, end));) {
    const [written, closed, name = "", ...values] = found;
    end += written.length;
    if (closed) return { attributes, end };
    if (!attributes.has(name.toLowerCase())) attributes.set(name.toLowerCase(), values.join(""));
  }
  return { end: text.length };
}

function encodingIn(attributes: Map<string, string>): string | undefined {
  if (attributes.has("charset")) return encodingNamed(attributes.get("charset"));
  if (attributes.get("http-equiv")?.toLowerCase() !== "content-type") return undefined;
  const labels = CONTENT_CHARSET.exec(attributes.get("content") ?? "")?.slice(1);
  return encodingNamed(labels?.join(""));
}

/** A declaration that could be read as ASCII is not in UTF-16, whatever it says. */
function readableAsAscii(encoding: string): string {
  if (encoding.startsWith("utf-16")) return "utf-8";
  return encoding === "x-user-defined" ? "windows-1252" : encoding;
}

function search(pattern: RegExp, text: string, from: number): RegExpExecArray | null {
  pattern.lastIndex = from;
  return pattern.exec(text);
}

function after(pattern: RegExp, text: string, from: number): number {
  return search(pattern, text, from) ? pattern.lastIndex : text.length;
}
