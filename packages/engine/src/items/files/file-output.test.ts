import fs from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { SetupError } from "@crawl/core";
import { tempFolder } from "crawl-testkit";
import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { encodeItem } from "../encode-item.js";
import { openOutput } from "../open-output.js";
import { outputContract } from "../output.contract.js";
import { csv, itemOf, NAMES, numbersIn, textOf } from "./read-back.helper.js";
import { saveItems } from "./save-items.js";

const place = (name) => join(tempFolder(onTestFinished), name);

async function run(file, items, { overwrite = false, ...options } = {}) {
  const outputs = await openOutput([{ file, overwrite }], { csv: { ...csv, ...options } });
  await outputs.begin();
  for (const item of items) await outputs.write(itemOf(encodeItem(item)));
  await outputs.close();
  return textOf(file);
}

describe.each(NAMES)("%s", (name) => {
  outputContract((folder) => {
    const target = join(folder, "new/folder", name);
    const previous = `${target}.previous`;
    return {
      target,
      read: () => numbersIn(target),
      readLastGood: () => (fs.existsSync(previous) ? numbersIn(previous) : undefined),
    };
  });

  test("takes a field that an earlier run did not have", async () => {
    const file = place(name);
    await run(file, [{ n: 1 }, { n: 2 }]);
    await run(file, [{ n: 3, late: "é" }]);
    expect(numbersIn(file)).toEqual([1, 2, 3]);
  });

  test("is replaced by saveItems, or left alone if an item is bad", async () => {
    const file = place(name);
    const numbers = Array.from({ length: 2500 }, (_, n) => n);
    await run(file, [{ n: 9 }]);
    await saveItems(
      numbers.map((n) => ({ n })),
      file,
      csv,
    );
    await expect(saveItems([{ n: Promise.resolve() }], file, csv)).rejects.toThrow("a promise");
    expect(numbersIn(file)).toEqual(numbers);
    expect(fs.readdirSync(join(file, ".."))).toEqual([name]);
  });
});

test.each([
  ["a.json", "[]", [2]],
  ["a.json", '[\r\n  {\r\n    "n": 1\r\n  }\r\n]\r\n\r\n', [1, 2]],
  ["a.json", "\n", [2]],
  ["a.json.gz", gzipSync('[{"n":1}]'), [1, 2]],
  ["a.jsonl", '{"n":1}', [1, 2]],
  ["a.csv", "x,n\n0,1", [1, 2]],
])("appends to somebody else's %s: %j", async (name, content, numbers) => {
  const file = place(name);
  fs.writeFileSync(file, content);
  await run(file, [{ n: 2 }]);
  expect(numbersIn(file)).toEqual(numbers);
});

