import { expect, test } from "vitest";
import { sourceOf } from "../markup/source.helper.js";
import { parseDocument } from "./selector.js";

const page = parseDocument(sourceOf(""));
const textOf = (text: string) => page.xpath("$text", { variables: { text } });
const replaced = (pattern: string, template: string) =>
  page
    .xpath("re:replace('Jörg Maß', $pattern, 'g', $template)", { variables: { pattern, template } })
    .get();

// The answers in both tables are those of Python's `re`.
test.each([
  ["Stadt: (\\w+)", "Stadt: München", ["München"]],
  ["\\b\\w\\w\\b", "où été 東京 ab", ["où", "東京", "ab"]],
  ["\\Bé\\B", "aéb é", ["é"]],
  ["\\d+", "12 ٣٤", ["12", "٣٤"]],
  ["(?a)\\w+", "München", ["M", "nchen"]],
  ["[\\w.-]+@\\S+", "a jö.x-y@é.de b", ["jö.x-y@é.de"]],
  ["[^\\W\\d_]+", "é1_ßa", ["é", "ßa"]],
  ["[\\W_]+", "é-_ ü", ["-_ "]],
  ["a[\\s\\S]*b", "a\n😀b", ["a\n😀b"]],
  ["[^\\S\\n]+", "a \u00a0\nb", [" \u00a0"]],
  ["\\d$", "1\n2\n", ["2"]],
  ["\\A.|.\\Z", "ab\ncd", ["a", "d"]],
  ["(?m)^.+$", "a\r\nb\u2028c", ["a\r", "b\u2028c"]],
  ["(?s)(?i)A.B", "a\nb", ["a\nb"]],
  [".", "😀", ["😀"]],
  ["(?P<q>[\"\\'])(.*?)(?P=q)", '"a\'b"', ['"', "a'b"]],
  ["(a)\\1 \\101\\U0001F600", "aa A😀", ["a"]],
  ["\\-\\:\\ \\€\\#", "-: €#", ["-: €#"]],
  ["x = ({.*?}])", "x = {a}]", ["{a}]"]],
  ["a{,2}b{2}{x}", "aaabb{x}", ["aabb{x}"]],
  ["[]^[-]+", "a]^[-", ["]^[-"]],
  ["[^]]+", "a]b", ["a", "b"]],
  ["(?x) (\\d+) # it's [ a number\n \\ [ ]k", "12  k", ["12"]],
  ["a(?#note)b", "ab", ["ab"]],
  ["(?i:ü[a-c]\\w)x", "ÜBéx ÜBéX", ["ÜBéx"]],
  ["(?i)a(?-i:b)", "Ab AB", ["Ab"]],
  ["(?s:a.)b.", "a\nb\n a\nbc", ["a\nbc"]],
  ["(?<=\\$)\\d+(?!%)", "$15 3", ["15"]],
  ["(?i)ÉTÉ", "été", ["été"]],
])("%j in %j", (pattern, text, found) => {
  expect(textOf(text).re(pattern)).toEqual(found);
});

test.each([
  ["(\\w+) (\\w+)", "\\2, \\1", "Maß, Jörg"],
  ["(?P<a>\\w+)", "\\g<a>\\g<1>0\\g<0>", "JörgJörg0Jörg MaßMaß0Maß"],
  ["(\\w+)", "$1 $& $\\1", "$1 $& $Jörg $1 $& $Maß"],
  ["(x)? ", "\\1\\n\\\\\\-", "Jörg\n\\\\-Maß"],
])("re:replace of %j by %j", (pattern, template, result) => {
  expect(replaced(pattern, template)).toBe(result);
});

test("a RegExp keeps JavaScript's meaning, and its named groups work in a string", () => {
  expect(textOf("München").reFirst(/\w+/)).toBe("M");
  expect(textOf("aab").reFirst("(?<x>a)\\k<x>")).toBe("a");
});

test.each(["[a", "a)", "a\\", "\\q", "a++", "(?>a)"])("%j is refused", (pattern) => {
  expect(() => textOf("a").re(pattern)).toThrow(`Bad regular expression "${pattern}"`);
});

test("a template that names a missing group is refused", () => {
  expect(() => replaced("(a)", "\\2")).toThrow("no group for \\2");
});

test("a match may be millions of characters long", () => {
  const script = textOf(`data = "€${"x".repeat(1e7)}";`);
  expect(script.reFirst(String.raw`data\s*\=\s*"(.*?)";`)?.length).toBe(1e7 + 1);
});
