import { describe, expect, test, vi } from "vitest";
import { Response } from "../messages/response.js";
import { MarkupTooDeepError } from "./depth-limit.js";

vi.mock("./node-limit.js", async (original) => ({
  ...(await original<object>()),
  MAX_INDEXED_NODES: 1000,
  MAX_XML_NODES: 1000,
  MAX_OBJECT_NODES: 1000,
  MAX_PARSED_CHARACTERS: 50_000,
}));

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
  const pageOf = (markup: string) =>
    new Response("http://a.test/", { body: start + markup, headers: { "content-type": type } });

  test.each(PAGES)("counts %s, and so does cheerio", (_kind, markupOf) => {
    const [small, large] = [pageOf(markupOf(980)), pageOf(markupOf(1020))];
    expect([small.css("body").length, small.$("body").length]).toEqual([1, 1]);
    expect(() => large.css("body")).toThrow(MarkupTooDeepError);
    expect(() => large.$).toThrow("more than 1000 nodes");
  });
});

test("words that join into one text count once, and a tag is stopped before its end", () => {
  const read = (body: string) => new Response("http://a.test/", { body }).$("p").length;
  expect(read(`<p>${"word ".repeat(2000)}`)).toBe(1);
  expect(() => read(`<p ${attributes(2000)}`)).toThrow(MarkupTooDeepError);
});

test("a text that is too long for parse5 can still be indexed", () => {
  const page = new Response("http://a.test/", { body: `<p>${"x".repeat(50_000)}` });
  expect(page.css("p")).toHaveLength(1);
  expect(() => page.$).toThrow("more than 50000 characters");
});