test.each([
  ["a.txt", "", "Cannot tell the format"],
  ["a.json", '{"n":1}', "not a JSON array"],
  ["a.json", "[1]\n[2]", "not valid JSON"],
  ["a.jsonl", '{"n":1}\n{"n', "last line is incomplete"],
  ["a.jsonl", "[\n1\n]\n", "first line is not JSON"],
  ["a.jsonl.gz", gzipSync('{"n":1}\n').subarray(0, -4), "unexpected end"],
  ["a.xml", "<rss></rss>", "does not end with </items>"],
  ["a.csv", 'n\n"1', "Quote Not Closed"],
  ["a.csv", Buffer.from("n\né\n", "latin1"), "not in UTF-8"],
])("refuses %s holding %j, before any output is changed", async (name, content, reason) => {
  const [good, bad] = [place("good.jsonl"), place(name)];
  fs.writeFileSync(good, "1\n");
  fs.writeFileSync(bad, content);
  const targets = [good, bad].map((file) => ({ file, overwrite: file === good }));
  const error = await openOutput(targets, { csv }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(SetupError);
  expect(error.message).toContain(bad);
  expect(error.message).toContain(reason);
  expect([textOf(good), fs.readFileSync(bad)]).toEqual(["1\n", Buffer.from(content)]);
});

test("refuses a folder, a path through a file, and one file under two names", async () => {
  const at = (name) => join(folder, name);
  const folder = tempFolder(onTestFinished);
  const check = (...names) =>
    openOutput(
      names.map((n) => ({ file: at(n), overwrite: true })),
      { csv },
    );
  fs.mkdirSync(at("folder.json"));
  fs.writeFileSync(at("file"), "");
  fs.symlinkSync(at("a.json"), at("link.json"));
  await expect(check("folder.json")).rejects.toThrow("it is a folder");
  await expect(check("file/a.json")).rejects.toThrow("Cannot write to the output");
  await expect(check("a.json", "link.json")).rejects.toThrow("are one file");
  await check("new/a.json");
  expect(fs.readdirSync(folder)).toEqual(["file", "folder.json", "link.json"]);
});

test.runIf(fs.existsSync("/dev/full"))("a full disk fails every later call, by name", async () => {
  const [full, other] = [place("full.jsonl"), place("other.json")];
  fs.symlinkSync("/dev/full", full);
  const outputs = await openOutput(
    [full, other].map((file) => ({ file, overwrite: false })),
    { csv },
  );
  await outputs.write(itemOf('{"n":1}'));
  await expect(outputs.checkpoint()).rejects.toThrow(`Cannot write to ${full}: ENOSPC`);
  await expect(outputs.write(itemOf('{"n":2}'))).rejects.toThrow(full);
  await expect(outputs.close()).rejects.toThrow(full);
  expect(numbersIn(other)).toEqual([1]);
});

test.each(["a.jsonl.gz", "a.json.gz"])(
  "%s is packed well, however slowly items come",
  async (name) => {
    const file = place(name);
    const output = await openOutput([{ file, overwrite: false }], { csv });
    const numbers = [];
    for (let n = 0; n < 500; n++) {
      await output.write(
        itemOf(
          JSON.stringify({ n, url: `https://shop.test/teas/${n}`, text: "green ".repeat(n % 20) }),
        ),
      );
      await output.checkpoint();
      numbers.push(n);
      expect(numbersIn(file)).toEqual(numbers);
    }
    await output.close();
    expect(fs.statSync(file).size).toBeLessThan(textOf(file).length / 5);
  },
);

test.each(NAMES)("%s keeps every digit of a long integer", async (name) => {
  const text = await run(place(name), [{ n: 1790000000000000003n, all: [-1790000000000000005n] }]);
  expect(text).toMatch(/1790000000000000003.*-1790000000000000005/);
});

describe("CSV", () => {
  test.each(["a.csv", "a.csv.gz"])("%s gains a column late in a large file", async (name) => {
    const noise = fc.sample(fc.uuid(), { seed: 1, numRuns: 20_000 });
    const items = [...noise.map((a) => ({ a })), { b: 'x"\n', a: "last" }];
    const text = await run(place(name), items, { bom: true });
    expect(text.lastIndexOf("\ufeff")).toBe(0);
    expect(parse(text, { columns: true, bom: true })).toEqual(items.map((i) => ({ b: "", ...i })));
  });

  test("any text comes back as it was", async () => {
    const text = fc.string({ unit: fc.constantFrom(...'a,;"\r\n\t =é'.split(""), "😀") });
    const items = fc.sample(fc.record({ a: text }), { seed: 1, numRuns: 300 });
    const file = place("a.csv");
    await run(file, items, { escapeFormulas: false });
    const rows = parse(await run(file, [{ b: 1 }]), { columns: true });
    expect(rows).toEqual([...items.map(({ a }) => ({ a, b: "" })), { a: "", b: "1" }]);
  });

  test("formulas are defused, in headers too, and numbers stay numbers", async () => {
    const file = place("a.csv");
    const values = ["=1+1", " @a", "+A1", "-1+1", "-1.5", -2, -3n, null, { a: [1] }, new Date(0)];
    await run(file, [{ "=a": "x" }]);
    const text = await run(
      file,
      values.map((value) => ({ "=a": value })),
    );
    expect(parse(text).join("|")).toBe(
      `'=a|x|'=1+1|' @a|'+A1|'-1+1|-1.5|-2|-3||{"a":[1]}|1970-01-01T00:00:00.000Z`,
    );
  });

  test("an existing file keeps its delimiter, line ends and mode", async () => {
    const file = place("a.csv");
    fs.writeFileSync(file, "a;b\n1;2\n", { mode: 0o640 });
    expect(await run(file, [{ c: 5, b: 4 }])).toBe("a;b;c\n1;2;\n;4;5\n");
    expect(fs.statSync(file).mode & 0o777).toBe(0o640);
  });
});

test("XML stays well-formed whatever the names and text", async () => {
  const item = { a: "<&]]>\0\ud800\r😀", '1 "b"': [1, { c: null }], "x:y": "", größe: 2 };
  expect(await run(place("a.xml"), [item])).toContain(
    "<item><a>&lt;&amp;]]&gt;\ufffd\ufffd&#13;😀</a>" +
      '<field name="1 &quot;b&quot;"><value>1</value><value><c></c></value></field>' +
      '<field name="x:y"></field><größe>2</größe></item>',
  );
});
