import type { Response } from "@crawl/core";
import { headerRecordOf, isHttpUrl, type RequestRecord } from "@crawl/core/internal";
import { urlTextOf } from "../transport/header-values.js";

/** A page that stays up for longer is meant to be read. */
const MAX_PROMPT_SECONDS = 3;
/** A later refresh is a time-out, and leads to nothing that the page stands for. */
const MAX_DELAY_SECONDS = 10;
/** A page may renew its cookie or its query on every load. After this many, it is taken as it is. */
const MOST_RELOADS = 2;
const MOST_NEW_QUERIES = 5;
const MENTIONS_REFRESH = /^quiv\s*=\s*["']?refresh/i;
const ENDS_OF_EQUIV = [Buffer.from("quiv"), Buffer.from("QUIV")];
const DELAY = /^\s*(?=[\d.])(\d*)[\d.]*(?:[;,]|\s+[;,]?|$)\s*(?:url\s*=\s*)?/i;

interface Refresh {
  target: URL;
  seconds: number;
}

/** Where a `Refresh` header or a `<meta>` soon sends a browser, unless it would get the same page there. */
export function refreshTargetOf(
  { redirects = [] }: RequestRecord,
  response: Response,
): URL | undefined {
  const refresh = refreshOf(response);
  if (!refresh) return undefined;
  const { target, seconds } = refresh;
  const page = new URL(response.url);
  if (pathOf(target) !== pathOf(page)) return target;
  if (seconds > MAX_PROMPT_SECONDS) return undefined;

  const earlier = redirects
    .map((url) => new URL(url))
    .filter((url) => pathOf(url) === pathOf(page));
  if (target.search !== page.search) return earlier.length < MOST_NEW_QUERIES ? target : undefined;
  const reloads = earlier.filter(({ search }) => search === page.search).length;
  return headerRecordOf(response)["set-cookie"] && reloads < MOST_RELOADS ? target : undefined;
}

/** Whether it is a page in its own right, though it refreshes to another. */
export function refreshesSlowly(response: Response): boolean {
  return (refreshOf(response)?.seconds ?? 0) > MAX_PROMPT_SECONDS;
}

function refreshOf(response: Response): Refresh | undefined {
  if (response.status < 200 || response.status > 299) return undefined;
  const { refresh, "content-type": type = "text/html" } = headerRecordOf(response);
  if (!/html/i.test(String(type))) return undefined;
  if (refresh === undefined && !mentionsRefresh(response.body)) return undefined;
  try {
    const value = refresh === undefined ? metaOf(response) : urlTextOf([refresh].flat()[0] ?? "");
    const delay = DELAY.exec(value.slice(0, 100));
    if (!delay || Number(delay[1]) > MAX_DELAY_SECONDS) return undefined;
    const href = unquoted(value.slice(delay[0].length));
    // Only a <meta> goes by the page's <base>.
    const target = new URL(
      href && refresh === undefined ? response.urljoin(href) : href,
      response.url,
    );
    return isHttpUrl(target) ? { target, seconds: Number(delay[1]) } : undefined;
  } catch {
    // As in a browser, a refresh that cannot be read leaves the page standing.
    return undefined;
  }
}

/** Spares nearly every page the cost of a tree. The letter q is rare, and quick to search for. */
function mentionsRefresh({ buffer, byteOffset, length }: Uint8Array): boolean {
  const page = Buffer.from(buffer, byteOffset, length);
  return ENDS_OF_EQUIV.some((letters) => {
    for (let at = page.indexOf(letters); at >= 0; at = page.indexOf(letters, at + 1))
      if (MENTIONS_REFRESH.test(page.toString("latin1", at, at + 256))) return true;
    return false;
  });
}

/** A value such as `0; url='/next'`. */
function metaOf(response: Response): string {
  const metas = response.css("meta[http-equiv][content]:not(noscript meta, template meta)");
  const meta = metas.find(
    ({ attrib }) => /^refresh$/i.test(attrib["http-equiv"]!) && /^\s*[\d.]/.test(attrib.content!),
  );
  return meta?.attrib.content ?? "";
}

function unquoted(href: string): string {
  return /^["']/.test(href) ? href.split(href[0]!, 2)[1]! : href;
}

function pathOf({ origin, pathname }: URL): string {
  return origin + pathname;
}
