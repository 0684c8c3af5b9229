// What a browser or parsel can judge is in core's chromium.test.ts and in parsel.test.ts.

import { describe, expect, test } from "vitest";
import { parseTree } from "../../markup/document.js";
import { sourceOf } from "../../markup/source.helper.js";
import { parseDocument } from "../selector.js";
import { selectXpath } from "./select.js";

const html = (markup: string) => parseDocument(sourceOf(markup));
const xml = (markup: string) => parseDocument(sourceOf(markup, { xml: true }));

test.each([
  [" ", "it is empty"],
  ["//a[@id", 'expected "]" at the end'],
  ["//a[]", 'expected a path or a value at character 5, but found "]"'],
  ["//a/", "expected a name at the end"],
  ["//a)", 'expected an operator or the end at character 4, but found ")"'],
  ["//a[. = 'x]", 'at character 9, but found "\'". This quote is never closed'],
  ["//a[. = “x”]", "Use straight quotes"],
  ["//a[@id == 1]", 'Write "="'],
  ["//a[@id && @href]", 'Write "and"'],
  ["//a[!@id]", "Write not(…)"],
  ["//*:a", "local-name()"],
  ["//a/folowing::b", 'expected an axis at character 5, but found "folowing". The axes are'],
  ["//a/namespace::*", "expected an axis"],
  ["//a/normalize-space()", "A function goes around its path: normalize-space(path)"],
  ["//p/(a|b)", "*[self::a or self::b]"],
  ["//a::text", "Write /text() for ::text"],
  ["a::attr(href)", "use css()"],
  [".price", "use css()"],
  ["#main a", "use css()"],
  ["ul li", "use css()"],
  ["li:nth-child(2)", "use css()"],
  ["a[href^='/tea']", "use css()"],
  ["//a[ends-with(., 'x')]", "ends-with() belongs to XPath 2, and this is XPath 1.0. Use re:test("],
  ["//a[contain(., 'x')]", "there is no function contain()"],
  ["//a[contains(.)]", "contains() takes 2 arguments, not 1"],
  ["substring(.)", "substring() takes 2 or 3 arguments, not 1"],
  ["count('a')", "count() needs a set of nodes, not a string"],
  ["//a[@id = 1 | @id = 2]", '"|" needs a set of nodes, not a number'],
  ["//a[$constructor]", "give $constructor a value"],
])("the error for %j says: %s", (query, message) => {
  expect(() => html("<a>x</a>").xpath(query)).toThrow(message);
});

test.each([
  ["div div div", ["1.0"]],
  ["count(*) * count(*)", ["1.0"]],
  ["or or and", ["0"]],
  ["div -1", ["5.0"]],
  ["div/@data-x.y | div/@é", ["1", "2"]],
  ["div/@é | div/@data-x.y", ["1", "2"]],
  ["string(1000000 * 1000000 * 1000000 * 1230)", ["1230000000000000000000"]],
  ["string(-1.5 div 100000000)", ["-0.000000015"]],
  ["string(-0)", ["0"]],
  ["div[@é = 2]/@*[. = 1]/following::text()", ["6"]],
  ["div/@é[. = //div/@é]", ["2"]],
  ["div/@é[not(. = 1)] | div/@no[not(. = 1)]", ["2"]],
])("%s", (query, answer) => {
  const body = html("<div data-x.y=1 é=2>6</div>").css("body");
  expect(body.xpath(query).getAll()).toEqual(answer);
});

test.each([
  ["set:distinct(//i)/@id", "124"],
  ["set:leading(//i, //i[@id > 2])/@id", "12"],
  ["set:trailing(//i, //i[. = 'b'])/@id", "34"],
  ["set:trailing(//i, //nothing)/@id", "1234"],
  ["set:leading(//i, //body)/@id", ""],
  ["set:has-same-node(//i, //*[@id = 4])", "1"],
  ["set:has-same-node(//i, //body)", "0"],
])("%s", (query, answer) => {
  const page = html("<i id=1>a</i><i id=2>b</i><i id=3>a</i><i id=4>c</i>");
  expect(page.xpath(query).getAll().join("")).toBe(answer);
});

