import { describe, expect, test, vi } from "vitest";
import { loadCheerio, parseDocument } from "../index.js";
import { MarkupTooLargeError } from "./depth-limit.js";

vi.mock("./node-limit.js", async (original) => ({
  ...(await original<object>()),
  MAX_INDEXED_NODES: 1000,
  MAX_XML_NODES: 1000,
  MAX_OBJECT_NODES: 1000,
  MAX_PARSED_CHARACTERS: 50_000,
}));

function pageOf(markup: string, xml = false) {
  const source = { body: Buffer.from(markup), encoding: "utf-8", xml, text: () => markup };
  return {
    css: (query: string) => parseDocument(source).css(query),
    get $() {
      return loadCheerio(source);
    },
  };
}

const attributes = (count: number) =>
  Array.from({ length: count }, (_, n) => `a${n}="1"`).join(" ");
const PAGES = Object.entries<(nodes: number) => string>({
  elements: (nodes) => "<br/>".repeat(nodes),
  texts: (nodes) => "x<br/>".repeat(nodes / 2),
  comments: (nodes) => "<!--x-->".repeat(nodes),
  attributes: (nodes) => `<br ${attributes(9)}/>`.repeat(nodes / 10),
  "attributes of one tag": (nodes) => `<br ${attributes(nodes)}/>`,
});

describe.each([
  ["the index", "<body>", "text/html"],
  ["parse5", "<body>\0", "text/html"],
  ["XML", '<?xml version="1.0"?><body>', "text/xml"],
])("%s", (_reader, start, type) => {
  const read = (markup: string) => pageOf(start + markup, type === "text/xml");

  test.each(PAGES)("counts %s, and so does cheerio", (_kind, markupOf) => {
    const [small, large] = [read(markupOf(980)), read(markupOf(1020))];
    expect([small.css("body").length, small.$("body").length]).toEqual([1, 1]);
    expect(() => large.css("body")).toThrow(MarkupTooLargeError);
    expect(() => large.$).toThrow("more than 1000 nodes");
  });
});

test("words that join into one text count once, and a tag is stopped before its end", () => {
  const read = (body: string) => pageOf(body).$("p").length;
  expect(read(`<p>${"word ".repeat(2000)}`)).toBe(1);
  expect(() => read(`<p ${attributes(2000)}`)).toThrow(MarkupTooLargeError);
});

test("a text that is too long for parse5 can still be indexed", () => {
  const page = pageOf(`<p>${"x".repeat(50_000)}`);
  expect(page.css("p")).toHaveLength(1);
  expect(() => page.$).toThrow("more than 50000 characters");
});
