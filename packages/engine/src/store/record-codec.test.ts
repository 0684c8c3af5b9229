import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeValue, encodeValue } from "../lib/value-codec.js";
import { decodeRecord, encodeRecord } from "./record-codec.js";

const url = "https://a.test/";
const stored = (text) => Buffer.from(text).toString();

test.each([
  { url, depth: 1, referer: url, callback: "parseItem", headers: { a: "b" } },
  { url, maxResponseSize: Infinity },
  { url, method: "POST", body: Buffer.from([0, 255]) },
  { url, body: Buffer.alloc(0) },
  { url, meta: { at: new Date(1), map: new Map([[1n, new Set([undefined])]]), none: undefined } },
  {
    url,
    meta: [NaN, -0, new URL(url), /a/g, new Uint8Array([1]), "😀".slice(0, 1), new Date(NaN)],
  },
  { url, meta: null },
])("%o comes back exactly", (record) => {
  const text = encodeRecord(record);
  expect(decodeRecord(stored(text))).toStrictEqual(record);
  expect(text.length).toBeLessThan(250);
});

test("any data comes back exactly", () => {
  const key = fc.string().filter((name) => name !== "__proto__");
  const kinds = { withBigInt: true, withDate: true, withMap: true, withSet: true };
  const anything = fc.anything({ key, ...kinds, withTypedArray: true, withNullPrototype: true });
  const roundTrip = (value) => decodeValue(stored(encodeValue(value, "it")));
  fc.assert(
    fc.property(anything, (value) => {
      expect(roundTrip(value)).toStrictEqual(value);
    }),
    { seed: 1 },
  );
});

class Price {}
class Tally extends Map {}

test.each([
  [{ callback: () => {} }, "its callback is not a method of the spider"],
  [{ errback: () => {} }, "its errback is not a method of the spider"],
  [{ meta: { list: [new Price()] } }, "request.meta.list[0] is an instance of Price"],
  [{ meta: { tally: new Tally() } }, "request.meta.tally is an instance of Tally"],
  [{ meta: { done() {} } }, "request.meta.done is a function"],
  [{ meta: { later: Promise.resolve() } }, "request.meta.later is an instance of Promise"],
])("%o is refused by its path", (fields, problem) => {
  expect(() => encodeRecord({ url, ...fields })).toThrow(`${url} cannot be saved: ${problem}`);
});

test("a value is named as the caller names it", () => {
  expect(() => encodeValue({ a: Symbol() }, "this.state")).toThrow("this.state.a is a symbol");
});
