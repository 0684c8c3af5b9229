import { expect, test } from "vitest";
import { CrawlSpider, Request, Response, SitemapSpider } from "../index.js";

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

test.each(["callback", "errback"])("a misspelt %s is refused wherever it is given", (role) => {
  const options = { [role]: undefined };
  const page = new Response(url, { body: '<a href="/a"></a><form></form><form method=post id=p>' });
  const ruled = (Base, fields) => Object.assign(new Base(), fields);
  for (const make of [
    () => new Request(url, options),
    () => new Request(url).replace(options),
    () => page.follow("/a", options),
    () => page.followAll("a", options),
    () => page.submit("form", options),
    () => page.submit("#p", options),
    () => ruled(CrawlSpider, { rules: [options] }).followRules(page),
    () => ruled(SitemapSpider, { sitemapRules: [options], parse() {} }).startRequests(),
  ]) {
    expect(make).toThrow(`The ${role} is undefined`);
  }
});

test("any other option may be undefined", () => {
  expect(new Request(url, { meta: undefined, priority: undefined }).priority).toBe(0);
});

test.each([
  { headers: { authorization: "hunter2\nhunter2" } },
  { headers: { "Authorization: hunter2": "" } },
  { proxy: "http://me:hunter2/hunter2@proxy.test" },
])("a bad option is refused without quoting its secret: %j", (options) => {
  const page = new Response(url, { body: "<form method=post></form>" });
  for (const make of [() => new Request(url, options), () => page.submit("form", options)])
    expect(make).toThrow(/^(?!.*hunter2).*(header|proxy)/s);
});
