import { decodeEntities } from "@crawl/html";
import { type Handler, Parser } from "htmlparser2";
import { DIALECTS, type Dialect, type RawEntry, type Field, SITEMAP } from "./dialects.js";
import type { EntryReader, SitemapEntry } from "./entry.js";

/** The parser's time per element grows with the depth. Real sitemaps nest five or six deep. */
const MAX_DEPTH = 256;

/** Reads a sitemap, an index or a feed. Only the entry that it is in the middle of is in memory. */
export class XmlEntries implements EntryReader {
  isSitemap = false;
  isCutShort = false;

  readonly #parser: Parser;
  readonly #finished: SitemapEntry[] = [];
  #dialect: Dialect = SITEMAP;
  #depth = 0;
  /** The depth around the root element, while that is open. */
  #rootDepth = Infinity;
  #entry: { raw: RawEntry; depth: number; prefix: string } | undefined;
  #field: Field | undefined;
  /** The last few characters, which tell whether the text ends in a closing tag. */
  #tail = "";
  #isEnding = false;
  #hasElement = false;
  #isInCdata = false;
  readonly #fileUrl: string;
  /** The `xml:base` in force at each depth, if there is one. */
  readonly #bases: (string | undefined)[] = [undefined];

  constructor(fileUrl: string) {
    this.#fileUrl = fileUrl;
    const handler: Partial<Handler> = {
      onopentag: (name, attributes) => this.#open(name, attributes),
      ontext: (text) => this.#addText(text),
      onclosetag: () => this.#close(),
      oncdatastart: () => (this.#isInCdata = true),
      oncdataend: () => (this.#isInCdata = false),
    };
    // The parser would decode only XML's five entities, and sites write HTML's too.
    this.#parser = new Parser(handler, {
      xmlMode: true,
      lowerCaseTags: true,
      decodeEntities: false,
    });
  }

  write(text: string): SitemapEntry[] {
    this.#tail = (this.#tail + text.slice(-64)).slice(-64);
    this.#parser.write(text);
    return this.#finished.splice(0);
  }

  end(): SitemapEntry[] {
    this.isCutShort =
      !this.#hasElement || this.#entry !== undefined || this.#depth > this.#rootDepth;
    // Drop a field that the file ends in: half of an address would lead to the wrong page.
    if (!/<\/[\w:]+$/.test(this.#tail)) {
      this.#field = undefined;
      this.#isEnding = true;
      if (this.#entry) this.#entry.raw.bareText = "";
    }
    this.#parser.end();
    return this.#finished.splice(0);
  }

  #open(qualifiedName: string, attributes: Record<string, string>): void {
    this.#hasElement = true;
    if (++this.#depth > MAX_DEPTH) {
      throw new Error(`The sitemap nests elements more than ${MAX_DEPTH} deep.`);
    }
    for (const key in attributes) attributes[key] = decoded(attributes[key]!);
    this.#noteBase(attributes["xml:base"]);
    const prefix = qualifiedName.slice(0, qualifiedName.indexOf(":") + 1);
    const name = qualifiedName.slice(prefix.length);
    const entry = this.#entry;
    if (entry && this.#depth === entry.depth + 1 && name === entry.raw.element) {
      this.#finish(); // It was never closed, and this is the next.
    }
    if (!this.#entry) this.#openOutsideEntry(name, prefix);
    else if (this.#depth === this.#entry.depth + 1) {
      // An extension's element keeps its prefix, so that `image:loc` is not taken for `loc`.
      const isOwn = prefix === this.#entry.prefix;
      this.#field = { name: isOwn ? name : qualifiedName, attributes, text: "" };
    }
  }

  #noteBase(declared: string | undefined): void {
    const outer = this.#bases[this.#depth - 1];
    const own = declared === undefined ? null : URL.parse(declared, outer ?? this.#fileUrl);
    this.#bases[this.#depth] = own?.href ?? outer;
  }

  #openOutsideEntry(name: string, prefix: string): void {
    const dialect = DIALECTS.get(name);
    if (dialect && !this.isSitemap) {
      this.isSitemap = true;
      this.#dialect = dialect;
      this.#rootDepth = this.#depth - 1;
    } else if (this.#dialect.entries.includes(name)) {
      const raw = { element: name, fields: [], bareText: "" };
      this.#entry = { raw, depth: this.#depth, prefix };
    }
  }

  /** Text is decoded once it is whole, since an entity may come in two pieces. */
  #addText(piece: string): void {
    if (this.#isEnding) return;
    const text = this.#isInCdata ? piece.replaceAll("&", "&amp;") : piece;
    if (this.#field) this.#field.text += text;
    else if (this.#entry) this.#entry.raw.bareText += text;
  }

  #close(): void {
    const entry = this.#entry;
    if (this.#depth === entry?.depth) this.#finish();
    else if (entry && this.#field && this.#depth === entry.depth + 1) {
      entry.raw.fields.push(finished(this.#field, this.#bases[this.#depth]));
      this.#field = undefined;
    }
    if (--this.#depth === this.#rootDepth) this.#rootDepth = Infinity;
  }

  #finish(): void {
    const { raw } = this.#entry!;
    raw.bareText = decoded(raw.bareText);
    for (const entry of this.#dialect.read(raw)) this.#finished.push(entry);
    this.#entry = undefined;
  }
}

/** Decodes a field's text, and resolves its address against any `xml:base`. */
function finished(field: Field, base: string | undefined): Field {
  field.text = decoded(field.text);
  if (base === undefined) return field;
  const resolved = (link: string): string => URL.parse(link, base)?.href ?? link;
  const { name, attributes, text } = field;
  if (attributes.href !== undefined) attributes.href = resolved(attributes.href);
  if ((name === "link" || name === "loc") && text.trim()) field.text = resolved(text);
  return field;
}

function decoded(text: string): string {
  return text.includes("&") ? decodeEntities(text) : text;
}
