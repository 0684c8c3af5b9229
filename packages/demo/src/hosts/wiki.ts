import { gzipSync } from "node:zlib";
import { type Host, type Incoming, json, page, type Reply, robots } from "../host.js";

const PARTS = 4;
const PART_SIZE = 250;
const FIRST_EDIT_MS = Date.UTC(2024, 0, 1);
const DAY_MS = 86_400_000;

/** A thousand articles behind a sitemap index. `POST /edit` changes a hundred of them. */
export class Wiki implements Host {
  readonly latencyMs = 0;
  readonly #revisions = Array.from({ length: PARTS * PART_SIZE }, () => 1);
  #edits = 0;

  reply({ origin, pathname }: URL, { method }: Incoming): Reply | undefined {
    if (method === "POST" && pathname === "/edit") return json(this.edit());
    if (pathname === "/") return page("Wiki", '<a href="/sitemap-index.xml">Sitemaps</a>');
    if (pathname === "/robots.txt") return robots(`Sitemap: ${origin}/sitemap-index.xml`);
    if (pathname === "/sitemap-index.xml") return index(origin);
    const part = Number(/^\/sitemap-(\d)\.xml\.gz$/.exec(pathname)?.[1]);
    if (part < PARTS) return this.#sitemap(origin, part);
    const id = Number(/^\/article\/(\d+)$/.exec(pathname)?.[1]);
    const revision = this.#revisions[id];
    return revision ? page(`Article ${id}`, `<p class="revision">${revision}</p>`) : undefined;
  }

  /** Changes a hundred articles, and gives their paths. */
  edit(): string[] {
    const tenth = this.#edits++ % 10;
    const ids = [...this.#revisions.keys()].filter((id) => id % 10 === tenth);
    for (const id of ids) this.#revisions[id]!++;
    return ids.map((id) => `/article/${id}`);
  }

  #sitemap(origin: string, part: number): Reply {
    const entries = Array.from({ length: PART_SIZE }, (_, offset) => {
      const id = part * PART_SIZE + offset;
      const lastmod = new Date(FIRST_EDIT_MS + this.#revisions[id]! * DAY_MS).toISOString();
      return `<url><loc>${origin}/article/${id}</loc><lastmod>${lastmod}</lastmod></url>`;
    });
    return { type: "application/gzip", body: gzipSync(xml("urlset", entries)) };
  }
}

function index(origin: string): Reply {
  const entries = Array.from(
    { length: PARTS },
    (_, part) => `<sitemap><loc>${origin}/sitemap-${part}.xml.gz</loc></sitemap>`,
  );
  return { type: "application/xml", body: xml("sitemapindex", entries) };
}

function xml(root: string, entries: string[]): string {
  return `<${root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n${entries.join("\n")}\n</${root}>\n`;
}
