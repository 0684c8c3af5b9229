import { describe, expect, test } from "vitest";
import { jsonLines, PARSE, project, spider } from "../project.suite.js";

describe.concurrent("loading", () => {
  test("TypeScript runs under a CommonJS package.json, beside another @crawl/core", async (t) => {
    const { crawl } = await project(t, {
      "package.json": '{ "type": "commonjs" }',
      "node_modules/@crawl/core/index.js": 'throw new Error("the other copy");',
      "kinds.ts": 'export enum Kind { Book = "book" }\nexport interface Item {}',
      "lib/index.ts": 'export { default as data } from "../data.json";',
      "data.json": "[1]",
      "plain.js": "export const plain = 2;",
      "shop.ts": `import { Spider, Yields } from "@crawl/core";
        import { Item, Kind } from "./kinds.js";
        import { data } from "./lib";
        export class Base extends Spider<Item> {}
        export class Shop extends Base {
          startUrls = ["SITE/"];
          async *parse(): Yields<Item> {
            yield { kind: Kind.Book, data, ...(await import("./plain")), name: this.name };
          }
        }`,
    });
    const { code, stdout } = await crawl("run", "shop.ts");
    expect(jsonLines(stdout)).toEqual([{ kind: "book", data: [1], plain: 2, name: "Shop" }]);
    expect(code).toBe(0);
  });

  test.for([
    ["a module", spider()],
    [
      "CommonJS",
      `const { Spider } = require("@crawl/core");
      module.exports = class extends Spider { startUrls = ["SITE/"]; ${PARSE} };`,
    ],
  ])("JavaScript runs as %s, with no warning from Node", async ([, source], t) => {
    const { crawl } = await project(t, { "package.json": "{}", "shop.js": source! });
    const { stdout, stderr } = await crawl("run", "shop.js");
    expect(jsonLines(stdout)).toHaveLength(3);
    expect(stderr).not.toMatch(/warning/i);
  });

  test.for<[string, string, RegExp]>([
    ["a syntax error", spider("a = (;"), /my #1 café\/shop\.ts:4:8\n\n {2}a = \(;\n {7}\^/],
    ["a missing import", `import "./gone.js";`, /Cannot find module .*gone\.js/],
    [
      "a field that throws",
      spider("a = this.args.b.c;"),
      /Cannot create Shop.*\n.*café\/shop\.ts:4:/,
    ],
    [
      "a missing export",
      `import { Spidr } from "@crawl/core"; Spidr;`,
      /'Spidr'\n.*café\/shop\.ts:1$/m,
    ],
    ["no spider", "export default {};", /exports no Spider/],
    [
      "two spiders",
      `${spider().replace("default", "")} export class B extends Spider {}`,
      /\(B, Shop\)/,
    ],
  ])("%s is explained", async ([, source, message], t) => {
    const { crawl } = await project(t, { "shop.ts": source });
    const { code, stderr } = await crawl("run", "shop.ts");
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/node:internal|node_modules|dist\//);
    expect(code).toBe(2);
  });
});
