import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { jsonLines, PARSE, project, spider } from "../project.helper.js";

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

  test("types can be passed on like values, and values stay live", async (t) => {
    const { crawl } = await project(t, {
      "node_modules/cjs/index.js": "exports.fromCjs = 3;",
      "lib/kinds.ts": `import { add } from "./index";
        export interface Item {}
        export let count = 0;
        export const raise = () => (count = add(count));`,
      "lib/shapes.d.ts": "export interface Shape {}",
      "lib/core.ts": 'export * from "@crawl/core";',
      "lib/other.ts": `import { Item, raise } from "./kinds";
        import { Yields } from "@crawl/core";
        export { Item, raise, Yields };
        export { RequestOptions, Request } from "./core";
        export { Options, fromCjs } from "cjs/index.js";
        export { Shape } from "./shapes";`,
      "lib/index.ts": `export {
          Item as Row,
          count,
        } from "./kinds";
        export { raise, Request, fromCjs } from "./other";
        export const add = (n: number) => n + 1;
        export const place = new Error().stack.match(/index.ts:\\d+/)[0];`,
      "shop.ts": `import * as lib from "./lib";
        ${spider(`parse() {
          lib.raise();
          const { count, fromCjs, place } = lib;
          return { count, fromCjs, place, name: lib.Request.name, hasRow: "Row" in lib };
        }`)}`,
    });
    expect(jsonLines((await crawl("run", "shop.ts")).stdout)).toEqual([
      { count: 1, fromCjs: 3, place: "index.ts:7", name: "Request", hasRow: false },
    ]);
  });

  test("tsconfig.json gives paths and decorators, and JSON has named exports", async (t) => {
    const { crawl } = await project(t, {
      "tsconfig.json": '{ "extends": "./config/base" } // Shared.',
      "config/base.json": `{ "compilerOptions": { "experimentalDecorators": true,
        "paths": { "@/*": ["../gone/*", "../src/*"], "db": ["../db.d.ts"] } } }`,
      "db.d.ts": "export const db: string;",
      "node_modules/db/index.js": 'exports.db = "real";',
      "src/data.json": '\ufeff{ "size": 2, "class": "a", "a-b": 1, "default": 0 }',
      "src/mark.ts": "export const mark = (target, name) => { target.marked = name; };",
      "src/old.cjs": 'module.exports = require("./data.json");',
      "spiders/shop.ts": `import data, { size, class as kind } from "@/data.json";
        import same from "../src/data.json" with { type: "json" };
        import old from "../src/old.cjs";
        import { mark } from "@/mark.js";
        import { db } from "db";
        ${spider(`@mark parse() {
          return { size, kind, db, same: same === data, old: old["a-b"], marked: this.marked };
        }`)}`,
    });
    const { stdout, stderr } = await crawl("run", "spiders/shop.ts");
    expect(jsonLines(stdout)).toEqual([
      { size: 2, kind: "a", db: "real", same: true, old: 1, marked: "parse" },
    ]);
    expect(stderr).not.toMatch(/warning/i);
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

  test("packages and plain JavaScript get the command's own @crawl/core", async (t) => {
    const { crawl } = await project(t, {
      "package.json": '{ "type": "module" }',
      "node_modules/@crawl/core/index.js": 'throw new Error("the other copy");',
      "node_modules/esm/index.mjs": 'export { Spider } from "@crawl/core";',
      "node_modules/cjs/index.js": 'module.exports = require("./inner");',
      "node_modules/cjs/inner.js": `exports.Spider = require("@crawl/core").Spider;
        exports.cache = typeof require.cache;`,
      "plain.js": 'export { Spider } from "@crawl/core";',
      "shop.ts": `import * as esm from "esm/index.mjs";
        import cjs from "cjs/index.js";
        import * as plain from "./plain.js";
        ${spider(`parse() {
          return { same: [esm, cjs, plain].map((each) => each.Spider === Spider), cache: cjs.cache };
        }`)}`,
    });
    const { stdout, stderr } = await crawl("run", "shop.ts");
    expect(jsonLines(stdout)).toEqual([{ same: [true, true, true], cache: "object" }]);
    expect(stderr).not.toMatch(/warning/i);
  });

  test("each file is a module of its own, and nothing is left beside it", async (t) => {
    const { crawl, cwd } = await project(t, {
      "lib/env.ts": `process.env.DB = "set";
        export const folder = import.meta.dirname.slice(-4);
        export const file = import.meta.url.slice(-11);
        export class Shop {}`,
      "lib/late.ts": 'export const { Shop } = await import("./env");',
      "node_modules/db/index.mjs": "export const db = process.env.DB;",
      "shop.ts": `import * as env from "./lib/env";
        import { db } from "db/index.mjs";
        ${spider(`async parse() {
          await new Promise((resolve) => setTimeout(resolve, 400)); // The compiler has stopped.
          const late = await import(["./lib", "late"].join("/"));
          const { folder, file } = env;
          return { db, folder, file, same: late.Shop === env.Shop, names: [Shop.name, env.Shop.name] };
        }`)}`,
    });
    const before = readdirSync(cwd, { recursive: true });
    expect(jsonLines((await crawl("run", "shop.ts")).stdout)).toEqual([
      { db: "set", folder: "/lib", file: "/lib/env.ts", same: true, names: ["Shop", "Shop"] },
    ]);
    expect(readdirSync(cwd, { recursive: true })).toEqual(before);
  });

  test.for([
    ["a module on one line", `/* Shop */ ${spider().replaceAll("\n", " ")}`],
    [
      "CommonJS that quotes a module",
      `#!/usr/bin/env node
      /*
      import { Spider } from "@crawl/core";
      */
      const { Spider } = require("@crawl/core");
      module.exports = class extends Spider { startUrls = require("./urls"); ${PARSE} };`,
    ],
  ])("JavaScript's kind goes by its syntax: %s", async ([, source], t) => {
    const { crawl } = await project(t, {
      "package.json": '{ "type": "commonjs" }',
      "urls.js": 'module.exports = require("./urls.json");',
      "urls.json": '["SITE/"]',
      "shop.js": source!,
    });
    expect(jsonLines((await crawl("run", "shop.js")).stdout)).toHaveLength(3);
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

describe.concurrent("a spider's name", () => {
  const body = `extends Spider { startUrls = ["SITE/"]; parse() { return { name: this.name }; } }`;
  const module = `import { Spider } from "@crawl/core"; export default class ${body}`;

  test.for([
    ["books.ts", module, "books"],
    ["games/index.ts", module, "games"],
    ["toys/src/index.ts", module, "toys"],
    ["old.cjs", `const { Spider } = require("@crawl/core"); module.exports = class ${body}`, "old"],
    ["own.ts", module.replace("startUrls", 'name = "mine"; startUrls'), "mine"],
  ])("in %s, with an anonymous class", async ([file, source, name], t) => {
    const { crawl } = await project(t, { [file!]: source! });
    expect(jsonLines((await crawl("run", file!)).stdout)).toEqual([{ name }]);
  });
});

describe.concurrent("-a with the name of a limit", () => {
  test.for([
    ["", "downloadDelay=2"],
    ["downloadDelay = 0; get colour() { return this.args.colour; }", "downloadDelay=2"],
    ["onStart() { const { colour } = this.args; }", "crawl_delay=2"],
  ])("is refused if nothing reads it: %j, %s", async ([members, arg], t) => {
    const { crawl } = await project(t, { "shop.ts": spider(members + PARSE) });
    const { code, stdout, stderr } = await crawl("run", "shop.ts", "-a", arg!);
    expect(stderr).toContain("use -s downloadDelay=");
    expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
  });

  test.for([
    "downloadDelay = Number(this.args.delay);",
    "onClose() { this.log.debug(this.args.delay); }",
  ])("is the spider's own in: %s", async (members, t) => {
    const { crawl } = await project(t, { "shop.ts": spider(members + PARSE) });
    expect((await crawl("run", "shop.ts", "-a", "delay=0")).code).toBe(0);
  });
});
