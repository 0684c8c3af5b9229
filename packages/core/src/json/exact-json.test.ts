import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson, stringifyJson } from "./exact-json.js";

test.each([
  ["9007199254740991", 9007199254740991],
  ["9007199254740992", 9007199254740992n],
  [" -9007199254740993\n", -9007199254740993n],
  ["12345678901234567890.5", 12345678901234567000],
  ["0.12345678901234567890", 0.12345678901234568],
  ["12345678901234567890e-10", 1234567890.1234567],
  ["1e-12345678901234567890", 0],
  ['"a\\":12345678901234567890,"', 'a":12345678901234567890,'],
  ['["\\\\",12345678901234567890]', ["\\", 12345678901234567890n]],
])("%s is read exactly", (text, value) => {
  expect(parseJson(text)).toEqual(value);
});

test("long integers survive both ways, among strings that look like them", () => {
  const long = fc.bigInt({ min: 2n ** 53n, max: 2n ** 90n });
  const pieces = fc.constantFrom('"', "\\", ":", ",", "]", " ", "12345678901234567890");
  const text = fc.string({ unit: pieces });
  const leaf = fc.oneof(
    long,
    long.map((n) => -n),
    text,
    fc.integer(),
  );
  const record = fc.dictionary(text, fc.oneof(leaf, fc.array(leaf)), { noNullPrototype: true });
  fc.assert(
    fc.property(record, (value) => {
      expect(parseJson(stringifyJson(value))).toEqual(value);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each(["[012345678901234567890]", "{12345678901234567890:1}"])(
  "%s is refused in the words of JSON.parse",
  (text) => {
    const errorOf = (parse) => Promise.resolve(text).then(parse).catch(String);
    return errorOf(JSON.parse).then((error) => expect(errorOf(parseJson)).resolves.toBe(error));
  },
);

test.each([
  ["[12345678901234567890,oops]", "Unexpected token 'o'"],
  ['{"key": sk_live_0123456789}', "Unexpected token 's'"],
  [
    `[\n${'"https://a.test/",\n'.repeat(5)}  sk_live_0123456789\n]`,
    "Unexpected token 's' near line 7",
  ],
])("the error for %j quotes nothing that could be part of a secret", (text, message) => {
  expect(() => parseJson(text)).toThrow(new SyntaxError(message));
});

test("__proto__ is a name like any other", () => {
  const text = '{"__proto__":12345678901234567890}';
  expect(stringifyJson(parseJson(text))).toBe(text);
});
