import fs from "node:fs";
import { join } from "node:path";
import { Request } from "@crawl/core";
import { describe, expect, test } from "vitest";
import { HOUR_MS, hub, linksTo, savedCrawl } from "./saved-crawl.helper.js";

const recrawl = { recrawl: true };
const retryFailed = { retryFailed: true };

/** A hub whose pages answer with the statuses in a table, which the test may change. */
const answering = (statuses) => {
  const links = linksTo(...Object.keys(statuses));
  return ({ url }, response) =>
    response.writeHead(statuses[url] ?? 200).end(url === "/" ? links : "");
};

test("--recrawl finishes an unfinished pass, and only then begins another", async () => {
  const { run, paths, output } = await savedCrawl(hub("/a"));
  await run({ maxPages: 1 }, recrawl);
  expect((await run({}, recrawl)).asked).toEqual(["/a"]);
  const { stats } = await run({}, recrawl);
  expect([paths(), stats.itemsScraped]).toEqual([["/", "/", "/a", "/a"], 2]);
  await run({}, { ...recrawl, output: undefined, overwrite: output });
  expect(paths()).toEqual(["/", "/a"]);
});

describe("failures", () => {
  test("of the spider's own code are never skipped, and a retry repeats no item", async () => {
    const { run, paths } = await savedCrawl(hub());
    const spider = (isBroken) => ({
      *parse() {
        yield { path: "first" };
        if (isBroken) throw new Error("A bug.");
        yield { path: "second" };
      },
    });
    await run(spider(true));
    expect((await run(spider(true), recrawl)).asked).toEqual(["/"]);
    await run(spider(false), retryFailed);
    expect(paths()).toEqual(["first", "first", "second"]);
  });

  test("of one item among several cost a retry that item alone", async () => {
    const { run, paths } = await savedCrawl(hub());
    const failingOn = (...bad) => ({
      parse: () => ["a", "b", "c", "d"].map((path) => ({ path })),
      onError: () => ({ path: "error" }),
      pipelines: [
        ({ path }) => {
          if (bad.includes(path)) throw new Error("The database is down.");
        },
      ],
    });
    expect((await run(failingOn("b", "c"))).stats.lostRequestsCount).toBe(1);
    await run(failingOn("c"), retryFailed);
    expect(paths()).toEqual(["a", "b", "d", "error", "error"]);
    expect((await run(failingOn(), retryFailed)).stats.lostRequestsCount).toBe(0);
    expect(paths()).toEqual(["a", "b", "c", "d", "error", "error"]);
  });

  test("do not let onError's items stand for those that the callback never gave", async () => {
    const { run, paths } = await savedCrawl(hub());
    const onError = () => ({ path: "error" });
    await run({ onError, parse: () => Promise.reject(new Error("A bug.")) });
    await run({ onError }, retryFailed);
    expect(paths()).toEqual(["/", "error"]);
  });

  test("include a page whose item itemSchema turned away", async () => {
    const { run, paths } = await savedCrawl(hub("/a"));
    const validate = (value) => (value.path === "/a" ? { issues: [{ message: "no" }] } : { value });
    await run({ itemSchema: { "~standard": { validate } } });
    expect((await run({}, retryFailed)).asked).toEqual(["/a"]);
    expect(paths()).toEqual(["/", "/a"]);
  });

  test("alone are run by --retry-failed, which appends even with -O", async () => {
    const statuses = { "/a": 404, "/b": 403, "/c": 200 };
    const { run, paths, output } = await savedCrawl(answering(statuses));
    const options = { ...retryFailed, output: undefined, overwrite: output };
    await run({ maxPages: 1 });
    await expect(run({}, options)).rejects.toThrow("unfinished");
    await run();
    statuses["/a"] = 200;
    const { asked, stats } = await run({}, options);
    expect([[...new Set(asked)], paths(), stats.failedRequestsCount]).toEqual([
      ["/a", "/b"],
      ["/", "/a", "/c"],
      1,
    ]);
    expect((await run({ startUrls: [] }, options)).asked).toEqual(["/b"]);
    expect(new Set((await run({}, recrawl)).asked)).toEqual(new Set(["/", "/a", "/b", "/c"]));
  });

  test("can be retried into another file, after the first has been taken away", async () => {
    const statuses = { "/a": 404, "/b": 404 };
    const { run, paths, output, folder } = await savedCrawl(answering(statuses));
    await run();
    fs.rmSync(output);
    Object.assign(statuses, { "/a": 200, "/b": 200 });
    const options = { ...retryFailed, output: join(folder, "retried.jsonl") };
    expect((await run({ maxPages: 1 }, options)).reason).toBe("maxPages");
    expect((await run({}, options)).reason).toBe("finished");
    expect(paths(options.output)).toEqual(["/a", "/b"]);
  });

  test("are not retried by a spider that has lost their callback", async () => {
    const { run, site } = await savedCrawl(answering({ "/": 404 }));
    const fields = { startRequests: () => [new Request(site.url(), { callback: "old" })] };
    await run({ ...fields, old() {} });
    await expect(run(fields, retryFailed)).rejects.toThrow("requests for old()");
    expect((await run({ ...fields, old() {} }, retryFailed)).asked).toEqual(["/"]);
  });

  test("go to a file that --urls reads back", async () => {
    const statuses = { "/a": 404 };
    const { run, folder, items, site } = await savedCrawl(answering(statuses));
    const failures = join(folder, "failed.jsonl");
    const fields = {
      startRequests: () => [new Request(site.url("/a"), { callback: "shop", meta: { id: 7 } })],
      shop: ({ meta }) => meta,
    };
    await run(fields, { state: undefined, failures });
    expect(items(failures)).toMatchObject([{ kind: "status", status: 404, attempts: 1 }]);
    statuses["/a"] = 200;
    await run(fields, { state: undefined, urls: failures });
    expect(items()).toEqual([{ id: 7 }]);
  });
});

