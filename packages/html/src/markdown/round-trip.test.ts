// The Markdown of generated HTML is rendered by micromark, and must read as the HTML did.
import fc from "fast-check";
import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import { expect, test } from "vitest";
import { parseHtmlFragment } from "../markup/parse-html.js";
import { soup, soupRuns } from "../markup/soup.helper.js";
import { childrenOf, Kind, textContent } from "../markup/tree.js";
import { parseFragment } from "../selectors/selector.js";

const MARKUP_LOOKALIKES =
  String.raw`* ** _ __ ~ ~~ ~~~ \ \| | # - --- + = === > < <b> </p> <!-- ! [ ] ]:
  [x] [^1] ( ) (u) & &amp; amp; &#35; 1. 2) : :-: " ' . ^ $ @ www. http: // b.test a@b.test`.split(
    /\s+/,
  );
const WORDS = ["a", "b", "word", "1", "é", "中", "。", "€", "😀", "`", "``", "```"];
const SPACES = [" ", " ", " ", "\n", "\n\n", "\t", "    ", "\u00a0", "\u3000"];
const ADDRESSES = ["/a", "/b_(c)", "/(d", "/e)f", "/g|h", "/i?j&copy;k", "/l*m*", "/n`o"];

const escape = (text) => text.replace(/[&<"]/g, (char) => `&#${char.charCodeAt(0)};`);
const some = (part, maxLength = 4) =>
  fc.array(part, { minLength: 1, maxLength }).map((parts) => parts.join(""));
const wrap = (names: string, inside: fc.Arbitrary<string>) =>
  fc
    .tuple(fc.constantFrom(...names.split(" ")), inside)
    .map(([name, html]) => `<${name}>${html}</${name}>`);

const text = some(
  fc.oneof(...[MARKUP_LOOKALIKES, WORDS, SPACES].map((list) => fc.constantFrom(...list))),
).map(escape);
const address = fc.constantFrom(...ADDRESSES).map(escape);
const image = fc.tuple(address, text).map(([src, alt]) => `<img src="${src}" alt="${alt}">`);

function inline(depth, canLink = true) {
  if (depth === 0) return text;
  const link = fc.tuple(address, inline(depth - 1, false));
  const styled = wrap("b i em strong del code span", inline(depth - 1, canLink));
  return some(
    fc.oneof(
      { weight: 4, arbitrary: text },
      { weight: 6, arbitrary: styled },
      {
        weight: canLink ? 2 : 0,
        arbitrary: link.map(([to, html]) => `<a href="${to}">${html}</a>`),
      },
      {
        weight: 1,
        arbitrary: fc.oneof(fc.constant("<br>"), image),
      },
    ),
    3,
  );
}

const row = (cell) =>
  fc.tuple(...[1, 2].map(() => wrap(cell, inline(2)))).map((cells) => `<tr>${cells.join("")}`);
const table = fc
  .tuple(row("th"), some(row("td"), 2))
  .map((rows) => `<table>${rows.join("")}</table>`);

function blocks(depth) {
  const leaves = [wrap("p p div h1 h3", inline(3)), wrap("pre", text), table, fc.constant("<hr>")];
  if (depth === 0) return some(fc.oneof(...leaves), 2);
  const inner = blocks(depth - 1);
  const items = some(wrap("li", fc.oneof(inline(1), inner)), 3);
  const numbered = items.map((html) => `<ol start=9>${html}</ol>`);
  return some(fc.oneof(...leaves, wrap("blockquote", inner), wrap("ul ol", items), numbered), 3);
}

const STRUCTURE = new Set("h1 h3 blockquote ul ol li table tr th td pre hr".split(" "));
const EMPHASIS = { b: "strong", strong: "strong", i: "em", em: "em", del: "del" };

/**
 * What a reader gets from HTML: nested blocks, and in them the words, with each character's link.
 * Apart from that, the emphasis of each character.
 */
function reading(html) {
  const tree = parseHtmlFragment(html);
  const emphasis = [];
  function read(node, link, styles) {
    const name = tree.names[node];
    const attribute = (which) => tree.attribute(node, which);
    if (tree.kinds[node] === Kind.text) {
      return tree.data(node).replace(/\S/gu, (char) => {
        emphasis.push(styles);
        return link ? `${char}→${link}←` : char;
      });
    }
    if (name === "pre") {
      const code = textContent(tree, node).replace(/^\n+/, "").trimEnd();
      return code && ` «pre ${encodeURI(code)}» `;
    }
    if (name === "img")
      return `«${decodeURI(attribute("src"))} ${attribute("alt").trim()} ${link}»`;
    if (name === "hr") return " «hr» ";
    const inside = childrenOf(tree, node)
      .map((child) =>
        read(
          child,
          name === "a" ? decodeURI(attribute("href")) : link,
          styles.concat(EMPHASIS[name] ?? []),
        ),
      )
      .join("");
    if (!STRUCTURE.has(name)) return /^(p|div|br|thead|tbody)$/.test(name) ? ` ${inside} ` : inside;
    const isEmpty = !inside.replace(/«t[rhd]|»/g, "").trim();
    return isEmpty && !/^t[rhd]$/.test(name) ? " " : ` «${name} ${inside} » `;
  }
  return { content: read(0, "", []).replace(/\s+/g, " ").trim(), emphasis };
}

function render(markdown, { allowDangerousHtml = true } = {}) {
  const extensions = { extensions: [gfm()], htmlExtensions: [gfmHtml()] };
  return micromark(markdown, { ...extensions, allowDangerousHtml, allowDangerousProtocol: true });
}

/** Raw HTML is the only thing that this option changes. */
function expectNoRawHtml(markdown) {
  expect(render(markdown, { allowDangerousHtml: false })).toBe(render(markdown));
}

function expectSameReading(html) {
  const markdown = parseFragment(html).markdown();
  const [before, after] = [reading(html), reading(render(markdown))];
  expect(after.content, markdown).toBe(before.content);
  // Emphasis that Markdown cannot spell is left out, but none is ever made up.
  const madeUp = after.emphasis.flatMap((styles, at) =>
    styles.filter((style) => !before.emphasis[at].includes(style)),
  );
  expect(madeUp, markdown).toEqual([]);
  expectNoRawHtml(markdown);
}

test("a document keeps its text, links and structure", () => {
  fc.assert(fc.property(blocks(2), expectSameReading), soupRuns(150));
}, 0);

test("so does a paragraph that is dense with styles", () => {
  fc.assert(fc.property(inline(4), expectSameReading), soupRuns(500));
}, 0);

test("bold and italics around whole words are all kept", () => {
  const word = fc.constantFrom(...WORDS, "*", "(a)", "b.");
  const words = (depth: number) =>
    some(
      depth === 0
        ? word.map((each) => ` ${each} `)
        : fc.oneof(words(0), wrap("b i", words(depth - 1))),
    );
  const stylesIn = (html) => reading(html).emphasis.map((styles) => new Set(styles));
  const property = fc.property(words(3), (html) => {
    const markdown = parseFragment(html).markdown();
    expect(stylesIn(render(markdown)), markdown).toEqual(stylesIn(html));
  });
  fc.assert(property, soupRuns(150));
}, 0);

test("markup that breaks every rule gives no raw HTML", () => {
  const property = fc.property(soup, (bytes) =>
    expectNoRawHtml(parseFragment(String(bytes)).markdown()),
  );
  fc.assert(property, soupRuns(200));
}, 0);
