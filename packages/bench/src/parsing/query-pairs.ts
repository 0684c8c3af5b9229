import type { Selector } from "@crawl/core";
import type { Figure } from "../figure.js";
import { median } from "../median.js";
import { cpuTimeMs, documentOf } from "./timing.js";

const ROUNDS = 41;

/** Queries that find the same things. In a list, the second is asked of each result of the first. */
const PAIRS: [css: string[], xpath: string[]][] = [
  [["title::text"], ["//title/text()"]],
  [["a::attr(href)"], ["//a/@href"]],
  [["p ::text"], ["//p//text()"]],
  [["div a::text"], ["//div//a/text()"]],
  [["ul > li > a::attr(href)"], ["//ul/li/a/@href"]],
  [['meta[name="description"]::attr(content)'], ['//meta[@name="description"]/@content']],
  [['div[class="content"] ::text'], ['//div[@class="content"]//text()']],
  [['[class*="title"]::text'], ['//*[contains(@class, "title")]/text()']],
  [['a[href^="http"]::attr(href)'], ['//a[starts-with(@href, "http")]/@href']],
  [['a[href*="http"]::attr(href)'], ['//a/@href[contains(., "http")]']],
  [[":is(h1, h2, h3) ::text"], ["//*[self::h1 or self::h2 or self::h3]//text()"]],
  [["div.content p::text"], ['//div[has-class("content")]//p/text()']],
  [
    [".title::text"],
    ['//*[contains(concat(" ", normalize-space(@class), " "), " title ")]/text()'],
  ],
  [['a:contains("More")::attr(href)'], ['//a[contains(., "More")]/@href']],
  [["li:first-of-type > a::text"], ["//li[1]/a/text()"]],
  [["a:has(img)::attr(href)"], ["//a[.//img]/@href"]],
  [["h2 + p::text"], ["//h2/following-sibling::*[1][self::p]/text()"]],
  [["h1::text, h2::text, h3::text"], ["//h1/text() | //h2/text() | //h3/text()"]],
  [
    ["li", "a::attr(href)"],
    ["//li", ".//a/@href"],
  ],
  [
    ["p", "::text"],
    ["//p", ".//text()"],
  ],
];

/** The processor time of the queries alone. Each is asked once of a page, as a spider asks it. */
export function xpathAgainstCss(bodies: Buffer[]): Figure[] {
  checkPairs(bodies.map(documentOf));
  const timesMs = PAIRS.map(() => ({ css: [] as number[], xpath: [] as number[] }));
  for (let round = 0; round < ROUNDS; round++) {
    const pages = { css: bodies.map(documentOf), xpath: bodies.map(documentOf) };
    PAIRS.forEach(([css, xpath], at) => {
      timesMs[at]!.css.push(cpuTimeMs(() => ask(pages.css, "css", css)));
      timesMs[at]!.xpath.push(cpuTimeMs(() => ask(pages.xpath, "xpath", xpath)));
    });
  }
  const ratios = timesMs.map(({ css, xpath }) => median(xpath) / median(css));
  const mean = ratios.reduce((sum, ratio) => sum + ratio) / ratios.length;
  return [
    { name: "XPath against CSS", value: mean, unit: "times", atMost: 1.5 },
    {
      name: `the same, for the worst of ${ratios.length} pairs`,
      value: Math.max(...ratios),
      unit: "times",
    },
  ];
}

function checkPairs(pages: Selector[]): void {
  for (const [css, xpath] of PAIRS) {
    if (JSON.stringify(ask(pages, "css", css)) !== JSON.stringify(ask(pages, "xpath", xpath))) {
      throw new Error(`${css.join(", then ")} and ${xpath.join(", then ")} find different things.`);
    }
  }
}

function ask(pages: Selector[], language: "css" | "xpath", [outer, inner]: string[]): unknown {
  return pages.map((page) => {
    const found = page[language](outer!);
    return inner ? found.map((each) => each[language](inner).getAll()) : found.getAll();
  });
}
