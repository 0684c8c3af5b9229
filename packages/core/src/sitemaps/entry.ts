/** One thing that a sitemap or a feed lists. */
export interface SitemapEntry {
  /** An index lists sitemaps. Elsewhere, only a file that is named as one is taken for one. */
  kind: "page" | "sitemap";
  /** The address of the page or the sitemap. */
  url: string;
  /** As it was written. A feed gives its entry's date. */
  lastmod?: string;
  /** As it was written, such as `"daily"`. */
  changefreq?: string;
  /** As it was written, such as `"0.8"`. */
  priority?: string;
  /** The same page in other languages. */
  alternates: string[];
}

/** Turns text into entries, a piece at a time. Their addresses are still as they were written. */
export interface EntryReader {
  /** Whether the text so far has shown itself to be a sitemap, even one with no entries. */
  readonly isSitemap: boolean;
  /** Whether the text, once ended, lacks its end. */
  readonly isCutShort: boolean;
  write(text: string): SitemapEntry[];
  end(): SitemapEntry[];
}