describe("a variable", () => {
  const page = html("<p id=2>a<p>b<p id=02>c");
  const ask = (query, v) => page.xpath(query, { variables: { v } }).getAll().join("");

  test.each([
    ["//p[$v]/text()", 2, "b"],
    ["//p[$v]/text()", "2", "abc"],
    ["//p[position() < $v]/text()", "3", "ab"],
    ["//p[@id = $v]/text()", 2, "ac"],
    ["//p[@id = $v]/text()", "2", "a"],
    ["//p[@id = $v]/text()", false, "b"],
  ])("keeps its type: %s with %j", (query, value, answer) => {
    expect(ask(query, value)).toBe(answer);
  });

  test("is read afresh by each query", () => {
    const texts = ["x", "x", "x", "a", "b", "c"];
    expect(texts.map((text) => ask("//p[. = $v]/text()", text)).join("")).toBe("abc");
  });

  test("of another type is refused", () => {
    expect(() => ask("$v", ["a"])).toThrow("$v must be a string, a number or a boolean");
  });
});

test("in HTML, names have any case and a prefix is a part of the name", () => {
  const page = html("<fb:like ID=1></fb:like><svg viewBox=2><clipPath xlink:href=3 /></svg>");
  const query = "//FB:like/@Id | //svg/@viewbox | //CLIPPATH/@xlink:href | //fb:*/@id";
  expect(page.xpath(query).getAll()).toEqual(["1", "2", "3"]);
  expect(page.xpath("//svg/@viewBox").get()).toBe("2");
});

test("in XML, a prefix stands for its namespace", () => {
  const page = xml(`<r xmlns="urn:r" xmlns:a="urn:a" xml:lang="en-GB"><a:x a:k="1" k="2">1</a:x>
    <b:x xmlns:b="urn:a">2</b:x><a:x xmlns:a="urn:other" xml:lang="de">3</a:x><x>4</x></r>`);
  const ask = (query, namespaces?) => page.xpath(query, { namespaces }).getAll().join("");
  expect(ask("//a:x/text()")).toBe("12");
  expect(ask("//a:x/text()", { a: "urn:other" })).toBe("3");
  expect(ask("//r:*/@r:k | //r:x/text()", { r: "urn:r" })).toBe("4");
  expect(ask("//@b:k")).toBe("1");
  expect(ask("/r/@xmlns | /r/@*")).toBe("en-GB");
  expect(ask("/r/*[lang('EN')]/text()")).toBe("124");
});

test("the content of a template is searched only from it, and has nothing around it", () => {
  const page = html("<p>1</p><template><p>2</p><p>3</p></template><p>4</p>");
  expect(page.xpath("//p/text()").getAll()).toEqual(["1", "4"]);
  const inside = page.xpath("//template").xpath(".//p");
  expect(inside.xpath("text()").getAll()).toEqual(["2", "3"]);
  expect(inside.xpath("following::p/text() | preceding::p/text()").getAll()).toEqual(["3", "2"]);
  expect(inside.xpath("ancestor::*")).toHaveLength(0);
});

test("a query can start from a value", () => {
  const href = html("<a href='/a?b'>x</a>").xpath("//a/@href");
  expect(href.xpath("substring-before(., '?')").get()).toBe("/a");
  expect(href.xpath(". | .. | * | @* | following::node() | //a/text()").getAll()).toEqual([
    "x",
    "/a?b",
  ]);
});

test("long queries and long results overflow no stack", () => {
  const page = html("<i>x</i>".repeat(150_000));
  expect(page.xpath("count(//i | //text())").get()).toBe("300000.0");
  const choices = Array.from({ length: 10_000 }, (_, n) => `. = ${n}`).join(" or ");
  expect(html("<i>9999</i>").xpath(`//i[${choices}]`)).toHaveLength(1);
});

