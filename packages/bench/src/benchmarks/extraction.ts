import { Response, select } from "@crawl/core";
import type { Figure } from "../figure.js";
import { realPages } from "../real-pages.js";

const GROWTH = 10;

const respond = (body: Buffer): Response => new Response("https://a.test/", { body });

const READERS = {
  "main().text()": (body) => respond(body).main().text(),
  "main().markdown()": (body) => respond(body).main().markdown(),
  "markdown()": (body) => respond(body).css("body").markdown(),
  "structuredData()": (body) => respond(body).structuredData("Product"),
  "scriptData()": (body) => respond(body).scriptData("STATE"),
  "select()": (body) => select(body.toString()),
} satisfies Record<string, (body: Buffer) => unknown>;
type Reader = keyof typeof READERS;

interface Shape {
  /** How often the piece is repeated in the larger page. */
  count: number;
  markup: [before: string, piece: string, after?: string];
  readers: Reader[];
}

const SECTION = `<div class="post"><h2>Tea</h2><p>${"Steep <b>the</b> leaves in <a href=/w>water</a>. ".repeat(9)}
  <ul><li>One<li><code>two</code></ul><div class="share"><a href=/s>Share</a></div></div>`;
const PRODUCT = `<p itemscope itemtype=Product itemref=brand><b itemprop=name>Tea</b>`;
const PROSE: Reader[] = ["main().markdown()", "markdown()"];

// A deep shape stays on one side of 1,024 levels, or else two parsers would be compared.
const SHAPES: Record<string, Shape> = {
  sections: { count: 5000, markup: ["<h1>Teas</h1>", SECTION], readers: [...PROSE, "select()"] },
  "styles in a paragraph": {
    count: 100_000,
    markup: ["<p>", "a<b>*b</b><i>c.</i>"],
    readers: PROSE,
  },
  "rows of a table": {
    count: 50_000,
    markup: ["<table>", "<tr><td rowspan=9999>a<td>b"],
    readers: PROSE,
  },
  "cells of a row": { count: 100_000, markup: ["<table><tr>", "<th>a"], readers: PROSE },
  "menus and titles": {
    count: 50_000,
    markup: ["", "<div class=menu><h1>a</h1></div>"],
    readers: PROSE,
  },
  "nested lists": { count: 500, markup: ["", "<ul class=menu><li>a"], readers: PROSE },
  "nested tables": { count: 250, markup: ["", "<table><tr><td class=gutter>1"], readers: PROSE },
  products: {
    count: 30_000,
    markup: ["<i id=brand itemprop=brand>A</i>", PRODUCT],
    readers: ["structuredData()"],
  },
  "nested items": {
    count: 1000,
    markup: ["", "<div itemprop=a itemscope>"],
    readers: ["structuredData()"],
  },
  "objects in a script": {
    count: 100_000,
    markup: ["<script>STATE=[", "{a:!0,b:'c'},", "]"],
    readers: ["scriptData()"],
  },
  "false leads": {
    count: 20_000,
    markup: ["<script>", "STATE=go();/* STATE=1 */", "STATE=1"],
    readers: ["scriptData()"],
  },
};

/**
 * The processor time for a page of `CRAWL_PAGES`, parsing included. Then how the time for a byte
 * changes when a page grows tenfold: 1 if it keeps in step with size, and 10 if it is quadratic.
 */
export default function extraction(): Figure[] {
  const pages = realPages();
  const readers: Reader[] = ["main().text()", "main().markdown()", "structuredData()"];
  const speeds = (pages ? readers : []).map((name) => ({
    name: `${name} of a real page`,
    value: leastCpuMs(() => pages!.forEach(READERS[name])) / pages!.length,
    unit: "ms",
    atMost: 8,
  }));
  return [...speeds, ...Object.entries(SHAPES).flatMap(([name, shape]) => growthOf(name, shape))];
}

function growthOf(shape: string, { count, markup, readers }: Shape): Figure[] {
  const [before, piece, after = ""] = markup;
  const pageOf = (pieces: number): Buffer => Buffer.from(before + piece.repeat(pieces) + after);
  const [small, large] = [Array<Buffer>(GROWTH).fill(pageOf(count / GROWTH)), pageOf(count)];
  return readers.map((name) => ({
    name: `${count.toLocaleString("en")} ${shape}: ${name}`,
    value: leastCpuMs(() => READERS[name](large)) / leastCpuMs(() => small.forEach(READERS[name])),
    unit: "times",
    atMost: 4,
  }));
}

function leastCpuMs(task: () => unknown): number {
  const timesMs = Array.from({ length: 5 }, () => {
    const before = process.cpuUsage();
    task();
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1000;
  });
  return Math.min(...timesMs);
}