describe("a site that dies", () => {
  const fields = () => ({ maxAttempts: 2, concurrentRequests: 1 });

  test("between passes fails at once, and the pass ends", async () => {
    const { run, site } = await savedCrawl(hub());
    await run();
    await site.close();
    const { reason, stats } = await run({ ...fields(), maxWait: 20 }, recrawl);
    expect([reason, stats.failures]).toEqual(["finished", { refused: 1 }]);
  });

  test.each([502, 403])(
    "in mid-pass with %i stalls runs for 12 hours, and then no more",
    async (status) => {
      let pagesLeft = 1;
      const { run, clock, paths } = await savedCrawl((_request, response) =>
        response.writeHead(pagesLeft-- > 0 ? 200 : status).end(linksTo("/a", "/b")),
      );
      const after = (hours, maxWait) => {
        clock.aheadMs = hours * HOUR_MS;
        return run({ ...fields(), maxWait }, recrawl);
      };
      for (const hours of [0, 11])
        expect(await after(hours, 1)).toMatchObject({
          reason: "stalled",
          stats: { failedRequestsCount: 0 },
        });
      expect(await after(13, 2)).toMatchObject({
        reason: "finished",
        stats: { lostRequestsCount: 2 },
      });
      pagesLeft = 1;
      expect((await after(26, 1)).reason).toBe("stalled");
      expect(paths()).toEqual(["/", "/"]);
    },
  );

  test("by asking for a pause of a day holds the others up for 12 hours, and then no more", async () => {
    const { run, clock, site, paths } = await savedCrawl(({ url }, response) =>
      response.writeHead(url === "/slow" ? 429 : 200, { "retry-after": "86400" }).end(),
    );
    const startUrls = [site.url("/slow", "slow.localhost"), site.url("/")];
    const reasons = [];
    for (const hours of [0, 25, 50, 75]) {
      clock.aheadMs = hours * HOUR_MS;
      reasons.push((await run({ startUrls }, recrawl)).reason);
    }
    expect([reasons, paths()]).toEqual([
      ["stalled", "finished", "finished", "finished"],
      ["/", "/", "/"],
    ]);
  });
});

test("a failed onStart leaves the files of -O as they were", async () => {
  const { run, folder } = await savedCrawl(hub());
  const overwrite = ["a.jsonl", "b.csv", "c.json.gz"].map((name) => join(folder, name));
  const contents = () => overwrite.map((file) => fs.readFileSync(file, "latin1"));
  const onStart = () => Promise.reject(new Error("The login failed."));
  await run({}, { output: undefined, overwrite });
  const before = contents();
  for (const job of [{ state: undefined }, recrawl, recrawl]) {
    const { reason } = await run({ onStart }, { output: undefined, overwrite, ...job });
    expect([reason, contents()]).toEqual(["failed", before]);
  }
  await run({ parse: () => ({ n: 1 }) }, { output: undefined, overwrite });
  expect(contents().slice(0, 2)).toEqual(['{"n":1}\n', "n\r\n1\r\n"]);
});

test("a job that meets another spider, or other arguments, says so", async () => {
  const { run } = await savedCrawl(hub("/a"));
  const warningsOf = async (name, args, options) =>
    (await run({ name }, { args, ...options })).logged.filter((line) => /was begun/.test(line));
  expect(await warningsOf("shop", { a: "1", b: "2" })).toEqual([]);
  expect(await warningsOf("shop", { b: "2", a: "1" })).toEqual([]);
  expect(await warningsOf("shop", { a: "2" })).toEqual([
    expect.stringContaining("other arguments"),
  ]);
  expect(await warningsOf("news", {})).toEqual([expect.stringContaining('the spider "shop"')]);
  expect(await warningsOf("shop", { a: "2" }, recrawl)).toEqual([]);
  expect(await warningsOf("news", {}, recrawl)).toEqual([expect.stringContaining('"shop"')]);
  expect(await warningsOf("news", {})).toEqual([]);
});

test("an output that there was no time to write is written by the next run", async () => {
  const { run, folder } = await savedCrawl(hub());
  const options = { ...recrawl, output: join(folder, "items.csv") };
  const { reason, logged } = await run({}, options, { timeUp: AbortSignal.abort() });
  expect([reason, fs.readdirSync(folder)]).toEqual(["stopped", ["job"]]);
  expect(logged.join()).toContain("no time");
  expect(await run({}, options)).toMatchObject({ reason: "finished", asked: [] });
  expect(fs.readFileSync(options.output, "utf8")).toBe("path\r\n/\r\n");
});

test("a new job's folder can hold the run's other files", async () => {
  const { run, state } = await savedCrawl(hub());
  const [logFile, failures, cache] = ["log.txt", "out/failed.jsonl", "cache"].map((name) =>
    join(state, name),
  );
  expect((await run({}, { logFile, failures, cache })).reason).toBe("finished");
});
