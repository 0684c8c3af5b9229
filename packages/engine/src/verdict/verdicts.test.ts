import fs from "node:fs";
import { join } from "node:path";
import { Request } from "@crawl/core";
import { freePort, startSite } from "crawl-testkit";
import { describe, expect, onTestFinished, test } from "vitest";
import { linksTo, savedCrawl } from "../store/saved-crawl.helper.js";

const pathsUpTo = (count) => Array.from({ length: count }, (_, n) => `/${n}`);
const namesOf = ({ missed }) => missed.map(({ name }) => name);
const broken = () => Promise.reject(new Error("A bug."));

/** A root that links to `size` pages, which answer with `status`. Each page gives one item. */
async function shop(size = 19) {
  const site = { size, status: () => 200, more: [] };
  const crawl = await savedCrawl(({ url }, response) => {
    if (url === "/") return response.end(linksTo(...pathsUpTo(site.size), ...site.more));
    response.writeHead(site.status(Number(url.slice(1)))).end();
  });
  const run = (fields, options) => crawl.run({ maxAttempts: 1, ...fields }, options);
  const file = join(crawl.folder, "all.jsonl");
  const night = (fields, options) =>
    run(fields, { output: undefined, overwrite: file, recrawl: true, ...options });
  return { ...crawl, site, run, night, file, hasPrevious: () => fs.existsSync(`${file}.previous`) };
}

describe("a request", () => {
  test.each([
    ["that fails", 400, {}, 1],
    ["that gives 404", 404, {}, 0],
    ["that gives 410", 410, {}, 0],
    ["whose onError yields", 400, { onError: () => ({ isDead: true }) }, 0],
    ["whose onError yields nothing", 400, { onError() {} }, 1],
    ["whose onError throws", 404, { onError: broken }, 1],
    ["whose item is dropped on purpose", 200, { onItem: () => null }, 0],
    [
      "whose item makes a step throw",
      200,
      { onItem: ({ path }) => (path === "/0" ? broken() : null) },
      1,
    ],
  ])("%s is lost: %i, %o, %i", async (_what, status, fields, lost) => {
    const { site, run } = await shop(1);
    site.status = () => status;
    expect((await run(fields, { state: undefined })).stats.lostRequestsCount).toBe(lost);
  });

  test("whose this.fetch fails is lost unless that is caught", async () => {
    const { site, run } = await shop(0);
    site.status = () => 400;
    const lostWith = async (onFailure) => {
      async function parse({ url }) {
        await this.fetch(`${url}1`).catch(onFailure);
      }
      return (await run({ parse }, { state: undefined })).stats.lostRequestsCount;
    };
    expect([await lostWith(() => {}), await lostWith(broken)]).toEqual([0, 1]);
  });

  test("to a dead host is lost if the user named it, or if the host used to answer", async () => {
    const { site, run } = await shop(0);
    const other = await startSite((_request, response) => response.end());
    onTestFinished(() => other.close());
    const nowhere = `http://127.0.0.1:${await freePort()}/`;
    site.more = [other.url(), nowhere];
    const lostIn = async (fields) => (await run(fields, { recrawl: true })).stats.lostRequestsCount;
    expect(await lostIn({})).toBe(0);
    await other.close();
    expect([await lostIn({}), await lostIn({})]).toEqual([1, 1]);
    expect(await lostIn({ startUrls: [nowhere] })).toBe(1);
  });
});

