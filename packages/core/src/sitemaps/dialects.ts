import type { SitemapEntry } from "./entry.js";

/** A child element of an entry, with all the text inside it. */
export interface Field {
  name: string;
  attributes: Record<string, string>;
  text: string;
}

/** An entry's element, as it was written. */
export interface Draft {
  element: string;
  fields: Field[];
  /** The text that is in no field. */
  bareText: string;
}

/** One XML format that lists URLs. Namespaces are ignored, since so many files get them wrong. */
export interface Dialect {
  /** The names of the elements that are entries. */
  entries: readonly string[];
  read(draft: Draft): SitemapEntry[];
}

export const SITEMAP: Dialect = {
  entries: ["url", "sitemap"],
  read(draft) {
    const locs = draft.fields.filter(({ name }) => name === "loc").map(({ text }) => text);
    const details = {
      kind: draft.element === "sitemap" ? ("sitemap" as const) : ("page" as const),
      lastmod: textOf(draft, "lastmod"),
      changefreq: textOf(draft, "changefreq"),
      priority: textOf(draft, "priority"),
      // With several addresses in one entry, there is no telling whose these are.
      alternates: locs.length > 1 ? [] : alternateLinks(draft).map(({ href }) => href!),
    };
    return (locs.length > 0 ? locs : [draft.bareText]).map((url) => ({ url, ...details }));
  },
};

const RSS: Dialect = {
  entries: ["item"],
  read(draft) {
    const guid = textOf(draft, "guid");
    const permalink = guid && /^https?:/i.test(guid) ? guid : undefined;
    const url = textOf(draft, "link") ?? pageLink(draft) ?? permalink;
    return feedEntry(url, textOf(draft, "atom:updated", "a10:updated", "dc:date", "pubdate"));
  },
};

const ATOM: Dialect = {
  entries: ["entry"],
  read: (draft) => feedEntry(pageLink(draft), textOf(draft, "updated", "modified", "published")),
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
function textOf({ fields }: Draft, ...names: string[]): string | undefined {
  for (const name of names) {
    const text = fields.find((field) => field.name === name && field.text.trim())?.text.trim();
    // A copy, since a slice that waits in a queue would keep its part of the file in memory.
    if (text) return Buffer.from(text).toString();
  }
  return undefined;
}

function pageLink(draft: Draft): string | undefined {
  const links = alternateLinks(draft);
  return (links.find(({ type = "html" }) => type.includes("html")) ?? links[0])?.href;
}

function alternateLinks({ fields }: Draft): Record<string, string>[] {
  return fields
    .filter(({ name }) => name === "link" || name.endsWith(":link"))
    .map(({ attributes }) => attributes)
    .filter(({ href, rel = "alternate" }) => href && rel === "alternate");
}
