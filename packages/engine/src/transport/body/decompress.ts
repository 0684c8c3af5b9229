import { isUtf8 } from "node:buffer";
import type { HeaderRecord } from "@crawl/core/internal";
import { isJson } from "../../lib/is-json.js";
import { membersOf } from "../header-values.js";
import { bodyTooLarge } from "../limits.js";
import { type BodyLimit, TransportError } from "../transport.js";
import { brotli, type Decoded, gzip, isGzip, isZlib, rawDeflate, zlibDeflate } from "./codecs.js";
import { isZstd, zstd } from "./zstd.js";

/** zstd is decoded in JavaScript, so the others are quicker. */
export const ACCEPT_ENCODING = "gzip, deflate, br, zstd;q=0.5";

export const CODINGS = new Set(["gzip", "x-gzip", "deflate", "br", "zstd"]);
/** Real servers compress once, or twice by mistake. Each layer may cost a body of the full size. */
const MAX_LAYERS = 5;
const ENDS_MARKUP = /<\/(html|urlset|sitemapindex|rss|feed)>\s*$/i;
const ENDS_JSON = /[\]}]\s*$/;
/** What a script may print by accident before its compressed output begins. */
const STRAY_START = /^(\xef\xbb\xbf|[ \t\r\n])*/;

export interface UnpackLimit extends BodyLimit {
  /** The input is only the start of what was sent. */
  isPartial: boolean;
}

export function isCompressed(body: Buffer, headers: HeaderRecord): boolean {
  return body.length > 0 && ("content-encoding" in headers || isGzippedPage(body, headers));
}

/** Undoes each coding. The label only says that there may be one: the bytes say which. */
export async function decompress(
  body: Buffer,
  headers: HeaderRecord,
  limit: UnpackLimit,
): Promise<Buffer> {
  const codings = membersOf(headers["content-encoding"]).filter((name) => CODINGS.has(name));
  if (codings.length > MAX_LAYERS) {
    throw new TransportError(
      "protocol",
      "never",
      `The body is compressed ${codings.length} times.`,
    );
  }
  for (const coding of codings.reverse()) body = await undoCoding(body, coding, limit);
  return isGzippedPage(body, headers) ? undoCoding(body, "gzip", limit) : body;
}

/** No page or JSON text begins so. Any other type may be a file that is wanted as it is. */
function isGzippedPage(body: Buffer, headers: HeaderRecord): boolean {
  return isGzip(body) && /html|json/i.test(String(headers["content-type"]));
}

async function undoCoding(input: Buffer, coding: string, limit: UnpackLimit): Promise<Buffer> {
  const decoded = input.length > 0 ? await decode(input, coding, limit.maxBytes) : undefined;
  if (!decoded) return input;
  const { outcome, output } = decoded;
  if (outcome === "ended") return output;
  if (outcome === "full") {
    if (limit.truncate) return output.subarray(0, limit.maxBytes);
    throw bodyTooLarge(limit.maxBytes);
  }
  if (outcome === "corrupt") {
    throw new TransportError("protocol", "later", `The body is not valid ${coding} data.`);
  }
  // Some servers flush their last byte and never close the stream.
  if (limit.isPartial || isWholeDocument(output)) return output;
  throw new TransportError("connection", "later", `The body's ${coding} data is cut short.`);
}

function isWholeDocument(bytes: Buffer): boolean {
  const end = bytes.subarray(-64).toString("latin1");
  return ENDS_JSON.test(end) ? isJson(bytes) : ENDS_MARKUP.test(end);
}

/** Gives nothing if the input is not compressed after all. */
async function decode(
  input: Buffer,
  coding: string,
  maxBytes: number,
): Promise<Decoded | undefined> {
  const tidied = input.subarray(STRAY_START.exec(input.toString("latin1", 0, 64))![0].length);
  if (isGzip(tidied)) return gzip(tidied, maxBytes);
  if (isZstd(input)) return zstd(input, maxBytes);

  // The rest have no signature to speak of, so each is tried.
  const deflate = isZlib(input) ? zlibDeflate : rawDeflate;
  const [likely, unlikely] = coding === "br" ? [brotli, deflate] : [deflate, brotli];
  const isLabelled = coding === "br" || coding === "deflate" || isZlib(input);
  const isText = looksLikeText(input);
  const isExact = ({ outcome, used }: Decoded): boolean =>
    outcome === "ended" && used >= input.length - (isZlib(input) ? 6 : 0);

  const first = await likely(input, maxBytes);
  if (isExact(first) || first.outcome === "full") return first;
  // Brotli stores a short text as it is, behind a few bytes that are no UTF-8.
  if (isText) return isLabelled && first.outcome === "cut" && !isUtf8(input) ? first : undefined;
  if (isLabelled && first.outcome === "ended") return first;
  const second = await unlikely(input, maxBytes);
  if (isExact(second) || second.outcome === "full") return second;
  return isLabelled ? first : undefined;
}

/** Whether the start is free of the control bytes that the MIME Sniffing standard calls binary. */
function looksLikeText(input: Buffer): boolean {
  const isBinary = (byte: number): boolean => byte < 32 && ![9, 10, 12, 13, 27].includes(byte);
  return !input.subarray(0, 512).some(isBinary);
}
