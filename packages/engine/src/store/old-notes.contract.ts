import { expect, test } from "vitest";
import { linksTo, savedCrawl } from "./saved-crawl.helper.js";

export interface SavedJob {
  /** In place of the job's folder. */
  options: object;
  /** How many keys and notes the job holds. */
  countRecords(folder: string): Promise<number>;
}

/** What a job that is recrawled remembers of redirects, wherever it is saved. */
export function oldNotesContract(newJob: () => SavedJob) {
  /** `reply` gives a page's links, a status, or the target of a redirect. */
  async function nightly(reply: (path: string, night: number) => string[] | number | string) {
    let night = 0;
    const { options, countRecords } = newJob();
    const { run, state } = await savedCrawl(({ url, headers }, response) => {
      const answer = reply(url, night);
      if (typeof answer === "string") return response.writeHead(302, { location: answer }).end();
      if (typeof answer === "number") return response.writeHead(answer).end();
      const etag = `"${answer.join()}"`;
      if (headers["if-none-match"] === etag) return response.writeHead(304).end();
      response.writeHead(200, { etag }).end(`<h1>${url}</h1>${linksTo(...answer)}`);
    });
    /** Gives the stats of the last of these passes. */
    async function crawl(passes: number) {
      for (;;) {
        night++;
        const fields = { incremental: true, maxAttempts: 1 };
        const { stats } = await run(fields, { ...options, recrawl: true });
        if (--passes === 0) return stats;
      }
    }
    return { crawl, count: () => countRecords(state) };
  }

  test("tokens in their targets do not make the job grow for ever", async () => {
    const { crawl, count } = await nightly((path, night) => {
      if (path === "/") return ["/list", "/twice", "/gone"];
      if (path === "/last") return [];
      if (!path.includes("?")) return `${path}?token=${night}`;
      if (path.startsWith("/twice")) return `/further?token=${night}`;
      return path.startsWith("/gone") ? 404 : ["/last"];
    });
    await crawl(8);
    const before = await count();
    expect(await crawl(3)).toMatchObject({ itemsScraped: 2, failedRequestsCount: 1 });
    expect(await count()).toBe(before);
  });

  test("a target stays known while a redirect or a link leads to it", async () => {
    const { crawl } = await nightly((path, night) => {
      if (path === "/") return ["/to/a", night === 1 ? "/to/b" : "/b"];
      return path.startsWith("/to/") ? path.slice("/to".length) : [];
    });
    expect(await crawl(9)).toMatchObject({ itemsScraped: 0, skipped: { unchanged: 3 } });
  });

  test("a target stays known through any number of bad passes", async () => {
    const { crawl } = await nightly((path, night) => {
      if (night > 1 && night < 10) return 404;
      return { "/": ["/old"], "/old": "/new" }[path] ?? [];
    });
    expect(await crawl(10)).toMatchObject({ itemsScraped: 0, skipped: { unchanged: 2 } });
  });
}
