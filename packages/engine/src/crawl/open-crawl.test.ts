import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SetupError } from "@crawl/core";
import { startSite, tempFolder } from "crawl-testkit";
import { expect, onTestFinished, test } from "vitest";
import "../index.js";
import { spiderWith } from "./simulate.helper.js";

async function setUp() {
  const folder = tempFolder(onTestFinished);
  const site = await startSite((request, response) =>
    response.writeHead(request.url === "/gone" ? 404 : 200).end(),
  );
  onTestFinished(site.close);
  return { site, file: (name) => join(folder, name) };
}

test.each([
  ["no start URLs", () => [{ startUrls: [] }], /no start URLs/],
  ["no parse()", () => [{ parse: null }], /no parse\(\)/],
  ["a bad setting", () => [{ downloadDelay: "soon" }], /downloadDelay/],
  ["an unknown option", () => [{}, { downloadDelay: 1 }], /no option "downloadDelay".*settings/],
  ["an option of the wrong type", () => [{}, { output: 7 }], /output must be/],
  ["a bad log level", () => [{}, { logLevel: "loud" }], /not a log level/],
  ["recrawl with no job", () => [{}, { recrawl: true }], /--state/],
  [
    "a second output that cannot be written",
    (file) => [{}, { output: file("kept.jsonl/x.csv") }],
    /Cannot write/,
  ],
  ["stats that cannot be written", (file) => [{}, { stats: file(".") }], /Cannot write the stats/],
  [
    "one file for two purposes",
    (file) => [{}, { failures: file("kept.jsonl") }],
    /both the items and the failures/,
  ],
  [
    "an output that is the list of URLs",
    (file) => [{}, { urls: file("kept.jsonl") }],
    /both the start URLs and/,
  ],
  ["a list with no URL", (file) => [{}, { urls: file("empty.txt") }], /has no http\(s\) URL/],
])("%s is refused before any request, with nothing overwritten", async (_name, make, message) => {
  const { site, file } = await setUp();
  writeFileSync(file("kept.jsonl"), '{"old":1}\n');
  writeFileSync(file("empty.txt"), "# nothing yet\n");
  const [fields, options] = make(file);
  const starting = spiderWith({ startUrls: [site.url()], ...fields }).start({
    overwrite: file("kept.jsonl"),
    ...options,
  });

  await expect(starting).rejects.toThrow(message);
  await expect(starting).rejects.toThrow(SetupError);
  expect(site.visits).toEqual([]);
  expect(readFileSync(file("kept.jsonl"), "utf8")).toBe('{"old":1}\n');
});

test("items, stats and failures go to their files, which onClose finds whole", async () => {
  const { site, file } = await setUp();
  const read = (name) => JSON.parse(readFileSync(file(name), "utf8"));
  let seenByOnClose;
  const spider = spiderWith({
    startUrls: [site.url(), site.url("/gone")],
    onClose: () => (seenByOnClose = read("out/items.json")),
  });
  const files = {
    output: file("out/items.json"),
    stats: file("a/stats.json"),
    failures: file("b/failures.jsonl"),
  };
  const { items, stats } = await spider.start({ ...files, logFile: file("c/log") });

  expect(items).toEqual([]);
  expect(seenByOnClose).toEqual([{ url: site.url() }]);
  expect(read("a/stats.json")).toEqual(stats);
  expect(read("b/failures.jsonl")).toMatchObject({
    url: site.url("/gone"),
    kind: "status",
    status: 404,
  });
  expect(read("c/log")).toMatchObject({ url: site.url("/gone") });
});

test("with no output the items are kept, and can be saved", async () => {
  const { site, file } = await setUp();
  const spider = spiderWith({ startUrls: [site.url()], parse: () => ({ city: spider.args.city }) });
  const { items, stats } = await spider.start({
    args: { city: "Oslo" },
    settings: { downloadDelay: "20ms" },
  });
  await items.save(file("items.csv"));

  expect(items).toEqual([{ city: "Oslo" }]);
  expect(stats.downloadDelay).toBe(0.02);
  expect(readFileSync(file("items.csv"), "utf8").split(/\r?\n/)).toEqual(["city", "Oslo", ""]);
});