describe("work grows in step with the page", () => {
  /** How often some queries look into the tree. Each is asked of each result of the last. */
  function readsOf(markup: string, queries: string[]): number {
    const tree = parseTree(sourceOf(markup));
    let reads = 0;
    const counted = (column) => new Proxy(column, { get: (_, key) => (reads++, column[key]) });
    Object.assign(tree, { kinds: counted(tree.kinds), parents: counted(tree.parents) });
    let found: (number | string)[] = [0];
    for (const query of queries) found = found.flatMap((from) => selectXpath(tree, from, query));
    return reads;
  }

  const SHAPES = {
    wide: (size) => `<h2>h</h2>${"<p id=a>x</p>".repeat(size)}<hr>`,
    deep: (size) => `<h2>h</h2>${"<div id=a>x".repeat(size)}<a>`,
  };

  test.each([
    ["wide", "//p/following::p"],
    ["wide", "//p/preceding::p"],
    ["wide", "//p/following-sibling::p | //p/preceding-sibling::p"],
    ["wide", "//p/preceding-sibling::h2[1]"],
    ["wide", "//p/following::hr[position() <= 2]"],
    ["wide", "//p[preceding-sibling::h2[1] = 'h']"],
    ["wide", "//p[preceding::p/@id = 'b' or following-sibling::p/b]"],
    ["wide", "//p[count(preceding-sibling::h2) = 1]"],
    ["wide", "//p[count(preceding-sibling::p) = 5 or count(following-sibling::*[@id]) = 5]"],
    ["wide", "//text()[count(../preceding-sibling::p) mod 2 = 0]"],
    ["wide", "//p; count(preceding-sibling::p)"],
    ["wide", "//p[. = //p and @id != //p/@id and contains(/, .)]"],
    ["wide", "//p[ancestor::body[contains(., 'y')] or ../p[last()]/b]"],
    ["wide", "//p[last()] = 'y'"],
    ["wide", "//p; preceding-sibling::h2[1]"],
    ["wide", "//p; following::hr"],
    ["deep", "//div//div//a"],
    ["deep", "//div[.//a][not(.//b)]"],
    ["deep", "//div/ancestor::div"],
    ["deep", "//div[ancestor::p]"],
    ["deep", "//div/following::p[1]"],
    ["deep", "//div; .//a"],
  ])("%s: %s", (shape, queries) => {
    const [small, large] = [100, 800].map((n) => readsOf(SHAPES[shape](n), queries.split("; ")));
    expect(small).toBeGreaterThan(100);
    expect(large! / small!).toBeLessThan(10);
  });
});

test.each([
  'has-class("a")',
  'has-class("b", "a")',
  'contains(@class, "a")',
  'contains(@class, "")',
  'contains(@class, " ")',
  '@class = "a b"',
  '@class = ""',
  '@class != "a"',
  'contains(concat(" ", normalize-space(@class), " "), " a b ")',
  'contains(concat(@class, "a"), "a")',
  'contains(concat(@class, @class), "aa")',
  'contains(@class, "a") and position() > 1',
  'contains(@class, "a") or @id',
])("[%s] finds the same as when no class is looked for first", (predicate) => {
  const classes = ["a", "a b", "a\n b", "&#97; b", "b", "", "ba"];
  const page = html(`<p id=x>x${classes.map((each) => `<p class="${each}">${each}`).join("")}`);
  const found = (query) => page.xpath(query).getAll();
  for (const nodes of ["//p", "//node()", "//@*"])
    expect(found(`${nodes}[${predicate}]`)).toEqual(found(`${nodes}[boolean(${predicate})]`));
  expect(found(`//p[${predicate}]`)).not.toEqual([]);
});

test.each([
  "preceding-sibling::p",
  "following-sibling::node()",
  "preceding-sibling::*[@id = $id]",
  "following-sibling::p[position() > 1]",
  "../following-sibling::*",
  "*/preceding-sibling::p",
  "@id/following-sibling::*",
])("count(%s) is how many nodes that path finds, in whatever order it is asked", (path) => {
  const run = "<p id=a>x</p>y<p id=b></p><hr><p id=a><b>z</b></p>";
  const nodes = html(`<div>${run}<div>${run}</div><template>${run}</template>${run}</div>${run}`)
    .xpath("//node()")
    .map((node, at) => ({ node, turn: (at * 7) % 11 }))
    .sort((a, b) => a.turn - b.turn);
  for (const { node, turn } of nodes) {
    const options = path.includes("$") ? { variables: { id: turn % 2 ? "a" : "b" } } : undefined;
    const count = node.xpath(`count(${path})`, options).get();
    expect(Number(count)).toBe(node.xpath(path, options).length);
  }
});
