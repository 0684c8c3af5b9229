import { beginningOf } from "../checks/excerpt.js";
import { contentTypeOf } from "../response/header-record.js";
import { headerRecordOf, type Response } from "../response/response.js";
import { isNamedAsSitemap, listedUrl } from "./address.js";
import { CutShortError } from "./cut-short.js";
import { decodeChunks } from "./decode-chunks.js";
import type { EntryReader, SitemapEntry } from "./entry.js";
import { TextEntries } from "./text-entries.js";
import { unpack } from "./unpack.js";
import { XmlEntries } from "./xml-entries.js";

export interface ReadOptions {
  /** The most that it may unpack to. */
  maxBytes: number;
  /** Told of whatever is wrong with a file that could still be read. */
  warn(problem: string): void;
}

/**
 * The entries of a sitemap, an index or a feed, as they are read. Throws if it is none of those,
 * or, after the entries that it has, if it is cut short.
 */
export async function* readSitemap(
  response: Response,
  { maxBytes, warn }: ReadOptions,
): AsyncGenerator<SitemapEntry> {
  const base = new URL(response.url);
  const texts = decodeChunks(
    unpack(response.body, maxBytes),
    contentTypeOf(headerRecordOf(response)),
  );
  const file = new SitemapFile(response.url);
  let usable = 0;
  let unusable = 0;
  let firstUnusable: string | undefined;
  for await (const entries of file.read(texts)) {
    for (const entry of entries) {
      const url = listedUrl(entry.url, base);
      if (url === undefined) {
        unusable++;
        firstUnusable ??= entry.url;
        continue;
      }
      usable++;
      yield {
        ...entry,
        kind: isNamedAsSitemap(url) ? "sitemap" : entry.kind,
        url,
        alternates: entry.alternates.flatMap((each) => listedUrl(each, base) ?? []),
      };
    }
  }

  const { reader, beginning } = file;
  if (reader?.isCutShort) {
    throw new CutShortError(`The sitemap is cut short. Entries read: ${usable}.`);
  }
  if (reader && !reader.isSitemap && usable === 0) {
    throw new Error(`This is not a sitemap or a feed. It begins ${quoted(beginning)}.`);
  }
  if (!reader) warn("The sitemap is empty.");
  if (firstUnusable === undefined) return;
  warn(
    `Entries left out for want of an http(s) URL: ${unusable}. The first is ${quoted(firstUnusable)}.`,
  );
}

/** Whether the first element is that of a sitemap or an index. A feed is a page in its own right. */
export async function isSitemap(response: Response, maxBytes: number): Promise<boolean> {
  try {
    for await (const text of decodeChunks(unpack(response.body, maxBytes), undefined)) {
      const root = /<(?:[\w-]+:)?([a-z]+)/i.exec(text)?.[1]?.toLowerCase();
      return root === "urlset" || root === "sitemapindex";
    }
  } catch {
    // What cannot be unpacked is left to the page's own callback.
  }
  return false;
}

/** Chooses a reader by the first text, and feeds it. */
class SitemapFile {
  reader: EntryReader | undefined;
  beginning = "";
  readonly #url: string;

  constructor(url: string) {
    this.#url = url;
  }

  async *read(texts: AsyncIterable<string>): AsyncGenerator<SitemapEntry[]> {
    for await (const text of texts) {
      if (!this.reader && text.trim()) {
        this.beginning = text;
        // A script's warnings may come before the markup.
        const isXml = /^\s*<|<(?:\?xml|urlset|sitemapindex|rss|feed)\b/i.test(text);
        this.reader = isXml ? new XmlEntries(this.#url) : new TextEntries();
      }
      if (this.reader) yield this.reader.write(text);
    }
    if (this.reader) yield this.reader.end();
  }
}

function quoted(text: string): string {
  return JSON.stringify(beginningOf(text.trim(), 80));
}
