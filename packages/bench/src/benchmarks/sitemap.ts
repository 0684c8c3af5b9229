import { gzipSync } from "node:zlib";
import { Response, SitemapSpider } from "@crawl/core";
import type { Figure } from "../figure.js";
import { liveBytes, MEGABYTE } from "../memory.js";

const URLS = 50_000;

class Shop extends SitemapSpider {
  override parse(): void {}
}

/** The largest sitemap that the protocol allows: 50,000 URLs, in nearly 50 MB. */
export default async function sitemap(): Promise<Figure[]> {
  const response = new Response("https://example.com/sitemap.xml.gz", { body: gzippedSitemap() });
  const spider = new Shop();

  const startMs = performance.now();
  const kept = [];
  const before = liveBytes();
  for await (const request of spider.parseSitemap(response)) kept.push(request);
  const seconds = (performance.now() - startMs) / 1000;
  const keptBytes = liveBytes() - before;
  const count = kept.splice(0).length;

  const idle = liveBytes();
  let peak = 0;
  let read = 0;
  for await (const _ of spider.parseSitemap(response)) {
    if (++read % 2500 === 0) peak = Math.max(peak, liveBytes() - idle);
  }
  return [
    { name: "requests from a 48 MB sitemap", value: count, atLeast: URLS, atMost: URLS },
    { name: "time to read it", value: seconds, unit: "s" },
    { name: "most memory held while reading", value: peak / MEGABYTE, unit: "MB", atMost: 5 },
    {
      name: "memory held by all its requests",
      value: keptBytes / MEGABYTE,
      unit: "MB",
      atMost: 25,
    },
  ];
}

function gzippedSitemap(): Buffer {
  const image = `<image:image><image:caption>${"A caption. ".repeat(72)}</image:caption></image:image>`;
  const entries = Array.from(
    { length: URLS },
    (_, n) =>
      `<url><loc>https://example.com/products/${n}</loc><lastmod>2030-01-01T00:00:00Z</lastmod>${image}</url>\n`,
  );
  return gzipSync(`<urlset>${entries.join("")}</urlset>`);
}
