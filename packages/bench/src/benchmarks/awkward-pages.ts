import type { Selector } from "@crawl/core";
import type { Figure } from "../figure.js";
import { documentOf, medianTimesMs } from "../parsing/timing.js";

const GROWTH = 8;

interface Shape {
  size: number;
  markup: (size: number) => string;
  /** XPath if it starts with a slash, and otherwise CSS. */
  queries: string[];
}

const numbered = (size: number, piece: (n: number) => string): string =>
  Array.from({ length: size }, (_, n) => piece(n)).join("");

const NESTED = [
  ...["div div div a", "div:has(a)", "div:not(p div)"],
  ...["//div//a", "//div[.//a]", "//div[not(ancestor::p)]"],
];

const SHAPES: Record<string, Shape> = {
  siblings: {
    size: 100_000,
    markup: (size) => "<dt>a<dd>b".repeat(size / 2),
    queries: [
      ...["dd::text", "dd:nth-child(4n)", "dd:nth-last-of-type(2)", "dt ~ dd ~ dt", "dt + dd"],
      ...["dt:has(~ p)", "dd:not(p ~ dd)", "//dt/following-sibling::dd[1]"],
      ...["//dd/preceding-sibling::p[1]", "//dt/following::dd", "//dd[preceding::p]"],
      ...["//dt | //dd", "//dd[. = //dt]"],
    ],
  },
  // The first is indexed, and the second is left to parse5.
  nested: { size: 1000, markup: (size) => `${"<div>x".repeat(size)}<a>`, queries: NESTED },
  "deeply nested": { size: 9000, markup: (size) => `${"<div>x".repeat(size)}<a>`, queries: NESTED },
  "byte attribute": {
    size: 16_000_000,
    markup: (size) => `<a href="${"x&amp;y ".repeat(size / 8)}">`,
    queries: ["a::attr(href)"],
  },
  attributes: {
    size: 100_000,
    markup: (size) => `<a ${numbered(size, (n) => `a${n}=1 `)}>`,
    queries: ["a[href]", "//@*"],
  },
  // Any more, and only the larger page would be left to parse5, so two parsers would be compared.
  "unclosed fonts": {
    size: 30_000,
    markup: (size) => "<p><font>x".repeat(size),
    queries: ["p > font"],
  },
  "strays in a table": {
    size: 100_000,
    markup: (size) => `<table>${"<i>x</i>".repeat(size)}`,
    queries: ["i"],
  },
  "script comments": {
    size: 400_000,
    markup: (size) => `<script>${"<!--<a".repeat(size)}`,
    queries: ["script"],
  },
};

/**
 * How the time for a byte changes when a page grows eightfold: 1 if time keeps in step with size,
 * and 8 if it is quadratic. Caches and garbage collection account for some growth.
 */
export default function awkwardPages(): Figure[] {
  return Object.entries(SHAPES).flatMap(([name, { size, markup, queries }]) => {
    const [small, large] = [Buffer.from(markup(size / GROWTH)), Buffer.from(markup(size))];
    return queries.map((query) => {
      const [smallMs, largeMs] = medianTimesMs(5, [
        () => Array.from({ length: GROWTH }, () => select(documentOf(small), query)),
        () => select(documentOf(large), query),
      ]);
      const label = `${size.toLocaleString("en")} ${name}: ${query}`;
      return { name: label, value: largeMs / smallMs, unit: "times", atMost: 4 };
    });
  });
}

function select(page: Selector, query: string): number {
  return (query.startsWith("/") ? page.xpath(query) : page.css(query)).length;
}
