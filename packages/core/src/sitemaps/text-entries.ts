import type { EntryReader, SitemapEntry } from "./entry.js";

/** Reads a text sitemap, which has a URL on each line. */
export class TextEntries implements EntryReader {
  readonly isSitemap = false;
  readonly isCutShort = false;
  #unfinished = "";

  write(text: string): SitemapEntry[] {
    const lines = text.split(/[\r\n]/);
    lines[0] = this.#unfinished + lines[0];
    this.#unfinished = lines.pop()!;
    return lines.flatMap(entryOn);
  }

  end(): SitemapEntry[] {
    return entryOn(this.#unfinished);
  }
}

/** Lists that came out of a spreadsheet have quotes, and further columns after a tab. */
function entryOn(line: string): SitemapEntry[] {
  const [cell = ""] = line.trim().split("\t", 1);
  const url = /^"([^"]*)"/.exec(cell)?.[1] ?? cell;
  return url && !url.startsWith("#") ? [{ kind: "page", url, alternates: [] }] : [];
}
