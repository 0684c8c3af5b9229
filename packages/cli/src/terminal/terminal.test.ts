import { emptyStats } from "@crawl/core/internal";
import { expect, test } from "vitest";
import { formatLogLine } from "./log-lines.js";
import { printable } from "./printable.js";
import { formatStats } from "./stats-table.js";
import { formatSeconds } from "./units.js";

const HOSTILE = "\x1b]0;title\x07\x9b2J\r\u202e\nforged";
const CONTROL = /(?!\n)[\p{Cc}\u202e]/u;

const domain = (requests: number) => ({
  requests,
  items: requests,
  minGap: 0.5,
  peakConcurrency: 16,
  refusals: 12_345,
  delay: 3725,
  delaySetBy: null,
  limitedBy: "concurrentRequestsPerDomain",
  pending: 0,
});

test("the stats fit 80 columns and obey no site, whatever the names and figures", () => {
  const names = Array.from({ length: 25 }, (_, n) => `${"long-".repeat(20)}${n}.example`);
  const domains = Object.fromEntries(names.map((name, n) => [name, domain(n * 1e6)]));
  const stats = {
    ...emptyStats(),
    responseStatusCount: Object.fromEntries(names.map((_, n) => [400 + n, 1e6])),
    custom: { [HOSTILE]: "x".repeat(200) },
    domains: { ...domains, [HOSTILE]: domain(3e7) },
  };
  const text = formatStats(HOSTILE, stats);
  expect(text.split("\n").filter((line) => line.length > 80)).toEqual([]);
  expect(text).not.toMatch(CONTROL);
  expect(text).toMatch(/long\S*ple +24,000,000 +24,000,000 +500ms +1h2m +16 +12,345 +conc/);
  expect(text).toContain("424 × 1,000,000");
  expect(text).toContain("and 6 more");
});

test("a log line is one line of words, then the error with the user's own frames", () => {
  const stack =
    "Error: boom\n    at parse (file:///my%20shop/a.ts:3:9)\n    at x (node:events:1:2)";
  const err = { type: "TypeError", message: "boom", stack };
  const record = { level: 50, time: 0, url: "http://a/", title: `a${HOSTILE}`, err, msg: HOSTILE };
  const [first, ...below] = formatLogLine(JSON.stringify(record)).split("\n");
  expect(first).toMatch(/^\d\d:\d\d:\d\d error .*forged http:\/\/a\/ title=.*forged$/);
  expect(first).not.toMatch(CONTROL);
  expect(below).toEqual(["  TypeError: boom", "    at parse (/my shop/a.ts:3:9)"]);
});

test("JSON made printable means the same", () => {
  const json = printable(JSON.stringify(HOSTILE));
  expect(json).not.toMatch(CONTROL);
  expect(JSON.parse(json)).toBe(HOSTILE);
});

test("times show their two largest units", () => {
  expect([0.0123, 0.9999, 12.34, 59.99, 95.5, 90_061, Infinity].map(formatSeconds).join()).toBe(
    "12ms,1s,12.34s,59.99s,1m35s,1d1h,-",
  );
});
