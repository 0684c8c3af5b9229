import { expect, test } from "vitest";
import { Response } from "../index.js";

const page = new Response("http://a.test/", {
  body: `<p>one (1)</p><a href="/Item-12">x</a><a href="/about" class="b">y</a>`,
});

test.each([
  ["//p/text ( )", ["one (1)"]],
  ["//a[contains (@href, 'about')]/child :: node ()", ["y"]],
  ["//p[. = 'one (1)']/text()", ["one (1)"]],
  ["//a[@href and (@class or (1 = 6 div (2)))]/text()", ["y"]],
  ["//a[re:test(@href, '(?i)item')]/text()", ["x"]],
  ["//a[re:match(@href, '\\d+')]/text()", ["x"]],
  ["re:match(//a/@href, '(\\w+)-(\\d+)(z)?')", ["Item-12", "Item", "12", ""]],
  ["re:match(//a/@href, '-(\\d+)')[2]/text()", ["12"]],
  ["re:match(//a/@href, '\\d', 'g')", ["1", "2"]],
  ["string(re:match(//a/@href, '(\\w+)-(\\d+)'))", ["Item-12"]],
  ["set:intersection(//a, //*[@class])/text()", ["y"]],
])("XPath %s", (query, expected) => {
  expect(page.xpath(query).getAll()).toEqual(expected);
});

test("a pattern in a string may be written as in Python", () => {
  expect(page.css("a::attr(href)").re("(?i)ITEM-(?P<extract>\\d+)")).toEqual(["12"]);
  expect(page.links({ allow: "(?i)/item" })).toHaveLength(1);
  const literal = new Response("http://a.test/", { body: "<p>P" });
  expect(literal.css("p::text").re("[(?P<]")).toEqual(["P"]);
});
