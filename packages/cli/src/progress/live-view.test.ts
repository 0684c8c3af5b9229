import { expect, test } from "vitest";
import { liveView } from "./live-view.js";

const domain = (name, backlog, heldBy) => ({
  name,
  backlog,
  requestsPerSecond: 2,
  delayMs: 500,
  heldBy,
});

const snapshot = {
  elapsedMs: 95_000,
  pages: 1234,
  items: 1200,
  errors: 3,
  pending: 56_000,
  inFlight: 4,
  requestsPerSecond: 12.5,
  leftMs: 7_500_000,
  activeDomains: 5,
  busiest: [
    domain("shop.example", 15_000, { name: "Retry-After", leftMs: 11_200 }),
    domain("news.example", 900, { name: "Crawl-delay", leftMs: 200 }),
  ],
  stalls: [{ url: "https://shop.example/item/7", stage: "callback", forMs: 14_000 }],
  files: [
    {
      url: "https://shop.example/dump/all.zip?key=1",
      bytes: 12e7,
      totalBytes: 4e9,
      bytesPerSecond: 8e6,
    },
  ],
};

test("it says how the crawl is going, and why", () => {
  expect(liveView("shop", snapshot, 80, 24)).toEqual([
    "shop · 1m35s · about 2h5m left · requests 12.5/s",
    "pages 1,234 · items 1,200 · errors 3 · pending 56,000 · in flight 4",
    "domain        queued   rate  delay  held by",
    "shop.example  15,000  2.0/s  500ms  Retry-After, 12 s left",
    "news.example     900  2.0/s  500ms  Crawl-delay",
    "… and 3 more",
    "saving 120 MB of 4 GB at 8 MB/s, 8m5s left: all.zip",
    "stuck in callback for 14 s: https://shop.example/item/7",
  ]);
});

test("it fits a terminal of any size, and passes on no control character", () => {
  const text = `\x1b]0;title\x07\x9b2J\r\n${"long".repeat(50)}`;
  const crowded = {
    ...snapshot,
    pages: 123_456_789,
    activeDomains: 100_000,
    busiest: Array(10).fill(domain(text, 123_456_789, { name: text, leftMs: 86_400_000 })),
    files: Array(10).fill({ url: `https://a.example/${text}`, bytes: 0, bytesPerSecond: 0 }),
    stalls: Array(10).fill({ url: text, stage: "middleware", forMs: 86_400_000 }),
  };
  for (let columns = 2; columns <= 120; columns++) {
    for (const rows of [2, 5, 24]) {
      const lines = liveView(text, crowded, columns, rows);
      expect(lines.length).toBeLessThan(rows);
      expect(lines.filter(({ length }) => length >= columns || length > 80)).toEqual([]);
      expect(lines.join("")).not.toMatch(/\p{Cc}/u);
    }
  }
});
