import { expect, test } from "vitest";
import { parseUrl } from "./url.js";

test.each([
  ["example.com/a", "https://example.com/a"],
  ["example.com:8443", "https://example.com:8443/"],
  ["books.localhost:8900/a", "http://books.localhost:8900/a"],
  ["127.0.0.1", "http://127.0.0.1/"],
  ["http://example.com", "http://example.com/"],
])("%s is %s", (text, href) => {
  expect(parseUrl(text).href).toBe(href);
});

test.each(["ftp://example.com/", "mailto:a@example.com", "./page.html", ""])(
  "%j is refused",
  (text) => {
    expect(() => parseUrl(text)).toThrow(/http\(s\) URL/);
  },
);
