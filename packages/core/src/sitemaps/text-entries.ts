import type { EntryReader, SitemapEntry } from "./entry.js";

/** Reads a text sitemap, which has a URL on each line. */
export class TextEntries implements EntryReader {
  readonly isSitemap = false;
  isCutShort = false;
  #unfinished = "";
  #lastUrl = "";

  write(text: string): SitemapEntry[] {
    const lines = text.split(/[\r\n]/);
    lines[0] = this.#unfinished + lines[0];
    this.#unfinished = lines.pop()!;
    const entries = lines.flatMap(entryOn);
    this.#lastUrl = entries.at(-1)?.url ?? this.#lastUrl;
    return entries;
  }

  end(): SitemapEntry[] {
    // A list has no closing tag, so a cut shows only if it falls in an origin: `https://exam`.
    const last = this.#unfinished.trim();
    const [origin = ""] = /^https?:\/\/[^/?#]+/i.exec(this.#lastUrl) ?? [];
    this.isCutShort = last !== "" && last !== origin && origin.startsWith(last);
    return this.isCutShort ? [] : entryOn(last);
  }
}

/** Lists that came out of a spreadsheet have quotes, and further columns after a tab. */
function entryOn(line: string): SitemapEntry[] {
  const [cell = ""] = line.trim().split("\t", 1);
  const url = /^"([^"]*)"/.exec(cell)?.[1] ?? cell;
  return url && !url.startsWith("#") ? [{ kind: "page", url, alternates: [] }] : [];
}
