import { expect, test } from "vitest";
import { Response } from "./response.js";
import { select } from "./select.js";

test.each([
  ["<tr><td>a<td>b", "td::text", ["a", "b"]],
  ["\ufeff\n<td>a</td><td>b</td>", "td::text", ["a", "b"]],
  ["<option>a<option>b", "option::text", ["a", "b"]],
  ["</template><li>a</li>", "li::text", ["a"]],
  ["a<b>b</b>c", "::text", ["a", "b", "c"]],
  ["<p>a</p><p>b</p>", "> p:last-child::text", ["b"]],
  ["", "*", []],
])("the fragment %j has %s", (markup, query, found) => {
  expect(select(markup).css(query).getAll()).toEqual(found);
});

test("a fragment stands for all of its markup", () => {
  const fragment = select("Tea <b>&amp; cake</b>");
  expect(fragment.get()).toBe("Tea <b>&amp; cake</b>");
  expect(fragment.text()).toBe("Tea & cake");
  expect(fragment.xpath("./b/text()").get()).toBe("& cake");
});

test("a type makes it a document", () => {
  expect(select("<p>a", { type: "html" }).css("html > body > p").text()).toBe("a");
  const feed = select("<Shop><link>a</link><b><![CDATA[<i>]]></b></Shop>", { type: "xml" });
  expect(feed.css("Shop > *::text").getAll()).toEqual(["a", "<i>"]);
});

test("Markdown's links go by the url and <base>, and never hold the page's login", () => {
  const link = "<a href=x>y</a>";
  const url = "https://me:secret@a.test/b/c";
  expect(select(link).markdown()).toBe("[y](x)");
  expect(select(link, { url }).markdown()).toBe("[y](https://a.test/b/x)");
  const body = `<base href=/d/>${link}`;
  expect(select(body, { url, type: "html" }).markdown()).toBe("[y](https://a.test/d/x)");
  expect(new Response(url, { body }).css("a").markdown()).toBe("[y](https://a.test/d/x)");
});

test.each([
  [undefined, {}, "The markup for select() must be a string, not undefined."],
  ["", { type: "json" }, '"html" or "xml"'],
  ["", { url: "/a" }, "an absolute URL"],
  ["", { ulr: "" }, "Did you mean url?"],
  ["<div>".repeat(10_001), {}, "more than 10000 deep"],
])("bad input is refused (%#)", (markup, options, message) => {
  expect(() => select(markup, options)).toThrow(message);
});
