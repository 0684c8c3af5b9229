import fc from "fast-check";
import { expect, test } from "vitest";
import { encodeItem } from "./encode-item.js";

test("plain data is written as JSON writes it, with or without rarer values beside it", () => {
  fc.assert(
    fc.property(fc.jsonValue(), (value) => {
      expect(encodeItem({ value })).toBe(JSON.stringify({ value }));
      expect(encodeItem({ value, id: 1n })).toBe(JSON.stringify({ value, id: "1" }));
    }),
    { seed: 1 },
  );
});

class Product {
  tags = new Set(["a"]);
}

test.each([
  [new Date(0), "1970-01-01T00:00:00.000Z"],
  [-(2n ** 64n), "-18446744073709551616"],
  [new Set([1, new Set([2n])]), [1, ["2"]]],
  [new Map([["a", new Date(0)]]), { a: "1970-01-01T00:00:00.000Z" }],
  [new Map([[1, "one"]]), [[1, "one"]]],
  [new URL("https://a.test/"), "https://a.test/"],
  [Buffer.from("hi"), "aGk="],
  [new Error("no"), { name: "Error", message: "no" }],
  [new Product(), { tags: ["a"] }],
  [Object.assign(Object.create(null), { a: 1n }), { a: "1" }],
])("%o keeps its content", (value, written) => {
  expect(JSON.parse(encodeItem({ deep: [{ value }] }))).toEqual({ deep: [{ value: written }] });
});

test("a cycle is refused by its path, but an object may appear twice", () => {
  const shared = { id: 1n };
  expect(encodeItem([shared, shared])).toBe('[{"id":"1"},{"id":"1"}]');
  const item = { parts: new Map() };
  item.parts.set("whole", item);
  expect(() => encodeItem(item)).toThrow("item.parts.whole refers to an object that contains it");
});

test("a forgotten await is named", () => {
  expect(() => encodeItem({ price: Promise.resolve(1) })).toThrow("item.price is a promise");
});
