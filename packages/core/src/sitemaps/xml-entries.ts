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

  constructor() {
    const handler: Partial<Handler> = {
      onopentag: (name, attributes) => this.#open(name, attributes),
      ontext: (text) => this.#addText(text),
      onclosetag: () => this.#close(),
    };
    this.#parser = new Parser(handler, { xmlMode: true, lowerCaseTags: true });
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

  #addText(text: string): void {
    if (this.#isEnding) return;
    if (this.#field) this.#field.text += text;
    else if (this.#entry) this.#entry.raw.bareText += text;
  }

  #close(): void {
    const entry = this.#entry;
    if (this.#depth === entry?.depth) this.#finish();
    else if (entry && this.#field && this.#depth === entry.depth + 1) {
      entry.raw.fields.push(this.#field);
      this.#field = undefined;
    }
    if (--this.#depth === this.#rootDepth) this.#rootDepth = Infinity;
  }

  #finish(): void {
    for (const entry of this.#dialect.read(this.#entry!.raw)) this.#finished.push(entry);
    this.#entry = undefined;
  }
}
