import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { sourceOf } from "../markup/source.helper.js";
import { parseDocument } from "./selector.js";

const read = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8");

// The answers are parsel's own, recorded by fixtures/record-parsel.py from the trimmed pages.
for (const { page, calls, answer } of JSON.parse(read("parsel.json"))) {
  test(`${page} ${calls.map(([method, query]) => `${method}(${query})`).join(".")}`, () => {
    let found: any = parseDocument(sourceOf(read(page).trim(), { xml: page.endsWith(".xml") }));
    for (const [method, query, variables] of calls) found = found[method](query, { variables });
    expect(found.getAll?.() ?? found).toEqual(answer);
  });
}
