import { expect, test } from "vitest";
import { parseFragment } from "../selectors/selector.js";

const select = (markup: string) =>
  parseFragment(markup, (href) => URL.parse(href, "https://a.test/")?.href);

function cases(name: string, pairs: [html: string, markdown: string][]) {
  test.each(pairs)(`${name}: %j`, (html, markdown) =>
    expect(select(html).markdown()).toBe(markdown),
  );
}

cases("blocks", [
  [
    "<h2>A<br><p>b</p></h2>c<hr><h3> </h3><p>d<br>e<br><br>f<br>",
    "## A b\n\nc\n\n---\n\nd  \ne\n\nf",
  ],
  ["<blockquote>a<blockquote>b</blockquote>c</blockquote>", "> a\n>\n> > b\n>\n> c"],
  ["<dl><dt>a<dd>b</dl>", "a\n\nb"],
  ["a<script>b</script><p hidden>c</p><!--d--><svg><title>e</title></svg>", "a"],
]);

cases("lists", [
  ["<ul><li>a<ol><li>b<li>c</ol><li><p>d<p>e</ul>", "- a\n  1. b\n  2. c\n- d\n\n  e"],
  [
    "<ol start=9><li>a<li>b<pre>c\n\nd</pre></ol>",
    "9. a\n10. b\n\n    ```\n    c\n\n    d\n    ```",
  ],
  ["<ol reversed><li>a<li>b<li>c</ol>", "3. a\n2. b\n1. c"],
  ["<ol reversed start=10><li>a<li>b</ol>", "10. a\n9. b"],
  ["<ul><li>a</li><ul><li>b</ul><li>c</ul>", "- a\n  - b\n- c"],
  ["<ul><li>a</ul><ul><li>b</ul>", "- a\n\n+ b"],
  ["<li><input type=checkbox checked> a<li><input type=CHECKBOX>b", "- [x] a\n- [ ] b"],
]);

cases("emphasis", [
  ["<b> a <i>b</i> </b>c <del>d</del><em></em>", "**a *b*** c ~~d~~"],
  ["<b>a</b><strong>b<b>c</b></strong> un<i>believ</i>able", "**abc** un*believ*able"],
  ["<b>a</b><i>b</i>", "**a***b*"],
  ["<b>注意：</b>这是", "**注意**：这是"],
  ["<b><p>a<p>b</b>", "**a**\n\n**b**"],
  ["a<b><code>b</code></b>", "a`b`"],
]);

cases("raised and lowered text", [
  ["10<sup>3</sup> 2<sup>-18 </sup>101<sub>2</sub> $19<sup>99</sup>", "10³ 2⁻¹⁸ 101₂ $19⁹⁹"],
  ["1<sup>st</sup> H<sub>2</sub>O 4 <sup>5</sup>", "1st H2O 4 5"],
]);

cases("code", [
  ["<code>a <b>*b*</b></code> <kbd>`c</kbd>", "`a *b*` `` `c ``"],
  ["<a href=x><code>]: <b>a</b> b</code></a>", "[\\]: a b](https://a.test/x)"],
  ["<code>Vec&lt;<a href=t>T</a>></code>", "`Vec<`[`T`](https://a.test/t)`>`"],
  ["<pre><code class='hljs language-c++'>a\n```\n</code></pre>", "````c++\na\n```\n````"],
  ["<div class=highlight-python3><div class=highlight><pre> a</pre>", "```python3\n a\n```"],
  ["<pre data-lang='a`b'><div>a<br></div><div><br></div><div>b</div></pre>", "```\na\n\nb\n```"],
]);

