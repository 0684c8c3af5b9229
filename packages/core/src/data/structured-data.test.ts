import { expect, test } from "vitest";
import { Response } from "../response/response.js";

const read = (body: string, type?) =>
  new Response("https://a.test/teas/", { body }).structuredData(type);
const jsonLd = (value) => `<script type="application/ld+json">${JSON.stringify(value)}</script>`;

test("JSON-LD and microdata come out the same", () => {
  const [first, second] = read(`
    <div itemscope itemtype="http://schema.org/Product" itemid="#green">
      <h1 itemprop="name">\n Tea &amp; cup </h1>
      <i itemprop="color">red</i><i itemprop="https://schema.org/color">blue</i>
      <p itemprop="offers" itemscope itemtype="https://schema.org/Offer"><b itemprop="price">3</b>
    </div>
    ${jsonLd({
      "@context": "https://schema.org",
      "@type": ["schema:Product"],
      "@id": "https://a.test/teas/#green",
      name: "Tea & cup",
      color: ["red", "blue"],
      offers: [{ "@type": "https://schema.org/Offer", price: "3" }],
    })}`);
  expect(first).toStrictEqual({
    "@type": "Product",
    "@id": "https://a.test/teas/#green",
    name: "Tea & cup",
    color: ["red", "blue"],
    offers: { "@type": "Offer", price: "3" },
  });
  expect(second).toStrictEqual(first);
});

test("other vocabularies and lists of lists are kept", () => {
  const shape = { "@context": "https://b.test/", "@type": "https://b.test/Line", points: [[1, 2]] };
  expect(read(jsonLd(shape))).toEqual([shape]);
});

test.each([
  ['<meta itemprop=a content=" 1">', " 1"],
  ["<meta itemprop=a>", ""],
  ["<b itemprop=a content=3.50>£3.50</b>", "3.50"],
  ["<a itemprop=a href=green>Green</a>", "https://a.test/teas/green"],
  ["<base href=//b.test/><link itemprop=a href=x>", "https://b.test/x"],
  ["<img itemprop=a src=/1.png>", "https://a.test/1.png"],
  ["<object itemprop=a data=/1.svg></object>", "https://a.test/1.svg"],
  ["<a itemprop=a>Green</a>", ""],
  ["<a itemprop=a href='http://['>Green</a>", ""],
  ["<time itemprop=a datetime=2020-01-02>Thursday</time>", "2020-01-02"],
  ["<time itemprop=a>2020</time>", "2020"],
  ["<data itemprop=a value=7>seven</data>", "7"],
  ["<meter itemprop=a value=7>seven</meter>", "7"],
  ["<p itemprop=a>1 High St<br>Leeds</p>", "1 High St\nLeeds"],
  ["<p itemprop='a a' hidden>x <b>y</b></p>", "x y"],
])("the value of %s", (markup, value) => {
  expect(read(`<div itemscope>${markup}</div>`)).toEqual([{ a: value }]);
});

test("an item has what it refers to, in the page's order, and nothing of other items", () => {
  const body = `<p id=x itemprop="a b">1</p><p id=x itemprop=a>no</p>
    <div itemscope itemref="y x y z none"><i id=z itemprop=a>2</i><p itemscope><i itemprop=c>3</i></p>
    <template><i itemprop=a>no</i><i itemscope></i></template></div><p id=y><i itemprop=a>4</i>`;
  expect(read(body)).toEqual([{ a: ["1", "2", "4"], b: "1" }, { c: "3" }]);
});

test("a cycle is cut where it closes", () => {
  const body = `<p itemscope itemref=a></p><p id=a itemprop=a itemscope itemref="a b"></p>
    <p id=b itemprop=b itemscope itemref=a><i itemprop=name>B</i></p>`;
  expect(read(body)).toEqual([{ a: { b: { name: "B" } } }]);
});

test("an item that is the property of nothing is not lost", () => {
  expect(read("<p itemprop=mainEntity itemscope><i itemprop=a>1</i>")).toEqual([{ a: "1" }]);
});

test("a type is found at any depth, in order", () => {
  const product = (name, more = {}) => ({ "@type": "Product", name, ...more });
  const graph = [
    { "@type": "ItemList", items: [{ item: product("a", { isSimilarTo: product("b") }) }, null] },
    { "@type": ["Thing", "Product"], name: "c" },
    { "@type": "ProductGroup", name: "no" },
  ];
  const body = `${jsonLd({ "@graph": graph })}<div itemscope>
    <p itemprop=x itemscope itemtype="https://schema.org/Product"><i itemprop=name>d</i>`;
  for (const type of ["Product", "https://schema.org/Product"]) {
    expect(read(body, type).map(({ name }) => name)).toEqual(["a", "b", "c", "d"]);
  }
  expect(() => read(body, ["Product"])).toThrow("structuredData()'s type must be a string");
});

test("names such as __proto__ are names like any other", () => {
  const [item] = read(`<div itemscope><i itemprop=constructor>1</i>
    <p itemprop=__proto__ itemscope><i itemprop=isAdmin>yes</i>`);
  expect(JSON.stringify(item)).toBe('{"constructor":"1","__proto__":{"isAdmin":"yes"}}');
  expect(item.isAdmin).toBeUndefined();
});

test("items may be nested thousands deep", () => {
  expect(read("<div itemprop=a itemscope itemtype=T>".repeat(9000), "T")).toHaveLength(9000);
});

test("items that double at each step are refused", () => {
  const levels = Array.from(
    { length: 40 },
    (_, n) => `<p id=n${n} itemprop="a b" itemscope itemref=n${n + 1}></p>`,
  );
  expect(() => read(levels.join(""))).toThrow("would dwarf the page");
});