describe("expect", () => {
  test("allows one request in twenty to be lost, and no more", async () => {
    const { site, night } = await shop();
    site.status = (n) => (n < 1 ? 400 : 200);
    expect((await night()).missed).toEqual([]);
    site.status = (n) => (n < 2 ? 400 : 200);
    const { missed, reason } = await night();
    const message =
      "Lost 2 of 20 requests, which is more than 5%. --retry-failed fetches them again in a saved job. To accept that: -s expect.maxLost=1";
    expect([reason, missed]).toEqual([
      "finished",
      [{ name: "maxLost", expected: 0.05, actual: 0.1, message }],
    ]);
  });

  test("judges the fill of a field, even one that no item has", async () => {
    const { run } = await shop(3);
    const onItem = ({ path }) => ({ path, price: path === "/0" ? " " : 0 });
    const { missed, stats } = await run({
      onItem,
      expect: { filled: { price: 0.8, path: 1, constructor: 0.1 } },
    });
    expect(stats.fields).toEqual({ path: 1, price: 0.75, constructor: 0 });
    expect(missed.map(({ field }) => field)).toEqual(["price", "constructor"]);
  });

  test("holds a fall against the last good pass, until one run accepts it", async () => {
    const { site, night, hasPrevious } = await shop();
    await night();
    site.size = 8;
    expect([namesOf(await night()), namesOf(await night())]).toEqual([
      ["maxShrink"],
      ["maxShrink"],
    ]);
    expect(namesOf(await night({}, { recrawl: false }))).toEqual(["maxShrink"]);
    expect(hasPrevious()).toBe(true);
    const accepting = await night({ expect: { maxShrink: 1 } }, { recrawl: false });
    expect([accepting.missed, accepting.asked, hasPrevious()]).toEqual([[], [], false]);
    expect((await night({}, { recrawl: false })).missed).toEqual([]);
    expect((await night()).missed).toEqual([]);
  });

  test("goes by the file without a job, where only an empty result is a miss", async () => {
    const { site, night, paths, file } = await shop();
    const unsaved = { state: undefined, recrawl: undefined };
    await night({}, unsaved);
    expect(namesOf(await night({ onItem: () => null }, unsaved))).toEqual(["minItems"]);
    expect(paths(file)).toHaveLength(20);
    site.size = 1;
    expect((await night({}, unsaved)).missed).toEqual([]);
    expect((await night({ onItem: () => null }, unsaved)).missed).toEqual([]);
    expect(paths(file)).toEqual([]);
  });

  test("does not count the items of a run that a cap ended", async () => {
    const { night } = await shop();
    expect((await night({ maxPages: 2, expect: { minItems: 9 } })).missed).toEqual([]);
    expect((await night({ expect: { minItems: 20 } })).missed).toEqual([]);
  });

  test("is not met by a retry that leaves the pass too small", async () => {
    const { site, night, hasPrevious } = await shop();
    await night();
    site.size = 2;
    await night();
    expect(namesOf(await night({}, { recrawl: false, retryFailed: true }))).toEqual(["maxShrink"]);
    expect([hasPrevious(), namesOf(await night())]).toEqual([true, ["maxShrink"]]);
  });

  test("lets a retry that mends the losses make the pass good", async () => {
    const { site, night, hasPrevious, paths, file } = await shop();
    await night();
    site.status = (n) => (n < 5 ? 400 : 200);
    await night();
    site.status = () => 200;
    expect((await night({}, { recrawl: false, retryFailed: true })).missed).toEqual([]);
    expect([hasPrevious(), paths(file).length]).toEqual([false, 20]);
  });
});

test("a page that is retried counts once", async () => {
  const { run } = await shop(9);
  function* parse(response) {
    if (response.url.endsWith("/0")) throw new Error("A bug.");
    yield* response.followAll("a");
  }
  const parseAll = (response) => response.followAll("a");
  const figures = ({ stats, missed }) => [stats.pagesCount, missed[0]?.actual];
  expect(figures(await run({ parse }))).toEqual([10, 0.1]);
  for (const _ of [1, 2]) await run({ parse }, { retryFailed: true });
  expect(figures(await run({ parse }))[0]).toBe(10);
  expect(figures(await run({ parse: parseAll }, { retryFailed: true }))).toEqual([10, undefined]);
});

describe("files whose errors are caught", () => {
  test.each([
    ["all refused", 10, () => 400, ["maxLost"]],
    ["nearly all gone", 10, (n) => (n > 0 ? 404 : 200), ["maxLost"]],
    ["half gone", 10, (n) => (n % 2 ? 404 : 200), []],
    ["one, which is gone", 1, () => 404, []],
  ])("%s", async (_what, count, status, missed) => {
    const { site, run, folder } = await shop(0);
    site.status = status;
    async function parse({ url }) {
      // Each is asked for three times, as a picture that several pages show is.
      for (const n of [...pathsUpTo(count), ...pathsUpTo(count), ...pathsUpTo(count)])
        await this.fetch(new Request(url + n.slice(1), { saveTo: `${folder}/f/` })).catch(() => {});
    }
    expect(namesOf(await run({ parse }))).toEqual(missed);
    expect((await run({ parse, expect: { maxLost: 1 } })).missed).toEqual([]);
  });
});

