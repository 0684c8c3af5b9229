import { cssValues, indexHtml } from "@crawl/core/internal";
import { parse } from "parse5";
import type { Figure } from "../figure.js";
import { xpathAgainstCss } from "../parsing/query-pairs.js";
import { documentOf, medianTimesMs } from "../parsing/timing.js";
import { realPages } from "../real-pages.js";

const CARD = `<li class="card"><a href="/item?id=1&amp;from=list"><img src="/1.png" alt="An item">
  <h2>An item</h2></a><p>${"Some <b>words</b> about it, and more of them. ".repeat(4)}</p></li>\n`;

/** What it costs to read a page: those in `CRAWL_PAGES`, or else one made up. */
export default function selectors(): Figure[] {
  const real = realPages();
  const madeUp = Buffer.from(`<!doctype html><title>Items</title><ul>${CARD.repeat(150)}</ul>`);
  const pages = real ?? Array<Buffer>(25).fill(madeUp);
  // The worst fallback: the index gives up only at the very end.
  const declined = pages.map((page) => Buffer.concat([page, Buffer.from("<frameset>")]));
  const each = (bodies: Buffer[], read: (body: Buffer) => unknown) => () => {
    for (const body of bodies) read(body);
  };

  const [cssMs, xpathMs] = medianTimesMs(61, [each(pages, readByCss), each(pages, readByXpath)]);
  const [parse5Ms, fallbackMs] = medianTimesMs(11, [
    each(declined, (body) => parse(body.toString(), { scriptingEnabled: false })),
    each(declined, documentOf),
  ]);
  const kilobytes = Buffer.concat(pages).length / 1000 / pages.length;
  const fallbacks = pages.filter((page) => !indexHtml(page)).length;
  return [
    {
      name: `average of ${pages.length} ${real ? "real" : "made-up"} pages`,
      value: kilobytes,
      unit: "KB",
    },
    { name: "index, title and links by CSS", value: cssMs / pages.length, unit: "ms", atMost: 1 },
    { name: "index, title and links by XPath", value: xpathMs / pages.length, unit: "ms" },
    ...xpathAgainstCss(pages),
    { name: "parse5 alone", value: parse5Ms / pages.length, unit: "ms" },
    { name: "pages left to parse5", value: (100 * fallbacks) / pages.length, unit: "%", atMost: 2 },
    {
      name: "a fallback against parse5 alone",
      value: fallbackMs / parse5Ms,
      unit: "times",
      atMost: 1.3,
    },
  ];
}

function readByCss(body: Buffer): unknown {
  const page = documentOf(body);
  return [page.css("title::text").get(), cssValues(page, "a::attr(href)", [])];
}

function readByXpath(body: Buffer): unknown {
  const page = documentOf(body);
  return [page.xpath("//title/text()").get(), page.xpath("//a/@href").getAll()];
}
