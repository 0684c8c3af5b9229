import { execFile } from "node:child_process";
import { chmodSync, chownSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { jsonLines, project, spider } from "../project.helper.js";

const MODULES = resolve(import.meta.dirname, "../../../../node_modules");
const agent = (name) => `export default { userAgent: "${name}" };`;
const agentsOf = (site) => [...new Set(site.visits.map(({ headers }) => headers["user-agent"]))];

describe.concurrent("crawl.config.ts", () => {
  test("is read by a spider that is run alone, and named in the log", async (t) => {
    const { crawl, read, site } = await project(t, {
      "crawl.config.ts": `export default { userAgent: "Team/1", headers: { a: "1", b: "1" },
        pipelines: [(item: object) => ({ ...item, by: ["team"] })] };`,
      "spiders/shop.ts": spider(`pipelines = [(item) => void item.by.push("own")];
        agent = this.userAgent; parse() { return { agent: this.agent }; }`),
    });
    const flags = ["-s", "headers.b=2", "-o", "out/{name}.jsonl"];
    const { stderr } = await crawl("run", "spiders/shop.ts", ...flags);
    expect(jsonLines(read("out/Shop.jsonl"))).toEqual([{ agent: "Team/1", by: ["team", "own"] }]);
    expect(site.visits.at(-1).headers).toMatchObject({ "user-agent": "Team/1", a: "1", b: "2" });
    expect(stderr).toContain("Using the settings in crawl.config.ts.");
  });

  test("is the nearest one, of any kind, for crawl parse but not for crawl shell", async (t) => {
    const { crawl, site } = await project(t, {
      "crawl.config.ts": agent("Far/1"),
      "spiders/crawl.config.cjs": 'module.exports = { userAgent: "Near/1" };',
      "spiders/shop.ts": spider(`pipelines = []; parse() {}
        onStart() { this.pipelines.push({ open() { throw new Error("opened"); } }); }`),
    });
    expect((await crawl("parse", "spiders/shop.ts", site.url())).code).toBe(0);
    await crawl("shell", site.url(), "-c", "1");
    expect(agentsOf(site)).toEqual(["Near/1", "crawl/0.2"]);
  });

  test("is not read from two folders up, and the warning says so", async (t) => {
    const files = { "crawl.config.ts": agent("Far/1"), "a/b/shop.ts": spider("parse() {}") };
    const { crawl, site } = await project(t, files);
    const { stderr } = await crawl("run", "a/b/shop.ts");
    expect(stderr).toContain(
      'write a/crawl.config.ts with: export { default } from "../crawl.config"',
    );
    expect(agentsOf(site)).toEqual(["crawl/0.2"]);
  });

  test("is refused if it is bad or one of two, once for all its spiders", async (t) => {
    const { crawl } = await project(t, {
      "a/crawl.config.ts": "export default { delay: 1 };",
      "a/one.ts": spider('name = "one"; parse() {}'),
      "a/two.ts": spider('name = "two"; parse() {}'),
      "b/crawl.config.ts": agent("A/1"),
      "b/crawl.config.mjs": agent("B/1"),
      "b/three.ts": spider("parse() {}"),
    });
    const { code, stderr } = await crawl("list", "a", "b");
    expect(stderr.trimEnd().split("\n")).toEqual([
      expect.stringMatching(/In a\/crawl.config.ts: .*Did you mean downloadDelay/),
      expect.stringContaining("b/crawl.config.ts and b/crawl.config.mjs"),
    ]);
    expect(code).toBe(2);
  });

  test.runIf(process.getuid?.() === 0)("is not run if anyone may have left it", async (t) => {
    const files = { "crawl.config.ts": agent("Stranger/1"), "a/shop.ts": spider("parse() {}") };
    const { crawl, cwd, site } = await project(t, files);
    chmodSync(cwd, 0o1777);
    chownSync(join(cwd, "crawl.config.ts"), 12_345, 12_345);
    const { code, stderr } = await crawl("run", "a/shop.ts");
    expect([code, site.visits]).toEqual([2, []]);
    expect(stderr).toContain("belongs to another user");
  });

  test("gives a spider's secrets to no domain that only it names", async (t) => {
    const { crawl, site } = await project(t, {
      "crawl.config.ts": `export default { domains: { "theirs.localhost": { headers: { "x-team": "1" } }, "ours.localhost": {} } };`,
      "shop.ts": spider(`headers = { "x-key": "secret" }; domains = { "ours.localhost": {} };
        async parse({ url }) {
          for (const host of ["theirs", "ours"]) await this.fetch(url.replace("127.0.0.1", host + ".localhost"));
        }`),
    });
    await crawl("run", "shop.ts");
    const pages = site.visits.filter(({ path }) => path === "/");
    expect(pages.map(({ headers }) => [headers["x-key"], headers["x-team"]])).toEqual([
      ["secret", undefined],
      [undefined, "1"],
      ["secret", undefined],
    ]);
  });

  test("is begun by crawl new --project, whose spiders then go by it", async (t) => {
    const { crawl, cwd, read, site } = await project(t, {});
    expect((await crawl("new", "books", site.url("/a"), "--project")).code).toBe(0);
    expect((await crawl("new", "games", site.url("/b"))).code).toBe(0);
    expect((await crawl("new", "Games")).code).toBe(2);
    expect(read("spiders/games.ts")).not.toMatch(/userAgent|downloadDelay/);

    const { stdout } = await crawl("run", "spiders/games.ts", "-s", "downloadDelay=0");
    expect(jsonLines(stdout)).toEqual([{ url: site.url("/b"), title: "/b" }]);
    expect(agentsOf(site)).toEqual(["my-1-caf-crawler/0.1"]);
    symlinkSync(MODULES, join(cwd, "node_modules"));
    const flags = ["--strict", "--noEmit", "--skipLibCheck", "--module", "nodenext"];
    await promisify(execFile)(join(MODULES, ".bin/tsc"), [...flags, "crawl.config.ts"], { cwd });
  });
});
