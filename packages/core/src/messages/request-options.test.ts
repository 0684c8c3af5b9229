import { expect, test } from "vitest";
import { Request, Response } from "../index.js";

const url = "http://a.test/";

test.each([
  ["a callback in place of the options", function parseItem() {}, /\{ callback: /],
  ["a callback's name in place of the options", "parseItem", /\{ callback: /],
  ["a form as text", { form: "a=1" }, /form must be an object/],
  ["a form as FormData", { form: new FormData() }, /form must be an object/],
  ["a query as pairs", { query: [["a", "1"]] }, /query must be an object/],
  ["an object in a query", { query: { filter: { a: 1 } } }, /query\.filter is an object/],
  ["Scrapy's cb_kwargs", { cb_kwargs: {} }, /Use meta/],
  ["Scrapy's cookies", { cookies: {} }, /cookieJar/],
])("%s is refused, and not sent as something else", (_name, options, message) => {
  expect(() => new Request(url, options)).toThrow(message);
  expect(() => new Response(url).follow("/next", options)).toThrow(message);
});

test("a URL among the options is named as that", () => {
  expect(() => new Request({ url })).toThrow(/URL first/);
});

test("a header with no value is left out", () => {
  const { headers } = new Request(url, { headers: { a: "1", "if-none-match": undefined } });
  expect([...headers]).toEqual([["a", "1"]]);
});

test("one meta can be changed and given again", () => {
  const meta = { page: 0 };
  const requests = [1, 2].map((page) => new Request(url, { meta: Object.assign(meta, { page }) }));
  expect(requests.map((request) => request.meta.page)).toEqual([1, 2]);
});
