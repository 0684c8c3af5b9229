import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Request } from "@crawl/core";
import { descendantsOf, freePort, startCrawl, tempFolder } from "crawl-testkit";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { furnished, hasBrowser, render, serve, shell } from "./render.helper.js";

const isLinux = process.platform === "linux";
const read = (path: string) => (existsSync(path) ? readFileSync(path, "utf8") : "");
const isRunning = (pid: number) => /\) [^Z] /.test(read(`/proc/${pid}/stat`));

afterEach(() => void vi.unstubAllEnvs());

test("with no browser, the crawl ends with one message, unless its pages need none", async () => {
  vi.stubEnv("CRAWL_BROWSER", "/no/such/browser");
  const site = await serve({ "*": "<h1>whole</h1>" });
  const starts = [site.url("/1"), site.url("/2")];
  const { reason, error, errors } = await render(starts);
  expect([reason, errors]).toEqual(["failed", {}]);
  expect(error!.message).toMatch(/"\/no\/such\/browser".*apt-get install/);
  expect((await render(starts, { rendering: { unless: "h1" } })).shown("/1")).toBe("whole");
});

describe.skipIf(!hasBrowser)("in a browser", { timeout: 180_000 }, () => {
  test("a bad page costs only itself, and never gives an empty item", async () => {
    const dead = `http://dead.localhost:${await freePort()}`;
    const pages = {
      "/loops": furnished("setTimeout(() => { for (;;); })"),
      "/loops-as-it-is-left": furnished(`show("done"); onpagehide = () => { for (;;); }`),
      "/broken-api": furnished(`fetch("/broken").finally(() => show("Sorry"))`),
      "/dead-cdn": shell("", `<script src="${dead}/app.js"></script>`),
      "/dead-tracker": furnished("load()", `<script src="${dead}/track.js"></script>`),
      "/goes-nowhere": furnished(`location = "/gone"`),
      "/never-shows": furnished(""),
      "/not-css": furnished(""),
      "/act-throws": furnished(""),
      ...(isLinux && {
        "/eats": furnished("for (const kept = []; ; ) kept.push(new Uint8Array(2 ** 26).fill(1));"),
      }),
      "/good": furnished("load()"),
    };
    const options: Record<string, object> = {
      "/loops": { timeout: 3, retry: false },
      "/never-shows": { render: { waitFor: ".price" } },
      "/not-css": { render: { waitFor: "p::text" } },
      "/act-throws": { render: { act: () => JSON.parse("{") } },
    };
    const site = await serve({ ...pages, "/broken": { status: 500 } });
    // A host for each, so that so many failures in a row are not taken for a wall.
    const starts = Object.keys(pages).map(
      (path, host) => new Request(site.url(path, `h${host}.localhost`), options[path]),
    );
    const { errors, shown } = await render(starts, {
      maxAttempts: 2,
      concurrentRequests: 4,
      timeout: 90,
    });

    expect(
      Object.fromEntries(Object.entries(errors).map(([path, { kind }]) => [path, kind])),
    ).toEqual({
      "/loops": "timeout",
      "/broken-api": "status",
      "/dead-cdn": "refused",
      "/goes-nowhere": "status",
      "/never-shows": "timeout",
      "/not-css": "render",
      "/act-throws": "spider",
      ...(isLinux && { "/eats": "render" }),
    });
    expect(["/good", "/dead-tracker", "/loops-as-it-is-left"].map(shown)).toEqual([
      "done",
      "done",
      "done",
    ]);
    expect(shown("/broken-api")).toMatch(/asked for http.*\/broken, which failed.*500/);
    expect(site.hits("/broken")).toHaveLength(2);
  });

  test.skipIf(!isLinux)(
    "a dead browser is replaced, and after kill -9 nothing is left or lost",
    async () => {
      const folder = tempFolder(onTestFinished);
      let [crawl, asked, left]: [any, number, number[]] = [undefined, 0, []];
      const site = await serve({
        "/api": () => {
          const family = descendantsOf(crawl.child.pid);
          const browser = family.findLast((pid) =>
            /^(?!.*--type=).*--remote-debugging-pipe/.test(read(`/proc/${pid}/cmdline`)),
          );
          if (++asked === 2) process.kill(browser!, "SIGKILL");
          if (asked === 6) [left] = [family, crawl.child.kill("SIGKILL")];
          return "done";
        },
        "*": shell("load()"),
      });
      const startUrls = Array.from({ length: 8 }, (_, page) => site.url(`/${page}`));
      writeFileSync(
        join(folder, "spider.mjs"),
        `import { Spider } from "@crawl/core";
      export default class extends Spider {
        startUrls = ${JSON.stringify(startUrls)}; rendering = true; concurrentRequests = 1; maxAttempts = 1;
        parse(response) { return { url: response.url, h1: response.css("h1").text() }; }
      }`,
      );
      const env = { ...process.env, TMPDIR: folder };
      const start = () =>
        (crawl = startCrawl("run spider.mjs -o items.jsonl --state job".split(" "), {
          cwd: folder,
          env,
        })).ended;

      expect((await start()).stderr).toContain("The browser has died");
      expect(left.length).toBeGreaterThan(2);
      await expect.poll(() => left.filter(isRunning), { timeout: 20_000 }).toEqual([]);
      expect((await start()).code).toBe(0);
      const items = read(join(folder, "items.jsonl")).trim().split("\n").sort();
      expect(items).toEqual(startUrls.map((url) => JSON.stringify({ url, h1: "done" })));
      expect(readdirSync(folder).filter((name) => /crawl-browser|playwright/.test(name))).toEqual(
        [],
      );
    },
  );

  test("the summary points to rendering, and shell and parse take --render", async () => {
    const cwd = tempFolder(onTestFinished);
    const site = await serve({ "/": shell("load()") });
    writeFileSync(
      join(cwd, "spider.mjs"),
      `import { Spider } from "@crawl/core";
      export default class extends Spider {
        startUrls = ["${site.url()}"];
        parse(response) { return response.css("h1").map((h1) => ({ h1: h1.text() })); }
      }`,
    );
    const crawl = (...args: string[]) => startCrawl(args, { cwd }).ended;
    expect((await crawl("run", "spider.mjs")).stderr).toMatch(
      /empty shells.*-s rendering=true.*--render/,
    );
    expect((await crawl("shell", site.url(), "-c", "1")).stderr).toBe("");
    expect((await crawl("parse", "spider.mjs", site.url(), "--render")).stdout).toContain(
      '{"h1":"done"}',
    );
    expect(
      (await crawl("shell", site.url(), "--render", "-c", "response.fetched[0].text")).stdout,
    ).toBe("done\n");
  });
});
