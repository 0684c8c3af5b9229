import type { Response } from "@crawl/core";
import { headerRecordOf, isHttpUrl } from "@crawl/core/internal";
import { urlTextOf } from "../transport/header-values.js";

/** A page that stays up for longer is meant to be read. */
const MAX_DELAY_SECONDS = 10;
const SCANNED_BYTES = 65_536;
const MENTIONS_REFRESH = /^quiv\s*=\s*["']?refresh/i;
const LETTER_Q = [...Buffer.from("qQ")];
const DELAY = /^\s*(?=[\d.])(\d*)[\d.]*(?:[;,]|\s+[;,]?)\s*(?:url\s*=\s*)?/i;

/** Where a `Refresh` header or a `<meta>` promptly sends a browser, unless to the page itself. */
export function refreshTargetOf(response: Response): URL | undefined {
  if (response.status < 200 || response.status > 299) return undefined;
  const { refresh, "content-type": type = "text/html" } = headerRecordOf(response);
  if (!/html/i.test(String(type))) return undefined;
  if (refresh === undefined && !mentionsRefresh(response.body)) return undefined;

  const target = refresh === undefined ? fromMeta(response) : fromHeader(refresh, response.url);
  if (!isHttpUrl(target)) return undefined;
  return pageOf(target) === pageOf(new URL(response.url)) ? undefined : target;
}

/** Spares nearly every page the cost of a tree. The letter q is rare, and quick to search for. */
function mentionsRefresh({ buffer, byteOffset, length }: Uint8Array): boolean {
  const start = Buffer.from(buffer, byteOffset, Math.min(length, SCANNED_BYTES));
  return LETTER_Q.some((letter) => {
    for (let at = start.indexOf(letter); at >= 0; at = start.indexOf(letter, at + 1)) {
      const isInEquiv = (start[at + 2]! | 0x20) === 0x69 && (start[at + 3]! | 0x20) === 0x76;
      if (isInEquiv && MENTIONS_REFRESH.test(start.toString("latin1", at, at + 256))) return true;
    }
    return false;
  });
}

function fromHeader(header: string | string[], base: string): URL | null {
  const href = promptHrefOf(urlTextOf([header].flat()[0] ?? ""));
  return href ? URL.parse(href, base) : null;
}

function fromMeta(response: Response): URL | null {
  try {
    const metas = response.css("meta[http-equiv][content]:not(noscript meta, template meta)");
    const meta = metas.find(
      ({ attrib }) => /^refresh$/i.test(attrib["http-equiv"]!) && /^\s*[\d.]/.test(attrib.content!),
    );
    const href = promptHrefOf(meta?.attrib.content ?? "");
    return href ? new URL(response.urljoin(href)) : null;
  } catch {
    // As in a browser, a refresh that cannot be read leaves the page standing.
    return null;
  }
}

/** The URL in a value such as `0; url='/next'`. */
function promptHrefOf(value: string): string | undefined {
  const delay = DELAY.exec(value.slice(0, 100));
  if (!delay || Number(delay[1]) > MAX_DELAY_SECONDS) return undefined;
  const href = value.slice(delay[0].length);
  return /^["']/.test(href) ? href.split(href[0]!, 2)[1] : href;
}

function pageOf({ origin, pathname, search }: URL): string {
  return origin + pathname + search;
}
