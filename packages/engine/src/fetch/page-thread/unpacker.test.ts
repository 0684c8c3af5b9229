import { randomBytes } from "node:crypto";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { Response } from "@crawl/core";
import { offerIndex } from "@crawl/core/internal";
import { expect, onTestFinished, test, vi } from "vitest";
import { unpackHere } from "../../transport/read-body.js";
import { PageThread } from "./page-thread.js";
import { PAGES_PER_LOOK, Unpacker } from "./unpacker.js";

const WORKER = new URL("../../../dist/page-worker.js", import.meta.url);
const LIMIT = { maxBytes: 1 << 22, truncate: false, isPartial: false };
const HTML = { "content-type": "text/html" };
const GZIPPED = { ...HTML, "content-encoding": "gzip" };
const NOISE = randomBytes(6000).toString("base64");
const pageWith = (markup) => `<title>T</title>${markup}<!--${NOISE}-->`;
const PLAIN = Buffer.from(pageWith("<p>Hi"));

/** An unpacker whose main thread has been as busy as `load.share`, for one look. */
async function warmedUp({ share = 1, selects = true, script = WORKER } = {}) {
  const load = { share };
  const threads: PageThread[] = [];
  const errors: unknown[] = [];
  const start = () => threads[threads.push(new PageThread(script, (e) => errors.push(e))) - 1];
  const unpacker = new Unpacker(start, () => load.share);
  onTestFinished(() => unpacker.close());
  async function look() {
    for (let page = 0; page < PAGES_PER_LOOK; page++) {
      const { takeIndex } = await unpacker.unpack(PLAIN, HTML, LIMIT);
      if (selects) takeIndex!();
    }
  }
  await look();
  const isSettled = () => threads.every((thread) => thread.hasRoom) || errors.length > 0;
  await vi.waitUntil(isSettled, { timeout: 30_000 });
  return { unpacker, threads, errors, load, look };
}

function readingOf({ body, takeIndex }, headers) {
  const response = new Response("http://shop.test/", { headers, body });
  offerIndex(response, takeIndex);
  const form = response.css("form").length > 0 ? response.submit().url : undefined;
  return { body: body.toString("latin1"), html: response.css("html").get(), form };
}

const latin1 = (text) => Buffer.from(text, "latin1");

test.each([
  ["plain", pageWith("<p class=a>caf&eacute; <x-y>z</x-y>"), "text/html; charset=utf-8"],
  ["in pieces", pageWith("<p>one</i>two<table>stray<td>x"), "text/html"],
  ["with SVG", pageWith("<svg viewbox=1><clippath/><style>&lt;</style></svg>"), "text/html"],
  ["with a form across rows", pageWith("<table><form><tr><td><input name=a value=1>"), "text/html"],
  ["with a byte order mark", `\ufeff${pageWith("<p>größe")}`, "text/html"],
  ["in windows-1252", latin1(pageWith("<p>größe<b>x")), "text/html; charset=windows-1252"],
  ["in UTF-16", Buffer.from(`\ufeff${pageWith("<p>x")}`, "utf16le"), "text/html"],
  ["that the index declines", pageWith("<plaintext><p>"), "text/html"],
  ["that is really a feed", `<rss><html><Item>x</Item><!--${NOISE}--></html></rss>`, "text/html"],
])("a page %s reads the same from the second thread", async (_, page, type) => {
  const { unpacker, threads } = await warmedUp();
  const run = vi.spyOn(threads[0], "run");
  for (const [coding, pack] of [[], ["gzip", gzipSync], ["br", brotliCompressSync]] as const) {
    const headers = { "content-type": type, ...(coding && { "content-encoding": coding }) };
    const raw = pack ? pack(page) : Buffer.from(page);
    const there = readingOf(await unpacker.unpack(raw, headers, LIMIT), headers);
    expect(there).toEqual(readingOf(await unpackHere(raw, headers, LIMIT), headers));
  }
  expect(run.mock.settledResults.map(({ value }) => "body" in value)).toEqual([true, true, true]);
});

test.each([true, false])(
  "pages are indexed there only if the spider selects: %s",
  async (selects) => {
    const { unpacker } = await warmedUp({ selects });
    const { takeIndex } = await unpacker.unpack(gzipSync(PLAIN), GZIPPED, LIMIT);
    expect(takeIndex!() !== undefined).toBe(selects);
  },
);

test("a body that is cut short or too large fails as it does on the main thread", async () => {
  const { unpacker } = await warmedUp();
  const packed = gzipSync(PLAIN);
  await expect(unpacker.unpack(packed.subarray(0, 5000), GZIPPED, LIMIT)).rejects.toMatchObject({
    kind: "connection",
    recovery: "later",
  });
  await expect(
    unpacker.unpack(packed, GZIPPED, { ...LIMIT, maxBytes: 7000 }),
  ).rejects.toMatchObject({
    kind: "tooLarge",
  });
});

test("the thread starts only under load, and ends when the load does", async () => {
  const { threads, load, look } = await warmedUp({ share: 0.6 });
  expect(threads).toHaveLength(0);
  load.share = 0.9;
  await look();
  await vi.waitUntil(() => threads[0].hasRoom, { timeout: 30_000 });
  load.share = 0.6;
  await look();
  expect(threads.map((thread) => thread.hasRoom)).toEqual([true]);
  load.share = 0.1;
  await look();
  expect(threads.map((thread) => thread.hasRoom)).toEqual([false]);
});

test.each([
  ["cannot be loaded", new URL("missing.js", WORKER)],
  [
    "dies with pages in hand",
    new URL(
      'data:text/javascript,import {parentPort} from "node:worker_threads"; parentPort.on("message", () => process.exit(1))',
    ),
  ],
])("no page is lost if the thread %s", async (_, script) => {
  const { unpacker } = await warmedUp({ script });
  const pages = Array.from({ length: 40 }, (_, n) => pageWith(`<p>${n}`));
  const unpacked = await Promise.all(
    pages.map((page) => unpacker.unpack(gzipSync(page), GZIPPED, LIMIT)),
  );
  expect(unpacked.map(({ body }) => String(body))).toEqual(pages);
});