cases("links and images", [
  [
    "<a href='/a_(b)'>c</a> <a href='/(d e'>f</a>",
    "[c](https://a.test/a_(b)) [f](https://a.test/\\(d%20e)",
  ],
  ["<a href=x><h2>a</h2>b</a><a href=y></a>", "## [a](https://a.test/x)\n\n[b](https://a.test/x)"],
  ["<a href=' java&#9;script:go()'>a</a> <a>b</a> <a href=data:,c>c</a>", "a b c"],
  [
    "Hi!<a href=x><img src=y alt='[z]'></a>",
    "Hi\\![![\\[z\\]](https://a.test/y)](https://a.test/x)",
  ],
  ["<img src=data:, data-src=x><noscript><img src=x></noscript>", "![](https://a.test/x)"],
  ["<img srcset='x, y 2x'><img>", "![](https://a.test/x)"],
]);

cases("tables", [
  [
    "<table><thead><tr><th>a<tfoot><tr><td>sum<tbody><tr><td>1</table>",
    "| a |\n| --- |\n| 1 |\n| sum |",
  ],
  [
    "<table><caption>c<tr><th>k<th>v<tr><td><p>a<p>b<td><code>c|d</code></table>",
    "c\n\n| k | v |\n| --- | --- |\n| a b | `c\\|d` |",
  ],
  [
    "<table><tr><td rowspan=2>a<td colspan=2>b<tr><td>c<td>d</table>",
    "|  |  |  |\n| --- | --- | --- |\n| a | b |  |\n|  | c | d |",
  ],
  ["<table><tr><th colspan=99999999>a<th>b</table>", "| a | b |\n| --- | --- |"],
  ["<table><tr><td><p>a<p>b<p>c<td>d</table>", "a\n\nb\n\nc\n\nd"],
  ["<table><tr><td><h1>a</h1><td>b</table>", "# a\n\nb"],
  ["<table><tr><td>a<td><table><tr><th>b</table></table>", "a\n\n| b |\n| --- |"],
]);

cases("text stays text", [
  ["# 1 &lt;b> *a* [b] &amp;lt; ~", "\\# 1 \\<b> \\*a\\* \\[b\\] \\&lt; \\~"],
  ["1. a<br>===<br>- b", "1\\. a  \n\\===  \n\\- b"],
  ["snake_case, 1.5 > 1 & a - b | C#!", "snake_case, 1.5 > 1 & a - b | C#!"],
  ["https://b.test www.b.test a@b.test", "https\\://b.test www\\.b.test a\\@b.test"],
  ["<h1>a #</h1>", "# a \\#"],
]);

test("a list of selectors is one document, and a part is written as its whole would be", () => {
  const page = select("<ul><li>a<li>*b</ul><pre><code>c\nd</code></pre><table><tr><th>e</table>");
  expect(page.css("li").markdown()).toBe("- a\n- \\*b");
  expect(page.css("li::text").markdown()).toBe("a\n\n\\*b");
  expect(page.css("code").markdown()).toBe("```\nc\nd\n```");
  expect(page.css("tr").markdown()).toBe("| e |\n| --- |");
  expect(page.css("nav").markdown()).toBe("");
});

test("`without` leaves elements out of one reading, and joins no words", () => {
  const page = select("<div>a<p class=x>b</p>c<i>d</i></div><div class=x>e</div>");
  expect(page.markdown({ without: ".x, i" })).toBe("a c");
  expect(page.css("div").text({ without: ".x" })).toBe("a cd");
  expect(page.text()).toBe("a\nb\ncd\ne");
  expect(() => page.text({ without: "p::text" })).toThrow("only elements can be left out");
  expect(() => page.markdown({ whithout: "p" })).toThrow("take one option");
  expect(() => page.markdown("p")).toThrow("take one option");
});

test.each(["<blockquote>x", "<ul><li>x", "<span><b>x", "<table><tr><td>x", "<h1><i>x"])(
  "%s can be nested thousands deep",
  (level) => {
    const markdown = select(level.repeat(2400)).markdown();
    expect(markdown.match(/x/g)).toHaveLength(2400);
    expect(markdown.length).toBeLessThan(2400 * 140);
  },
);

test("a long address over many paragraphs is refused", () => {
  const page = select(`<a href=${"a".repeat(1e6)}>${"<p>x".repeat(1000)}`);
  expect(() => page.markdown()).toThrow("Use text()");
});
