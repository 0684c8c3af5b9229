import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { describe, expect, test } from "vitest";
import { sourceOf } from "../markup/source.helper.js";
import { cssValues, loadCheerio, parseDocument } from "../index.js";

const html = (markup: string) => parseDocument(sourceOf(markup));
const xml = (markup: string) => parseDocument(sourceOf(markup, { xml: true }));

describe("the tree is a browser's", () => {
  test.each([
    ["<table><tr><td>1", "table > tbody > tr > td::text", ["1"]],
    ["<table><tr><td>1", "table > tr", []],
    ["<table><a>1</a><tr>", "body > a::text", ["1"]],
    ["<p><b>1<p>2", "b::text", ["1", "2"]],
    ["<p>1<noscript><a href=/x>2</a></noscript>", "noscript > a::attr(href)", ["/x"]],
    ["<head><noscript><img src=p></noscript><title>T</title>", "head > title::text", ["T"]],
    ["<head><noscript><img src=p></noscript>", "head img::attr(src)", ["p"]],
    ["<template><a>1</a></template><a>2</a>", "a::text", ["2"]],
    ["<input disabled>", "input::attr(disabled)", [""]],
  ])("%s, asked for %s", (markup, query, answer) => {
    expect(html(markup).css(query).getAll()).toEqual(answer);
  });

  test("a template's content is searched from the template", () => {
    const template = html("<template><a>1</a></template>").css("template");
    expect(template.css("a::text").getAll()).toEqual(["1"]);
    expect(template.css("> a::text").getAll()).toEqual(["1"]);
  });

  test("changes made through cheerio are invisible to selectors", () => {
    const source = sourceOf("<table><tr><td>1");
    const page = parseDocument(source);
    const $ = loadCheerio(source);
    expect($("tbody td").text()).toBe("1");
    $("td").remove();
    expect(page.css("td::text").get()).toBe("1");
  });
});

describe("a bad query is an error that quotes it", () => {
  test.each([
    "",
    "a[",
    "a >",
    "a:has(b >)",
    "a::txt",
    "a::attr()",
    "a::text b",
    "a:nope",
    "a:nth-child(x)",
    "a:nth-child",
    "a < b",
  ])("css(%j)", (query) => {
    expect(() => html("<p>").css(query)).toThrow(`Bad CSS selector "${query}": `);
  });

  test.each([
    "",
    "//a[",
    "//a/@",
    "nope()",
    "//a[$missing]",
    "count()",
    "substring(.)",
    "//a/folowing::b",
    "a.next > b::text",
  ])("xpath(%j)", (query) => {
    expect(() => html("<a>").xpath(query)).toThrow(`Bad XPath "${query}": `);
  });

  test("and says what was probably meant", () => {
    expect(() => html("").css("//a")).toThrow("use xpath()");
    expect(() => html("").xpath("//a", { id: 1 } as never)).toThrow("{ variables: { id } }");
    expect(() => html("").re("(")).toThrow('Bad regular expression "("');
  });
});

describe("text()", () => {
  test.each([
    ["<p>  One\n <b>two</b>&nbsp;three </p>", "One two three"],
    ["<h1>A</h1><p>b<br>c</p><ul><li>d<li>e</ul>f", "A\nb\nc\nd\ne\nf"],
    ["<title>T</title>a<script>x</script><style>y</style><!--z-->b", "ab"],
    ["<table><tr><th>a<td>b<tr><td>c", "a b\nc"],
    ["<table><tr><td><p>a</p><td> <div><p>b</p></div> <tr><td><p>c<td>d", "a b\nc d"],
    ["<table><tr><td><p>a<p>b<td><p>c", "a\nb\nc"],
    ["<table><tr><th>a<td>b<br>c", "a b\nc"],
    ["<table><tr><td>a<td><table><tr><td><p>b<td><p>c<tr><td>d</table>", "a\nb c\nd"],
    ["<div>a<p hidden>x</p>b<i HIDDEN=false>y</i></div>c", "ab\nc"],
    ["<body hidden><p hidden=until-found>a", "a"],
    ["£<i style='display:none'>9</i>3<b style='top:0; DISPLAY : None !important'>9</b>", "£3"],
    ["a<svg style=display:none><text>x</text></svg>", "a"],
    ["<i style='display:none;display:inline'>a</i><i style='--display:none'>b</i>", "ab"],
    ["<body style=display:none>a", "a"],
    ["<pre>a<br><br>  b<br></pre>c", "a\n\n  b\nc"],
    ["<p>a</p><pre>\n  b\n    c\n</pre>d  e", "a\n  b\n    c\nd e"],
  ])("of %j", (markup, text) => {
    expect(html(markup).text()).toBe(text);
  });

  test("of a list has each result on its own lines", () => {
    expect(html("<i> a </i><i></i><i>b</i>").css("i").text()).toBe("a\nb");
  });
});

