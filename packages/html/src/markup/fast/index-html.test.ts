import { expect, test } from "vitest";
import { MarkupTooLargeError } from "../depth-limit.js";
import { parseTree } from "../document.js";
import { outline } from "../outline.js";
import { parseHtml } from "../parse-html.js";
import { sourceOf } from "../source.helper.js";
import { indexHtml } from "./index-html.js";

test.each(
  Object.entries({
    "an empty page": "",
    "misnested formatting": "<b>1<p>2</b>3<a href=x>4<a href=y>5</p>6",
    "formatting that is never closed": "<p><font size=1>x".repeat(500),
    "more than eight blocks inside formatting": `<b><i>${"<div>".repeat(12)}x</b>y</i>z`,
    "a form across table rows": "<table><form><tr><td><input><tr>stray<td></form></table>",
    "a table in a paragraph, with no doctype": "<p><table><tr><td>x",
    "a table in a paragraph, with one": "<!doctype html><p><table><tr><td>x",
    "a tracking pixel in the head": "<head><noscript><img src=p></noscript><title>T</title>",
    "a script that writes a script": "<script><!-- write('<script></script>') --></script>x",
    "a second body": "<body a=1><p><body a=2 b=3><html lang=en>",
    "an icon": '<svg viewbox="0 0 1 1"><title>T</title><clippath/><use xlink:href="#a"/></svg>x',
    "a formula": "<math><semantics><mi>x</mi><annotation-xml><ci>x</ci></annotation-xml></math>",
    "a template of rows": "<table><template><tr><td>x</template></table>",
    "an unescaped JSX fragment": "<code><>x</></code>",
    "white space written as references":
      "<head>&#13;\n<title></title><pre>&#xA;x</pre><table>&#9;<tr>",
    "a page cut off in a tag": '<p>x<a href="/y',
    "more nodes and attributes than there was room for": "<i a b c d>x</i>".repeat(1000),
  }),
)("indexes %s as parse5 reads it", (_name, markup) => {
  expect(outline(indexHtml(Buffer.from(markup))!)).toBe(outline(parseHtml(markup)));
});

test.each(
  Object.entries({
    NUL: "<p>a\0b<svg>\0",
    frames: "<frameset><frame src=a></frameset>",
    "deep nesting": `${"<div>".repeat(1100)}x`,
    "a long list of unclosed formatting": Array.from({ length: 300 }, (_, n) => `<b id=${n}>`).join(
      "",
    ),
  }),
)("leaves %s to parse5", (_name, markup) => {
  expect(indexHtml(Buffer.from(markup))).toBeUndefined();
  expect(outline(parseTree(sourceOf(markup)))).toBe(outline(parseHtml(markup)));
});

test("refuses a tree that is too deep, or that would dwarf its page", () => {
  const unclosed = Array.from({ length: 200 }, (_, n) => `<b id=${n}>`).join("");
  for (const markup of ["<div>".repeat(10_001), `<p>${unclosed}${"<p>x".repeat(5000)}`]) {
    expect(() => parseTree(sourceOf(markup))).toThrow(MarkupTooLargeError);
  }
});

test("reads UTF-8 from the bytes alone, past a byte order mark and within its own view", () => {
  const body = Buffer.from("<i>\ufeff<p>é€</p><b>").subarray(3, -3);
  const text = () => expect.unreachable();
  const tree = parseTree({ body, encoding: "utf-8", xml: false, text });
  expect(outline(tree)).toBe(outline(parseHtml("<p>é€</p>")));
});

test("reads another encoding through its text", () => {
  const body = Buffer.from("<p>é", "latin1");
  const tree = parseTree({ body, encoding: "windows-1252", xml: false, text: () => "<p>é" });
  expect(outline(tree)).toContain('"é"');
});

test("a tree is unchanged by the pages that are read after it, be they small or large", () => {
  const pages = [3, 20_000, 5].map((rows) =>
    `<form><p id=a${rows} x y z>${rows}<input>`.repeat(rows),
  );
  const trees = pages.map((page) => indexHtml(Buffer.from(page))!);
  for (const [at, page] of pages.entries()) {
    const reference = parseHtml(page);
    expect(outline(trees[at]) === outline(reference)).toBe(true);
    expect(trees[at].formTies().size).toBe(reference.formTies().size);
  }
});

test.each([
  ["x price", "price", true],
  ["x pric", "price", false],
  ["pr&#105;ce", "price", true],
  ["&amp;", "amp", false],
  ["größe", "öß", true],
  ["a\r\nb", "a\nb", true],
  ["pri", 'pri"', false],
])("the class %j holds %j: %s", (written, text, expected) => {
  const tree = indexHtml(Buffer.from(`<p class="${written}">`))!;
  expect(tree.attributeHolds(tree.names.indexOf("p"), "class", text)).toBe(expected);
});
