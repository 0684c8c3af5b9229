import { expect, test } from "vitest";
import { sourceOf } from "../../markup/source.helper.js";
import { mainOf, parseDocument } from "../../selectors/selector.js";

const mainOfMarkup = (markup: string) => mainOf(parseDocument(sourceOf(markup)));
const times = (count: number, make: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => make(n)).join("");

// Each word of the content is marked `yes`, and each of the furniture `no`.
const prose = (mark: string, count = 1) =>
  times(
    count,
    () => `<p>${mark} ${"Steep the leaves in water that has just left the boil. ".repeat(3)}</p>`,
  );
const links = (mark: string, count: number) =>
  `<ul>${times(count, (n) => `<li><a href=/${n}>${mark} A page about tea, number ${n}</a>`)}</ul>`;
const ARTICLE = `<h1>yes</h1>${prose("yes", 8)}`;

test.each(
  Object.entries({
    "furniture by tag and role": `<header>no</header><nav>no</nav><div role=dialog>${prose("no")}</div>
      ${ARTICLE}<aside>${prose("no")}</aside><form><label>no</label></form><footer>${prose("no")}</footer>`,
    "furniture by name": `${ARTICLE}<div class=shareButtons>no</div><div id=related_posts>${prose("no")}</div>
      <div class="CookieBar">${prose("no", 12)}</div>`,
    "what is hidden": `${ARTICLE}<p hidden>no</p><p style="display:none">no</p><i class=sr-only>no</i>`,
    "furniture with no names": `<div>${links("no", 200)}</div><div><div>${ARTICLE}</div>
      <div>${links("no", 9)}</div></div>`,
    "a short page": `<nav>${links("no", 50)}</nav><h1>yes</h1><p>yes</p><footer>${prose("no")}</footer>`,
    "a short page of a long manual": `<div>${prose("yes")}</div><div class=sidebar>${links("no", 300)}</div>`,
    "a landmark": `<div>${prose("no", 2)}</div><main>${ARTICLE}</main>`,
    "a landmark in the wrong place": `<main><a href=/>no</a></main><div>${ARTICLE}</div>`,
    "wrappers with misleading names": `<form><div class="sidebar-layout tag-cookie">${ARTICLE}</div></form>`,
    "a page made of widgets": times(9, () => `<div class=widget>${prose("yes")}</div>`),
    "an article about cookies": `<main><h1>yes</h1><div class=cookie-recipe>${prose("yes", 4)}</div>${prose("yes")}`,
    "an article with more comments than text": `<div>${ARTICLE}</div>
      <div id=comments>${times(30, () => `<div class=comment>${prose("no")}</div>`)}</div>`,
    "a discussion": `<h1>yes</h1>${prose("yes")}${times(5, () => `<div class=comment>${prose("yes")}</div>`)}`,
    "a discussion that says so": `<div itemscope itemtype=https://schema.org/DiscussionForumPosting>
      ${ARTICLE}<div class=comment>${prose("yes")}</div></div>`,
    "a brief reply to a long post": `<div class=post>${prose("yes", 40)}</div><div class=post>yes</div>`,
    "a listing": `<nav>${links("no", 9)}</nav><h1>yes</h1><div>${links("yes", 20)}</div><footer>no</footer>`,
    "teasers after an article": `<div><h1>yes</h1><div>${prose("yes", 8)}</div>
      <div>${times(3, () => `<div><h3><a href=/>no</a></h3>${prose("no")}</div>`)}</div></div>`,
    "links within the text": `${ARTICLE}${links("yes", 5)}${prose("yes")}`,
    "a manual": `<section><h1>yes</h1><section id=comments>${prose("yes", 40)}</section>
      <section id=see-also>${links("yes", 3)}</section><aside class=footnote>yes</aside></section>`,
    "boxes in a chapter": `<section><h1>yes</h1><aside class=sidebar>${prose("yes")}</aside>
      <dl><dt>yes<dd>${links("yes", 3)}</dl><section>${prose("yes", 8)}</section></section>`,
    "a landmark with next to nothing in it": `<main><h1>yes</h1><p>yes, moved elsewhere</main><div>${prose("no")}</div>`,
    "names in sentences, code and tables": `${ARTICLE}<p>Open <span class=menu>yes</span> now.
      <pre><span class=comment>yes</span><button>no</button></pre>
      <table><tr><th>By<th>On<tr><td class=author>yes<td><div class=tags>yes</div></table>`,
    "a price that is written twice": `${ARTICLE}<i class=sr-only>no</i><span aria-hidden=true>yes</span>
      <i class=material-icons aria-hidden=true>no</i>`,
    "folded panels": `${ARTICLE}<h3><button>yes</button></h3><div role=tabpanel hidden>yes</div>`,
    "panels that a style folds": `${ARTICLE}<div class=tab-pane style="display: none">yes</div>`,
    "a page that is streamed": `<nav>no</nav><div hidden id="S:0">${ARTICLE}</div>`,
    "a page for readers with no scripts": `<div id=app></div><noscript>${ARTICLE}</noscript>`,
    "a title in the banner": `<title>yes | Teas</title><header><h1>yes</h1>no</header><main>${prose("yes")}`,
    "the site's name in the banner": `<title>Teas | no</title><header><h1>no</h1></header><main>${prose("yes")}`,
    "a layout of tables": `<table><tr><td>${links("no", 4)}<td>${prose("yes", 9)}<tr><td>no</table>`,
    "sentences of few characters": `<div><p>no</div><div>${times(9, () => "<p>yes 茶叶要用刚刚烧开的水冲泡三分钟。")}`,
  }),
)("%s", (_name, markup) => {
  const marksIn = (text: string) => text.match(/\b(?:yes|no)\b/g);
  const wanted = marksIn(markup.replace(/<title>.*<\/title>/, ""))!.filter(
    (mark) => mark === "yes",
  );
  expect(marksIn(mainOfMarkup(markup).text())).toEqual(wanted);
});

test("permalinks and line numbers are left out", () => {
  const markup = `<h1><a href=#a>Tea</a><a href=#a>¶</a></h1><p>Hot<a href=#n>1</a></p>
    <table><tr><td class=linenos><pre>1\n2</pre><td><pre>a\nb</pre></table>`;
  expect(mainOfMarkup(markup).markdown()).toBe("# Tea\n\nHot[1](#n)\n\n```\na\nb\n```");
});

test("the result is a selector like any other, and the page keeps everything", () => {
  const page = parseDocument(
    sourceOf(`<main id=m><nav><a href=1>x</a></nav><p>Some <a href=2>y</a></main>`),
  );
  const main = mainOf(page);
  expect([main.tagName, main.attrib]).toEqual(["main", { id: "m" }]);
  expect(main.css("a::attr(href)").getAll()).toEqual(["2"]);
  expect(main.xpath(".//a/@href").getAll()).toEqual(["2"]);
  expect(main.text({ without: "a" })).toBe("Some");
  expect(page.css("a")).toHaveLength(2);
});

test.each([
  ["", ""],
  ["Just words", "Just words"],
  ["<nav><a href=/>Only a menu</a></nav>", "Only a menu"],
  ["<frameset></frameset>", ""],
  [`${"<div class=menu>".repeat(9000)}Deep`, "Deep"],
])("a page with little in it gives what there is (%#)", (markup, text) => {
  expect(mainOfMarkup(markup).text()).toBe(text);
});
