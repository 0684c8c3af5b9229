import type { SitemapEntry } from "./entry.js";

/** A child element of an entry, with all the text inside it. */
export interface Field {
  name: string;
  attributes: Record<string, string>;
  text: string;
}

/** An entry's element, as it was written. */
export interface RawEntry {
  element: string;
  fields: Field[];
  /** The text that is in no field. */
  bareText: string;
}

/** One XML format that lists URLs. Namespaces are ignored, since so many files get them wrong. */
export interface Dialect {
  /** The names of the elements that are entries. */
  entries: readonly string[];
  read(raw: RawEntry): SitemapEntry[];
}

export const SITEMAP: Dialect = {
  entries: ["url", "sitemap"],
  read(raw) {
    const locs = raw.fields.filter(({ name }) => name === "loc").map(({ text }) => text);
    const details = {
      kind: raw.element === "sitemap" ? ("sitemap" as const) : ("page" as const),
      lastmod: textOf(raw, "lastmod"),
      changefreq: textOf(raw, "changefreq"),
      priority: textOf(raw, "priority"),
      // With several addresses in one entry, there is no telling whose these are.
      alternates: locs.length > 1 ? [] : alternateLinks(raw).map(({ href }) => href!),
    };
    return (locs.length > 0 ? locs : [raw.bareText]).map((url) => ({ url, ...details }));
  },
};

const RSS: Dialect = {
  entries: ["item"],
  read(raw) {
    const guid = textOf(raw, "guid");
    const permalink = guid && /^https?:/i.test(guid) ? guid : undefined;
    const url = textOf(raw, "link") ?? pageLink(raw) ?? permalink;
    return feedEntry(url, textOf(raw, "atom:updated", "a10:updated", "dc:date", "pubdate"));
  },
};

const ATOM: Dialect = {
  entries: ["entry"],
  read: (raw) => feedEntry(pageLink(raw), textOf(raw, "updated", "modified", "published")),
};

/** By the name of the root element. */
export const DIALECTS: ReadonlyMap<string, Dialect> = new Map([
  ["urlset", SITEMAP],
  ["sitemapindex", SITEMAP],
  ["rss", RSS],
  ["rdf", RSS],
  ["feed", ATOM],
]);

function feedEntry(url = "", lastmod?: string): SitemapEntry[] {
  return [{ kind: "page", url, lastmod, alternates: [] }];
}

/** The text of the first of these fields that has any. */
function textOf({ fields }: RawEntry, ...names: string[]): string | undefined {
  for (const name of names) {
    const text = fields.find((field) => field.name === name && field.text.trim())?.text.trim();
    // A copy, since a slice that waits in a queue would keep its part of the file in memory.
    if (text) return Buffer.from(text).toString();
  }
  return undefined;
}

function pageLink(raw: RawEntry): string | undefined {
  const links = alternateLinks(raw);
  return (links.find(({ type = "html" }) => type.includes("html")) ?? links[0])?.href;
}

function alternateLinks({ fields }: RawEntry): Record<string, string>[] {
  return fields
    .filter(({ name }) => name === "link" || name.endsWith(":link"))
    .map(({ attributes }) => attributes)
    .filter(({ href, rel = "alternate" }) => href && rel === "alternate");
}