describe("a page that vanishes", () => {
  /** Four list pages of six products. */
  async function catalogue() {
    const [gone, broken] = [new Set(), new Map()];
    const crawl = await savedCrawl(({ url }, response) => {
      if (broken.has(url)) return broken.get(url)(response);
      if (gone.has(url)) return response.writeHead(404).end();
      if (url.startsWith("/p")) return response.end();
      const n = Number(url.slice(1));
      const next = n < 3 ? `<link href="/${n + 1}">` : "";
      response.end(linksTo(...pathsUpTo(6).map((path) => `/p${n}${path}`)) + next);
    });
    const fields = {
      parse: (page) => [...page.followAll("a", { callback: "item" }), ...page.followAll("link")],
      item: ({ url }) => ({ path: url }),
    };
    const file = join(crawl.folder, "all.jsonl");
    const night = (options) =>
      crawl.run(fields, { output: undefined, overwrite: file, recrawl: true, ...options });
    await night();
    return { gone, broken, night, previous: () => crawl.paths(`${file}.previous`) };
  }

  test.each(["/2", "/3"])("is believed on the second night if it is the list %s", async (path) => {
    const { gone, night, previous } = await catalogue();
    gone.add(path);
    expect([namesOf(await night()), previous().length]).toEqual([["maxLost"], 24]);
    expect([namesOf(await night()), previous().length]).toEqual([[], 0]);
  });

  test.each([
    ["fails", (response) => response.writeHead(400).end()],
    ["is closed", (response) => response.end("<h1>Down for maintenance</h1>")],
  ])("is never believed if it is a list that %s, though it is one request", async (_, answer) => {
    const { broken, night, previous } = await catalogue();
    broken.set("/3", answer);
    for (const _night of [1, 2]) {
      const { missed } = await night();
      expect(missed).toMatchObject([{ message: expect.stringContaining("fell from 24 to 18") }]);
      expect(previous()).toHaveLength(24);
    }
    broken.clear();
    expect((await night({ recrawl: false, retryFailed: true })).missed).toEqual([]);
  });

  test("is made good by a retry", async () => {
    const { gone, night } = await catalogue();
    gone.add("/2");
    await night();
    gone.clear();
    expect((await night({ recrawl: false, retryFailed: true })).missed).toEqual([]);
  });

  test("is believed at once if it is a product", async () => {
    const { gone, night } = await catalogue();
    for (const path of pathsUpTo(6)) gone.add(`/p1${path}`);
    expect((await night()).missed).toEqual([]);
  });
});

