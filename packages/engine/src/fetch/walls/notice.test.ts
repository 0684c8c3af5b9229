import { expect, test } from "vitest";
import { isNotice, isPlainNotice } from "./notice.js";

const judge = (html) => [isNotice(Buffer.from(html)), isPlainNotice(Buffer.from(html))];

test.each([
  "Just a moment...",
  "Checking your browser before accessing shop.test",
  "Verify you are human",
  "Please confirm that you&#39;re a human",
  "Making sure you’re not a bot!",
  "Attention Required! | Cloudflare",
  "Pardon Our Interruption",
  "Robot Check",
  "Access Denied | Tea Shop",
  "Access to this page has been denied",
  "Sorry, you have been blocked",
  "Down for scheduled maintenance",
  "503 Service Temporarily Unavailable",
])("%s is plainly a notice", (heading) => {
  expect(judge(`<title>${heading}</title>`)).toEqual([true, true]);
  expect(judge(`<title>Shop</title><h1 class=big>${heading}</h1>`)).toEqual([true, true]);
});

test.each([
  "Pot maintenance",
  "Temporarily out of stock",
  "Just a Moment in Time",
  "Our captcha",
  "Access denied for user root",
  "Checking your browser version",
  "Verify you are human: a history",
])("%s may be one", (heading) => expect(judge(`<h2>${heading}</h2>`)).toEqual([true, false]));

test.each(["<h1>Robot vacuum</h1>", "<h1>Human resources</h1>", "<h1>Tea</h1><p>Access denied"])(
  "%s is none",
  (html) => expect(judge(html)).toEqual([false, false]),
);

test("an article is no plain notice, but a long script does not make a page one", () => {
  const words = "Some words. ".repeat(200);
  expect(judge(`<h1>Access denied</h1><p>${words}</p>`)).toEqual([true, false]);
  expect(judge(`<h1>Access denied</h1><script>${words}</script>`)).toEqual([true, true]);
});
