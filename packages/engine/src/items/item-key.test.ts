import { expect, test } from "vitest";
import { pagesOf, simulate } from "../crawl/simulate.helper.js";
import { hub, savedCrawl } from "../store/saved-crawl.helper.js";

const TEAS = [
  { sku: "a", size: 1 },
  { sku: "a", size: 2 },
  { sku: "b", size: 1 },
  { sku: "a", size: 1 },
];

test.each([
  ["sku", [0, 2]],
  [
    ["sku", "size"],
    [0, 1, 2],
  ],
  [({ size }) => size, [0, 1]],
])("by %o, only the first item of each key is kept", async (itemKey, kept) => {
  const { items, stats } = await simulate({
    startUrls: pagesOf("a.com", 3),
    itemKey,
    parse: () => TEAS,
  });
  expect(items).toEqual(kept.map((index) => TEAS[index]));
  expect([stats.itemsDropped, stats.lostRequestsCount]).toEqual([12 - kept.length, 0]);
});

test.each([
  ["sku", {}],
  ["sku", { sku: " " }],
  ["sku", { sku: Number.NaN }],
  [["sku", "size"], { sku: "a", size: null }],
  [() => ["a", ""], {}],
  [async () => "a", {}],
])("by %o, %o has no key, and loses its request but not the next item", async (itemKey, item) => {
  const good = { sku: 0, size: false };
  const { items, stats, logs } = await simulate({
    startUrls: pagesOf("a.com", 1),
    itemKey,
    parse: () => [item, good],
  });
  expect([items, stats.lostRequestsCount]).toEqual([
    typeof itemKey === "function" ? [] : [good],
    1,
  ]);
  expect(logs.map(({ msg }) => msg).join()).toContain("itemKey");
});

test("keys hold through the runs of a pass, and begin afresh with the next", async () => {
  const { run, items } = await savedCrawl(hub("/1", "/2", "/3"));
  function* parse(response) {
    yield* ["a", "b", "a", "c"].map((sku) => ({ sku }));
    yield* response.followAll("a");
  }
  const fields = { itemKey: "sku", parse };
  while ((await run({ ...fields, maxItems: 1 })).reason !== "finished");
  await run(fields, { recrawl: true });
  expect(
    items()
      .map(({ sku }) => sku)
      .join(""),
  ).toBe("abcabc");
});
