import { describe, expect, test } from "vitest";
import { mainContent } from "../content/main/main-content.js";
import { loadCheerio } from "./cheerio.js";
import { MarkupTooLargeError } from "./depth-limit.js";
import { parseTree } from "./document.js";
import { parseHtml, parseHtmlFragment } from "./parse-html.js";
import { readableText } from "./readable-text.js";
import { sourceOf } from "./source.helper.js";

const long = (name: string) => (size: number) => `${name}="${"ab ".repeat(size / 3)}"`;
const many = (size: number) => Array.from({ length: size / 6 }, (_, n) => `a${n}`).join(" ");
const unclosed = (tag: string, paragraphs: number) =>
  `<p>${tag}tea${"<p>tea".repeat(paragraphs - 1)}`;

const READERS = Object.entries<(markup: string) => unknown>({
  "the index": (markup) => parseTree(sourceOf(markup)),
  parse5: parseHtml,
  "a fragment": parseHtmlFragment,
  cheerio: (markup) => loadCheerio(sourceOf(markup)),
});

describe.each([
  ["a long class", long("class")],
  ["a long style", long("style")],
  ["a long name", (size: number) => "a".repeat(size)],
  ["many attributes", many],
])("a tag with %s", (_name, attributes) => {
  const tag = `<b ${attributes(48_000)}>`;

  test.each(READERS)("is refused by %s if its copies would dwarf the page", (_reader, read) => {
    expect(() => read(unclosed(tag, 1000))).toThrow(MarkupTooLargeError);
    expect(() => read(unclosed(tag, 1000))).toThrow("would dwarf it");
  });

  test("is refused if end tags out of order make the copies", () => {
    const markup = `${tag}${"<div>".repeat(800)}${"</b>".repeat(100)}`;
    expect(() => parseTree(sourceOf(markup))).toThrow("would dwarf it");
  });

  test("is read if it is closed", () => {
    const { names } = parseHtml(unclosed(`${tag}</b>`, 1000));
    expect(names.filter((name) => name === "b")).toHaveLength(1);
  });
});

test.each([
  ["font", 'face="Verdana, Arial, Helvetica, sans-serif" size="2" color="#333333"', 20_000],
  ["a", `href="/?q=${"x".repeat(2048)}"`, 5000],
])("an unclosed <%s> of a real size is reopened in every paragraph", (tag, attributes, count) => {
  const markup = unclosed(`<${tag} ${attributes}>`, count);
  for (const { names } of [parseTree(sourceOf(markup)), parseHtml(markup)]) {
    expect(names.filter((name) => name === tag)).toHaveLength(count);
  }
});

test("the main content of a page below the limit is found whole", () => {
  const text = unclosed(`<b ${long("class")(12_000)}>`, 1000);
  const markup = `<!doctype html><main>${text}</b></p><p><b class=share>no</b></p></main>`;
  const main = mainContent(parseTree(sourceOf(markup)));
  expect(readableText(main, main.top).split(/\s+/)).toEqual(Array(1000).fill("tea"));
});