describe("pages that are shut while the rest of their site is open", () => {
  const heading = (text) => (response) => response.end(`<h1>${text}</h1>`);
  const to = (location) => (response) => response.writeHead(302, { location }).end();

  /** Twenty products, and links that always lead to the login. */
  async function club() {
    const site = { size: 20, replies: 3, shut: [], answer: undefined };
    const crawl = await savedCrawl(({ url }, response) => {
      const replies = pathsUpTo(site.replies).map((path) => `/reply${path}`);
      if (url === "/") return response.end(linksTo(...pathsUpTo(site.size), ...replies));
      if (url.startsWith("/reply")) return to("/login")(response);
      if (site.shut.includes(url)) return site.answer(response);
      response.end(/\d/.test(url) ? `<b>Tea ${url}</b>` : "<form></form>");
    });
    const fields = {
      parse: (page) => page.followAll("a", { callback: "item" }),
      item: (page) => page.css("b").map((name) => ({ path: name.text() })),
    };
    const file = join(crawl.folder, "all.jsonl");
    const night = (more, options) =>
      crawl.run(
        { ...fields, ...more },
        { output: undefined, overwrite: file, recrawl: true, ...options },
      );
    expect((await night()).missed).toEqual([]);
    return { site, night, previous: () => crawl.paths(`${file}.previous`) };
  }

  test.each([
    ["a login", to("/login?next=tea"), 0],
    ["a closed sign's URL", to("/maintenance.html"), 0],
    ["a vague notice", heading("Back soon"), 0],
    ["a plain notice", heading("Down for maintenance"), 3],
    ["a challenge", heading("Checking your browser before accessing the shop"), 3],
  ])("do not cost the last good result: %s", async (_, answer, lost) => {
    const { site, night, previous } = await club();
    Object.assign(site, { shut: ["/3", "/9", "/15"], answer });
    for (const _night of [1, 2]) {
      const result = await night();
      expect([namesOf(result), result.stats.lostRequestsCount]).toEqual([["maxLost"], lost]);
      expect(previous()).toHaveLength(20);
    }
    site.shut = [];
    expect([namesOf(await night()), previous()]).toEqual([[], []]);
  });

  test("can be accepted, once and for all", async () => {
    const { site, night } = await club();
    Object.assign(site, { shut: ["/3", "/9", "/15"], answer: to("/login") });
    expect((await night()).missed[0].message).toContain("3 pages that used to work");
    expect((await night({ expect: { maxLost: 1 } }, { recrawl: false })).missed).toEqual([]);
    expect((await night()).missed).toEqual([]);
  });

  test("are not blamed for a fall if they have never worked", async () => {
    const { site, night } = await club();
    Object.assign(site, { replies: 8, size: 15 });
    expect((await night()).missed).toEqual([]);
  });

  test("are missed though fewer links lead to the login in all", async () => {
    const { site, night } = await club();
    Object.assign(site, { replies: 0, shut: ["/3", "/9"], answer: to("/login") });
    expect(namesOf(await night())).toEqual(["maxLost"]);
  });

  test("are forgotten once nothing has linked to them for a week", async () => {
    const { site, night } = await club();
    site.size = 18;
    for (let nights = 0; nights < 7; nights++) await night();
    Object.assign(site, { size: 20, shut: ["/18", "/19"], answer: to("/login") });
    const isWarned = async () =>
      (await night()).logged.some((line) => line.includes("used to work"));
    expect(await isWarned()).toBe(false);
    site.shut = ["/17"];
    expect(await isWarned()).toBe(true);
  });
});

test.each([302, 403])(
  "a page's one link, which has always given %i, is not blamed for a fall",
  async (status) => {
    let threads = pathsUpTo(10);
    const { run, folder } = await savedCrawl(({ url }, response) => {
      if (url.endsWith("reply")) return response.writeHead(status, { location: "/login" }).end();
      if (url === "/") return response.end(linksTo(...threads));
      response.end(
        url === "/login" ? "" : `<b>${url}</b>${url === "/0" ? linksTo("/0/reply") : ""}`,
      );
    });
    const fields = {
      expect: { maxLost: 0.15 },
      parse: (page) => [...page.css("b").map((b) => ({ path: b.text() })), ...page.followAll("a")],
    };
    const options = { output: undefined, overwrite: join(folder, "all.jsonl"), recrawl: true };
    await run(fields, options);
    threads = pathsUpTo(6);
    expect((await run(fields, options)).missed).toEqual([]);
  },
);

describe("a run has come to nothing", () => {
  test("if no start request gives a page, and says so again when it is run again", async () => {
    const { run } = await shop();
    const failure = "No start request gave a page. Skipped: 1 offsite.";
    for (const _ of [1, 2])
      expect((await run({ allowedDomains: ["a.test"] })).failure).toBe(failure);
  });

  test("but not if it had none", async () => {
    const { run } = await shop();
    expect(await run({ startRequests: () => [] })).not.toHaveProperty("failure");
  });

  test("if every callback throws, however well the job's earlier runs did", async () => {
    const { run } = await shop(40);
    await run({ maxPages: 40 });
    for (const _ of [1, 2])
      expect((await run({ parse: broken })).failure).toMatch(/Every callback/);
  });
});
