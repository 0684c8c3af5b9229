import fs from "node:fs";
import { join } from "node:path";
import { Request } from "@crawl/core";
import { describe, expect, test } from "vitest";
import { DAY_MS, linksTo, savedCrawl } from "../store/saved-crawl.helper.js";

const recrawl = { recrawl: true };

describe("an incremental pass", () => {
  const VALIDATORS = [
    ["etag", "if-none-match", (version) => `"${version}"`],
    ["last-modified", "if-modified-since", (version) => new Date(version * 1000).toUTCString()],
  ];

  /** A chain from the root to /a to /b, each page at the version that the table gives. */
  const versioned =
    (versions, [name, condition, textOf] = VALIDATORS[0]) =>
    ({ url, headers }, response) => {
      const validator = textOf(versions[url] ?? 1);
      response.writeHead(headers[condition] === validator ? 304 : 200, { [name]: validator });
      response.end(linksTo(url === "/" ? "/a" : "/b"));
    };

  test.each(VALIDATORS)("follows unchanged pages to a changed one, by %s", async (...validator) => {
    const versions = {};
    const { run, paths } = await savedCrawl(versioned(versions, validator));
    await run({ incremental: true });
    versions["/b"] = 2;
    const { asked, stats } = await run({ incremental: true }, recrawl);
    expect([asked, stats.skipped.unchanged]).toEqual([["/", "/a", "/b"], 2]);
    expect((await run({ incremental: true }, recrawl)).stats.skipped.unchanged).toBe(3);
    expect(paths()).toEqual(["/", "/a", "/b", "/b"]);
  });

  test("does not fetch a page whose lastmod is the same", async () => {
    const { run, site } = await savedCrawl(versioned({}));
    const askedWith = async (lastmod) => {
      const startRequests = () => [new Request(site.url("/a"), { lastmod })];
      return (await run({ incremental: true, startRequests }, recrawl)).asked;
    };
    expect(await askedWith("2020-01-01")).toEqual(["/a", "/b"]);
    expect(await askedWith("2020-01-01")).toEqual(["/b"]);
    expect(await askedWith("2020-01-02")).toEqual(["/a", "/b"]);
    expect(await askedWith("2020-01-02")).toEqual(["/b"]);
  });

  test("fetches afresh past maxAge, however many 304s came between", async () => {
    const { run, clock } = await savedCrawl(versioned({}));
    const counts = [];
    for (const days of [0, 4, 8, 12]) {
      clock.aheadMs = days * DAY_MS;
      counts.push((await run({ incremental: { maxAge: "7d" } }, recrawl)).stats.itemsScraped);
    }
    expect(counts).toEqual([3, 0, 3, 0]);
  });

  test("keeps no record of a page whose items were not kept", async () => {
    const { run, paths } = await savedCrawl(versioned({}));
    const failing = ({ path }) => {
      if (path === "/a") throw new Error("The database is down.");
    };
    await run({ incremental: true, pipelines: [failing] });
    await run({ incremental: true }, recrawl);
    expect(paths()).toEqual(["/", "/a", "/b"]);
  });

  test("counts an unchanged page with the items that it last gave", async () => {
    const versions = {};
    const { run } = await savedCrawl(versioned(versions));
    const fields = () => ({
      incremental: true,
      expect: { minItems: 3, filled: { name: 0.6 } },
      onItem: ({ path }) => ({ name: path === "/b" ? "" : path }),
    });
    expect((await run(fields())).missed).toEqual([]);
    expect((await run(fields(), recrawl)).missed).toEqual([]);
    versions["/b"] = 2;
    expect(await run(fields(), recrawl)).toMatchObject({ missed: [], stats: { itemsScraped: 1 } });
  });

  test("takes a 200 with the ETag that was sent for unchanged", async () => {
    const { run } = await savedCrawl((_request, response) =>
      response.writeHead(200, { etag: '"1-gzip"' }).end(),
    );
    await run({ incremental: true });
    expect((await run({ incremental: true }, recrawl)).stats.skipped).toEqual({ unchanged: 1 });
  });

  test.each([10, 7, 4])("trusts a date of %i characters only once it is over", async (length) => {
    const { run, site, clock } = await savedCrawl(versioned({}));
    const lastmod = new Date().toISOString().slice(0, length);
    const isAskedAfter = async (days) => {
      clock.aheadMs = days * DAY_MS;
      const startRequests = () => [new Request(site.url("/b"), { lastmod })];
      const fields = { incremental: { maxAge: Infinity }, startRequests };
      return (await run(fields, recrawl)).asked.includes("/b");
    };
    const asked = [];
    for (const days of [0, 0, 400, 401]) asked.push(await isAskedAfter(days));
    expect(asked).toEqual([true, true, true, false]);
  });

  test("parses a page again when its meta changes", async () => {
    const { run, site, items } = await savedCrawl(versioned({}));
    for (const price of [4, 4, 5]) {
      const startRequests = () => [new Request(site.url(), { meta: { price } })];
      await run({ incremental: true, startRequests, parse: ({ meta }) => meta }, recrawl);
    }
    expect(items()).toEqual([{ price: 4 }, { price: 5 }]);
  });

  test("parses a page again if its callback fetched, and only that page", async () => {
    let price = 4;
    const pages = versioned({});
    const { run, site, items } = await savedCrawl((request, response) =>
      request.url === "/price" ? response.end(String(price)) : pages(request, response),
    );
    const fields = {
      incremental: true,
      startUrls: [site.url("/a"), site.url("/b")],
      async *parse({ url }) {
        await new Promise((resolve) => setTimeout(resolve, 20));
        if (url.endsWith("/a")) yield { price: (await this.fetch(site.url("/price"))).text };
      },
    };
    await run(fields);
    price = 5;
    expect((await run(fields, recrawl)).stats.skipped).toEqual({ unchanged: 1 });
    expect(items()).toEqual([{ price: "4" }, { price: "5" }]);
  });

  test("parses every page again when a file that the spider imports changes", async () => {
    const { run, folder } = await savedCrawl(versioned({}));
    const spiderFile = join(folder, "spider.ts");
    fs.writeFileSync(spiderFile, 'import { css } from "./selectors.js";');
    const counts = [];
    for (const css of ["a", "a", "b"]) {
      fs.writeFileSync(join(folder, "selectors.ts"), `export const css = "${css}";`);
      counts.push((await run({ incremental: true }, recrawl, { spiderFile })).stats.itemsScraped);
    }
    expect(counts).toEqual([3, 0, 3]);
  });

  test.each([301, 302, 503])("does not remember a night's %i as the page", async (closed) => {
    let status;
    const { run, site, paths } = await savedCrawl(({ url }, response) =>
      response.writeHead(url === "/a" ? status : 200, { location: "/closed" }).end(),
    );
    const options = { lastmod: "2020-01-01", handleStatuses: [503] };
    const startRequests = () => [new Request(site.url("/a"), options)];
    const parse = (page) => (page.status === 200 ? { path: new URL(page.url).pathname } : []);
    for (status of [closed, 200, 200])
      await run({ incremental: true, maxAttempts: 1, startRequests, parse }, recrawl);
    expect(paths().filter((path) => path === "/a")).toHaveLength(1);
  });
});
