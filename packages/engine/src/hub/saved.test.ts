import { join } from "node:path";
import { expect, test } from "vitest";
import { savedCrawl } from "../store/saved-crawl.helper.js";
import { Hub } from "./hub.js";

/** Each call is one command, which runs these spiders in turn, each with a job of its own. */
async function savedProject(handle) {
  const { site, folder, clock, run } = await savedCrawl(handle);
  return async (...spiders) => {
    const hub = new Hub(clock);
    const results = [];
    for (const { name, pages, ...fields } of spiders) {
      const startUrls = Array.from({ length: pages }, (_, n) => site.url(`/${name}/${n}`));
      const [state, output] = [join(folder, name), join(folder, `${name}.jsonl`)];
      // It is stopped once it has to wait for a quota.
      const stop = new AbortController();
      const logTo = { write: (line) => line.includes("for rateLimitPerDomain") && stop.abort() };
      const spider = { name, startUrls, concurrentRequests: 1, ...fields };
      results.push(
        await run(spider, { state, output, signal: stop.signal }, { hub: hub.join(), logTo }),
      );
    }
    return results;
  };
}

test("a quota counts what each spider sent in the command before", async () => {
  const command = await savedProject((_, response) => response.end());
  const rateLimitPerDomain = { requests: 7, per: "1h" };
  const spider = (name, fields) => ({ name, pages: 10, rateLimitPerDomain, ...fields });
  await command(spider("a", { maxPages: 2 }), spider("b", { maxPages: 3 }));
  const again = await command(spider("a", { maxPages: 1 }), spider("b"));
  expect(again.map(({ visits }) => visits.length)).toEqual([1, 1]);
});

test("a Retry-After that one spider's job has saved holds the others", async () => {
  const command = await savedProject((_, response) =>
    response.writeHead(429, { "retry-after": "7200" }).end(),
  );
  await command({ name: "a", pages: 1 });
  const again = await command({ name: "a", pages: 1 }, { name: "b", pages: 1 });
  expect(again.map(({ reason }) => reason)).toEqual(["stalled", "stalled"]);
  expect(again.flatMap(({ visits }) => visits)).toEqual([]);
});
