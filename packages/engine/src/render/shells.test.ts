import { Response } from "@crawl/core";
import { expect, test } from "vitest";
import { isShell } from "./shells.js";

const SCRIPT = '<script src="/app.js"></script>';

test.each([
  [true, `<body>${SCRIPT}`],
  [true, `<body><noscript>Turn on JavaScript to run this app.</noscript><div></div>${SCRIPT}`],
  [true, `<nav>Home Shop</nav><div id="root"></div>${SCRIPT}`],
  [true, `<nav>Home Shop</nav><section>Loading products…</section>${SCRIPT}`],
  [true, `<app-root>Loading</app-root>${SCRIPT}`],
  [false, '<div id="root"></div>'],
  [false, `<h1>Tea</h1>${SCRIPT}`],
  [false, `<h1>Loading ramps</h1>${SCRIPT}`],
  [false, `<p>${"A long article. ".repeat(40)}</p><div id="app"></div>${SCRIPT}`],
  [false, `{"html": "${SCRIPT}"}`],
])("isShell is %s for %s", (expected, body) => {
  expect(isShell(new Response("http://shop.example/", { body }))).toBe(expected);
});
