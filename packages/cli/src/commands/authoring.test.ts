import { execFile } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { jsonLines, project, spider } from "../project.helper.js";

const MODULES = resolve(import.meta.dirname, "../../../../node_modules");

describe.concurrent("writing a spider", () => {
  test("parse sends the spider's secrets to no other host that a callback fetches", async (t) => {
    const members = `headers = { "x-key": "secret" };
      async parse({ url }) {
        await this.fetch(url + "a");
        await this.fetch(url.replace("127.0.0.1", "other.localhost") + "b");
      }`;
    const { crawl, site } = await project(t, { "shop.ts": spider(members) });
    expect((await crawl("parse", "shop.ts", site.url("/"))).code).toBe(0);
    const pages = site.visits.filter(({ path }) => path !== "/robots.txt");
    expect(pages.map(({ headers }) => headers["x-key"])).toEqual(["secret", "secret", undefined]);
  });

  test("crawl new writes one that runs and type-checks, and overwrites nothing", async (t) => {
    const { crawl, cwd, site } = await project(t, {});
    expect((await crawl("new", "spiders/2nd-hand", site.url("/a"))).code).toBe(0);
    const again = await crawl("new", "spiders/2nd-hand");
    expect(again).toMatchObject({ code: 2, stderr: expect.stringContaining("exists already") });

    const file = "spiders/2nd-hand.ts";
    const { stdout } = await crawl("run", file);
    expect(jsonLines(stdout)).toEqual([{ url: site.url("/a"), title: "/a" }]);
    symlinkSync(MODULES, join(cwd, "node_modules"));
    const flags = ["--strict", "--noImplicitOverride", "--noEmit", "--module", "nodenext"];
    await promisify(execFile)(join(MODULES, ".bin/tsc"), [...flags, file], { cwd });
  });

  test("crawl shell -c prints a value, even of an error page", async (t) => {
    const { crawl, site } = await project(t, {});
    const code =
      '[response.status, (await fetch("/")).css("a::text").getAll(), response.status].join()';
    expect(await crawl("shell", site.url("/gone"), "-c", code)).toMatchObject({
      code: 0,
      stdout: "404,A,B,200\n",
    });
  });

  test("crawl shell has a prompt, which outlives an error", async (t) => {
    const { start, site } = await project(t, {});
    const { child, ended } = start("shell", site.url());
    child.stdin.end('nothing\nresponse.css("a::text").getAll()\n');
    expect(await ended).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/ReferenceError[^]*'A', 'B'/),
    });
  });

  test("crawl parse runs one callback on one page, after onStart and through middleware", async (t) => {
    const members = `onStart() { this.state.key = this.args.key; }
      middleware = [(request, next) => next(request.replace({ headers: { key: this.state.key } }))];
      pipelines = [{ open() { throw new Error("opened"); } }];
      *book(response) { yield { id: BigInt(response.meta.id) }; yield response.follow("/b", { callback: this.book }); }`;
    const { crawl, site } = await project(t, { "shop.ts": spider(members) });
    const flags = ["-c", "book", "-m", '{"id":7}', "-a", "key=k"];
    const { code, stdout } = await crawl("parse", "shop.ts", site.url("/a"), ...flags);
    expect(stdout).toBe(`item     {"id":"7"}\nrequest  GET ${site.url("/b")} -> book\n`);
    expect(site.visits.slice(1)).toMatchObject([{ path: "/a", headers: { key: "k" } }]);
    expect(code).toBe(0);
  });

  test("crawl parse outlives a stray rejection, and judges no expectation", async (t) => {
    const members = `headers = { "x-api-key": "hush1234567890abc" }; expect = { minItems: 5 };
      async parse() {
        Promise.reject(new Error("with hush1234567890abc"));
        await new Promise((resolve) => setTimeout(resolve, 10));
        return { n: 1 };
      }`;
    const { crawl, site } = await project(t, { "spider.js": spider(members) });
    const { code, stderr } = await crawl("parse", "spider.js", site.url());
    expect([code, stderr]).toEqual([0, expect.stringContaining("Is an await missing?")]);
    expect(stderr).not.toMatch(/hush|at least 5/);
  });

  test.for([
    [["run", "stuck.js"], "can never happen"],
    [["new", "shop.test"], "would pass shop.test.ts over"],
    [["shell", "http://me:hu/sh@a.test/"], "write / as %2F"],
    [["run", "stuck.js", "-s", "headers.authorization:hush"], '"headers.authorization" and its'],
    [["parse", "stuck.js", "http://a.test/", "--meta", '{"token":hush}'], "a JSON object"],
  ] as const)("%j is exit 2, with the cause and no secret", async ([args, cause], t) => {
    const { crawl } = await project(t, { "stuck.js": `await new Promise(() => {}); ${spider()}` });
    const { code, stderr } = await crawl(...args);
    expect([code, stderr]).toEqual([2, expect.stringContaining(cause)]);
    expect(stderr).not.toMatch(/hu\/?sh/);
  });

  test("a named file that is passed over is warned of", async (t) => {
    const { crawl } = await project(t, { "spider.js": spider(), "out.jsonl": "" });
    expect((await crawl("list", "spider.js", "out.jsonl")).stderr).toContain("out.jsonl is passed");
  });

  test("a key in a failed URL's path is in neither the report nor the status", async (t) => {
    const members = `headers = { "x-api-key": "hush1234567890abc" };
      parse(response) { return response.follow("/hush1234567890abc/tea"); }`;
    const { crawl, read } = await project(t, { "spider.js": spider(members) });
    await crawl("run", "spider.js", "--state", "job", "--report", "report.html");
    for (const text of [read("report.html"), (await crawl("status", "job")).stdout])
      expect([text.includes("/***/tea"), text.includes("hush")]).toEqual([true, false]);
  });

  test("crawl parse fails with the callback's own line", async (t) => {
    const { crawl, site } = await project(t, { "shop.ts": spider("parse(r) { r.a.b; }") });
    const result = await crawl("parse", "shop.ts", site.url());
    expect(result).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/TypeError.*\n.*shop\.ts:4:/),
    });
  });
});
