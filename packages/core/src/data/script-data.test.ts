import fc from "fast-check";
import { expect, test } from "vitest";
import { Response } from "../response/response.js";

const page = (body: string) => new Response("https://a.test/", { body });
const read = (marker, ...scripts: string[]) =>
  page(scripts.map((code) => `<script>${code}</script>`).join("")).scriptData(marker);

test.each([
  ["{a:!0,'b':!1,c:void 0,d:-1.5e2,0x10:.5}", { a: true, b: false, d: -150, 16: 0.5 }],
  ["[1,,'}',/* ] */`x\\n`,]", [1, null, "}", "x\n"]],
  ["[NaN,-1/0,undefined,+1,1_000]", [NaN, -Infinity, undefined, 1, 1000]],
  ["'<scr'+\"ipt>\\u{1F375}\\x41&amp;\"", "<script>🍵A&amp;"],
  [
    "[12345678901234567890,-9007199254740993,1e21]",
    [12345678901234567890n, -9007199254740993n, 1e21],
  ],
  [String.raw`JSON.parse('[{"a":"b\\u0026\'"}]')`, [{ a: "b&'" }]],
  ['{a:JSON.parse("[1]")}', { a: [1] }],
  ["other = ({a:1})", { a: 1 }],
  ["null", null],
])("reads %s", (code, value) => {
  expect(read("STATE", `var n=1,STATE=${code},m=go()`)).toEqual(value);
});

test("any JSON reads as JSON.parse reads it", () => {
  const property = fc.property(fc.jsonValue(), (value) => {
    const json = JSON.stringify(value).replaceAll("<", "\\u003c");
    const expected = page(json).json();
    expect(read("x", `x = ${json};`)).toEqual(expected);
    expect(read("x", `x = JSON.parse(${JSON.stringify(json)})`)).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test.each([
  ["window.STATE", "window.STATE\n=\n{a:1}\ngo()"],
  ["window.STATE =", "if (window.STATE === 2) go(); window.STATE = {a:1}"],
  ["STATE", "window['STATE'] = {a:1}"],
  ["window.STATE", 'window["STATE"] = {a:1}'],
  ["window.STATE", "window[ 'STATE' ]={a:1}"],
  ["window.STATE =", "window[`STATE`]={a:1}"],
  ["window.STATE", "window['STATES'] = 1; window['STATE']['b'] = 2; window\n  .STATE = {a:1}"],
  ["app.data.shop", "app['data'].shop = {a:1}"],
  ['window["STATE"]', "window.STATE = {a:1}"],
  ["window['STATE']", 'window["STATE"] = {a:1}'],
  ["var shop =", "var  shop={a:1}"],
  ["STATE", "OLD_STATE = 1; STATES = 2; STATE.b = 3; STATE[0] = 4; f(STATE => 5); STATE = {a:1}"],
  [
    "STATE",
    "// STATE = 1\n/* STATE = {} */ log('STATE = 2', `STATE: 3`, /STATE=4/); STATE = {a:1}",
  ],
  ["STATE", "STATE = STATE || {}; STATE = {a:1}"],
  ["STATE", "STATE ||= {a:1}"],
  ["STATE", "# broken\nSTATE = {a:1}"],
  ["shop", 'go({"shop": {a:1}, default: 2})'],
  ['"shop":', 'go({"shop":{a:1},"b":2})'],
  ['"shop"', `var json = '{"shop":{"a":1}}'`],
  ["shop", String.raw`self.push([1, "7:[\"$\",{\"shop\":{\"\u0061\":1}}]\n"])`],
  ["initMap", "function initMap(shop) {} initMap({a:1}, 2)"],
  ["shop = JSON.parse(", `shop = JSON.parse('{"a":1}')`],
  ["return", "function f() { return {a:1} }"],
  [/shop_\d+/gy, "var shop_12 = {a:1}"],
])("%s is found in %j", (marker, script) => {
  expect(read(marker, "go()", script)).toEqual({ a: 1 });
});

test.each([
  '{"a":1}',
  "\n{a:1};",
  '<!--{"a":1}-->',
  '//<![CDATA[\n{"a":1}\n//]]>',
  "var data = {a:1}",
])("the script with the id is read: %j", (script) => {
  expect(page(`<script id=data>${script}</script>`).scriptData("data")).toEqual({ a: 1 });
});

test("a response that is itself a script is searched", () => {
  expect(page("var shops = [{a:'<b>'}];").scriptData("shops")).toEqual([{ a: "<b>" }]);
});

test("with no value after the marker, there is nothing", () => {
  expect(read("STATE", "if (STATE) go(STATE, 'STATE: 1'); STATE(); // STATE = 1")).toBeUndefined();
  expect(page("<p>STATE = 1</p><script id=STATE></script>").scriptData("STATE")).toBeUndefined();
});

test("code is never run, and the error shows where it is", () => {
  const script = "go()\nSTATE = {a: 1, b: (globalThis.wasRun = f())}; STATE = null";
  expect(() => read("STATE", script)).toThrow(
    'scriptData("STATE") cannot read the value. It is code, not plain data, at line 2, column 40 ' +
      "of its script: …STATE = {a: 1, b: (globalThis.wasRun = ⟪here⟫f())}; STATE = null",
  );
  expect(globalThis).not.toHaveProperty("wasRun");
});

test.each([
  ["other", "⟪here⟫other"],
  ["{a}", "{⟪here⟫a}"],
  ["{...a}", "{⟪here⟫...a}"],
  ["{[a]: 1}", "⟪here⟫a]"],
  ["{get a() {}}", "a⟪here⟫()"],
  ["[new Date]", "⟪here⟫new"],
  ["[/a/]", "⟪here⟫/a/"],
  ["`${a}`", "⟪here⟫a}"],
  ["[1, 2].map(f)", "⟪here⟫[1"],
  ["{a: 1 b: 2}", "Unexpected token, at line 1, column 11"],
  ["JSON.parse('{a}')", "Its string is not JSON"],
  ["[".repeat(100_000), "nested too deep"],
])("what is not data is an error (%#)", (code, message) => {
  expect(() => read("x", `x = ${code}`)).toThrow(message);
});

test("__proto__ is a key like any other", () => {
  const value = read("x", "x = {__proto__: {isAdmin: true}}");
  expect([value.isAdmin, Object.keys(value)]).toEqual([undefined, ["__proto__"]]);
});

test.each(["", undefined, 1])("%j is no marker", (marker) => {
  expect(() => read(marker, "x = 1")).toThrow("scriptData()'s marker must be a string");
});

test("a value may be nested 400 deep, however wide it is", () => {
  const nested = (depth) => `x = ${"{a:[".repeat(depth / 2)}${"]}".repeat(depth / 2)}`;
  expect(JSON.stringify(read("x", nested(400))).match(/[[{]/g)).toHaveLength(400);
  expect(() => read("x", nested(402))).toThrow("nested too deep");
  expect(read("x", `x = [${"[`a`],".repeat(1000)}]`)).toHaveLength(1000);
});
