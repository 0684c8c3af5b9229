import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { project, spider } from "../project.helper.js";

const CORE = 'import { CrawlSpider, SitemapSpider, Spider } from "@crawl/core";';
const NEVER = 'throw new Error("This file was run.");';
const named = (name, more = "") => spider(`name = "${name}"; parse() {} ${more}`);
const rowsOf = (stdout) =>
  stdout
    .trimEnd()
    .split("\n")
    .slice(1)
    .map((line) => line.split(/ {2,}/));

describe.concurrent("crawl list", () => {
  test("finds each spider once, in its own file, and sends nothing", async (t) => {
    const { crawl, cwd, site } = await project(t, {
      "spiders/a-index.ts": `export { default as Books } from "./books"; export * from "./two";
        export * from "./bases"; export { CrawlSpider } from "@crawl/core";`,
      "spiders/books.ts": named("books", `onStart() { ${NEVER} }`),
      "spiders/books.js": `export {}; ${NEVER}`,
      "spiders/books-uk.ts": `import Books from "./books";
        export default class extends Books { name = "books-uk"; startUrls = ["http://uk.test/"]; }`,
      "spiders/bases.ts": `${CORE}
        export abstract class Unused extends Spider { startUrls = ["SITE/"]; parse() {} }
        export class Paged extends Spider { *startRequests() { yield this.home; } }
        export const shop = (url) => class extends Paged { startUrls = [url]; };`,
      "spiders/two.ts": `${CORE} import { Paged } from "./a-index";
        export class Maps extends SitemapSpider { sitemapUrls = ["http://maps.test/s.xml"]; parse() {} }
        export class Listed extends Spider { parse() {} }`,
      "spiders/eu/made.ts":
        'import { shop } from "../bases"; export default shop("http://eu.test/");',
      "spiders/old/base.cjs": `module.exports = class Old extends require("@crawl/core").Spider { parse() {} };`,
      "spiders/old/heir.cjs": `module.exports = class Heir extends require("./base.cjs") { startRequests() {} };`,
      "spiders/helpers.ts": "export const one = 1;",
      "spiders/script.ts": `// Deletes the old export files.\n${NEVER}`,
      "spiders/more-bases.ts": `${CORE} const tick = /[\`"]/;
        /*
        class Drafted extends Spider
        */
        /** Shared. */ export abstract class Drafted extends Spider { parse() {} }`,
      "spiders/notes.md": "export",
      ...Object.fromEntries(
        ["a.test.ts", "a.spec.js", "a.d.ts", ".a.ts", "vitest.config.ts"]
          .concat(["node_modules", ".old", "tests", "__tests__"].map((name) => `${name}/a.ts`))
          .map((file) => [`spiders/${file}`, `export {}; ${NEVER}`]),
      ),
    });
    symlinkSync("..", join(cwd, "spiders/eu/loop"));
    const { code, stdout, stderr } = await crawl("list", "spiders/", "spiders/books.ts");
    expect(rowsOf(stdout).toSorted(([a], [b]) => a.localeCompare(b))).toEqual([
      ["books", "spiders/books.ts", "127.0.0.1"],
      ["books-uk", "spiders/books-uk.ts", "uk.test"],
      ["Heir", "spiders/old/heir.cjs", "(given by its code)"],
      ["Listed", "spiders/two.ts", "(needs --urls)"],
      ["made", "spiders/eu/made.ts", "eu.test"],
      ["Maps", "spiders/two.ts", "maps.test"],
    ]);
    expect(stderr).toMatch(/^Paged in spiders\/bases.ts is taken for a base.*\nOld in .*\n$/);
    expect([code, site.visits]).toEqual([0, []]);
  });

  test("shows every fault at once, and the spiders that have none", async (t) => {
    const { crawl } = await project(t, {
      "spiders/good.ts": named("good"),
      "spiders/copy.ts": named("twin"),
      "spiders/original.ts": named("twin"),
      "spiders/upper.ts": named("GOOD"),
      "spiders/syntax.ts": "export default class {",
      "spiders/setting.ts": named("setting", 'downloadDelay = "soon";'),
      "spiders/no-parse.ts": spider('name = "mute";'),
      "spiders/rules.ts": `${CORE} export class Ruled extends CrawlSpider { startUrls = ["SITE/"]; rules = [{ callback: "gone" }]; }`,
    });
    const { code, stdout, stderr } = await crawl("list");
    expect([code, rowsOf(stdout)[1]]).toEqual([2, ["good", "spiders/good.ts", "127.0.0.1"]]);
    expect(stderr.match(/^error: .*/gm)).toEqual(
      [
        "Cannot load spiders/syntax.ts",
        "mute in spiders/no-parse.ts: The spider has no parse()",
        "Ruled in spiders/rules.ts",
        "setting in spiders/setting.ts: downloadDelay must be",
        'are named "twin": spiders/copy.ts, spiders/original.ts',
        '"good" in spiders/good.ts, "GOOD" in spiders/upper.ts',
      ].map((part) => expect.stringContaining(part)),
    );
  });

  test("outlives files that print, exit or wait for ever", async (t) => {
    const { crawl } = await project(t, {
      "spiders/1.ts": `${named("one")} process.exit(0);`,
      "spiders/2.ts": `${named("two")} await new Promise(() => {});`,
      "spiders/3.ts": `${named("three")} console.log("noise");`,
    });
    const { code, stdout, stderr } = await crawl("list");
    expect(stdout).toMatch(/^name .*\nthree .*\n$/);
    expect(stderr).toMatch(/1.ts. It called process.exit.*\n.*2.ts. It awaits/);
    expect(code).toBe(2);
  });

  test("a spider that has lost its export is a fault, and a class that is used is none", async (t) => {
    const { crawl } = await project(t, {
      "spiders/lost.ts": `// The Shop spider.\n${named("Shop").replace("export default ", "")}`,
      "spiders/second.ts": `${named("first")}\nclass Second extends Spider {}`,
      "spiders/late.ts": `${named("late").replace("export default ", "")}\nexport default Shop;`,
      "spiders/script.ts": `${CORE}\nclass Own extends Spider {}\nawait new Own().start();`,
    });
    const { code, stdout, stderr } = await crawl("list");
    expect([code, rowsOf(stdout).map(([name]) => name)]).toEqual([2, ["late", "first"]]);
    expect(stderr.match(/^error: .*?\. /gm)).toEqual([
      "error: spiders/lost.ts does not export Shop. ",
      "error: spiders/second.ts does not export Second. ",
    ]);
  });

  test("fails if there is no spider", async (t) => {
    const { crawl } = await project(t, { "spiders/helpers.ts": "export const one = 1;" });
    expect(await crawl("list")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("There is no spider in spiders"),
    });
  });
});
