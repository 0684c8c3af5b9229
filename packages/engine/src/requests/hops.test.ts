import { join } from "node:path";
import { tempFolder } from "crawl-testkit";
import { describe, expect, test } from "vitest";
import { redirectTo, simulate } from "../crawl/simulate.helper.js";
import { savedCrawl } from "../store/saved-crawl.helper.js";
import { hopsContract } from "./hops.contract.js";

describe("in memory", () => hopsContract(() => ({}), false));
describe("on disk", () =>
  hopsContract((onFinished) => ({ state: join(tempFolder(onFinished), "job") })));

describe("a refresh", () => {
  const meta = (content: string) => `<meta http-equiv="refresh" content="${content}">`;
  async function crawl(reply) {
    const parse = (response) => ({ text: response.css("h1::text").get() });
    const { items, paths } = await simulate({ startUrls: ["http://a.com/"], parse }, { reply });
    return { texts: items.map(({ text }) => text), paths };
  }

  test.each([
    [10, 1],
    [0, 6],
  ])("after %i s under an ever new query gives the page once", async (seconds, requests) => {
    let n = 0;
    const { texts, paths } = await crawl(() => ({
      body: meta(`${seconds};url=?t=${n++}`) + "<h1>live",
    }));
    expect([texts, paths.length]).toEqual([["live"], requests]);
  });

  test.each(["0", "0;url=/", "2; url="])(
    "%j with a cookie gives the page behind it",
    async (value) => {
      const waiting = { headers: { "set-cookie": "ok=1" }, body: meta(value) + "<h1>wait" };
      const behind = await crawl(({ headers }) =>
        headers.cookie ? { body: "<h1>page" } : waiting,
      );
      expect(behind.texts).toEqual(["page"]);
      expect(await crawl(() => waiting)).toEqual({ texts: ["wait"], paths: ["/", "/", "/"] });
    },
  );

  test("after over 3 s gives its own page and the next, each once", async () => {
    const { texts } = await crawl(({ path }) =>
      path === "/c"
        ? redirectTo("/")
        : { body: meta(`4;url=${path === "/" ? "/b" : "/c"}`) + `<h1>${path}` },
    );
    expect(texts).toEqual(["/", "/b"]);
  });

  test("after over 3 s is followed again by an incremental pass", async () => {
    const { run } = await savedCrawl(({ url, headers }, response) => {
      response.writeHead(headers["if-none-match"] ? 304 : 200, { etag: '"1"' });
      response.end(url === "/" ? meta("5;url=/b") : "");
    });
    await run({ incremental: true });
    expect((await run({ incremental: true }, { recrawl: true })).asked).toEqual(["/", "/b"]);
  });
});