describe("XML", () => {
  const feed = xml('<feed xmlns="urn:a" xmlns:m="urn:m"><Entry><m:id>1 & 2</m:id></Entry></feed>');

  test("needs no prefix for the default namespace, and keeps case", () => {
    expect(feed.xpath("//Entry/m:id/text()").getAll()).toEqual(["1 & 2"]);
    expect(feed.xpath("//entry").getAll()).toEqual([]);
  });

  test("takes prefixes of the caller's choosing", () => {
    const namespaces = { a: "urn:a", b: "urn:m" };
    expect(feed.xpath("//a:Entry/b:id", { namespaces }).get()).toBe("<m:id>1 &amp; 2</m:id>");
  });
});

test("a list gives defaults, attributes, and lists of its parts", () => {
  const links = html("<a href=/1 ID=x>1</a><a href=/2>2</a>").css("a");
  expect(links.attrib).toEqual({ href: "/1", id: "x" });
  expect(links.css("b").get("none")).toBe("none");
  expect(links.slice(1).css("::text").getAll()).toEqual(["2"]);
  expect(links.reFirst(/href="(.*?)"/)).toBe("/1");
  expect(JSON.stringify(links.css("::text"))).toBe('["1","2"]');
});

test.each([
  String.raw`:nth-child(2 of .md\:x)`,
  String.raw`:nth-last-child(1 of .w-1\/2, .\31 0\%)`,
  String.raw`:is(:nth-child(1 of :nth-child(2 of .md\:x)))`,
  String.raw`:nth-child(1 of [title=")\"%"]):not(.a\:b)`,
])("the selector in %s keeps its escapes", (query) => {
  const page = html(`<p class=md:x>1<p>2<p class="md:x w-1/2 10%" title=')"%'>3`);
  expect(page.css(`p${query}::text`).getAll()).toEqual(["3"]);
});

test(":scope inside a pseudo-class is each query's own", () => {
  const items = html("<p><b>1</b></p><p><b>2</b></p>").css("p");
  expect(items.css("b:is(:scope > *)::text").getAll()).toEqual(["1", "2"]);
});

test("cssValues gives values as they are, and an element's first attribute of those named", () => {
  const page = html("<a src=s href=h>t</a><img src=i><a></a>");
  expect(cssValues(page, "a, img, a::text", ["href", "src"])).toEqual(["h", "t", "i"]);
});

test("the deepest page that is read overflows no stack", () => {
  const page = html(`${"<div>".repeat(9990)}x`);
  expect(page.css("div div:not(:has(div))::text").getAll()).toEqual(["x"]);
  expect(page.xpath("//div/text()").getAll()).toEqual(["x"]);
  expect(page.text()).toBe("x");
  expect(page.get()).toContain("<div>x</div>");
});

test.each([
  ["indexed", html, ""],
  ["parse5's", html, "\0"],
  ["XML", xml, ""],
])("strings taken from a page do not keep it in memory: %s", (_name, parse, prefix) => {
  setFlagsFromString("--expose-gc");
  const heapBytes = () => (runInNewContext("gc")(), process.memoryUsage().heapUsed);
  const take = (n) => {
    const long = `${n}`.padEnd(40, "x");
    const page = parse(
      `<div>${prefix}<a href="${long}">${long}</a><p>${long.repeat(5000)}</p></div>`,
    );
    const link = page.css("a");
    return [link.css("::text").get(), link.attrib, link.text(), page.css("p").reFirst(/\w{40}/)];
  };
  take(0);
  const beforeBytes = heapBytes();
  const kept = Array.from({ length: 30 }, (_, n) => take(n));
  // The pages come to 6 MB.
  expect(heapBytes() - beforeBytes).toBeLessThan(2e6);
  expect(kept).toHaveLength(30);
});
