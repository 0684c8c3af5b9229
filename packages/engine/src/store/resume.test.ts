import fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Request, SetupError } from "@crawl/core";
import { smallestGap } from "crawl-testkit";
import { describe, expect, test } from "vitest";
import { DAY_MS, HOUR_MS, hub, linksTo, savedCrawl } from "./saved-crawl.helper.js";

const numbered = (count) => Array.from({ length: count }, (_, n) => `/${n}`);

describe("a resumed job carries over", () => {
  test("its pending requests and stats, and never replaces its output", async () => {
    const { run, paths, output } = await savedCrawl(hub(...numbered(9)));
    const options = { output: undefined, overwrite: output };
    const results = [];
    for (let n = 0; n < 4; n++) results.push(await run({ maxPages: 4 }, options));
    expect(results.map(({ reason, asked }) => [reason, asked.length])).toEqual([
      ["maxPages", 4],
      ["maxPages", 4],
      ["finished", 2],
      ["finished", 0],
    ]);
    expect(paths()).toEqual(["/", ...numbered(9)]);
    for (const { stats } of results.slice(2)) {
      expect(stats).toMatchObject({ requestsCount: 10, itemsScraped: 10, pendingRequestsCount: 0 });
      expect(stats.domains["127.0.0.1"]).toMatchObject({ requests: 10, items: 10 });
    }
  });

  test("what is left of a cap, after a stop", async () => {
    const { run, paths } = await savedCrawl(hub(...numbered(9)));
    const fields = { maxItems: 5, concurrentRequests: 1 };
    const stopEarly = {
      onItem({ path }) {
        if (path === "/1") this.stop();
      },
    };
    expect((await run({ ...fields, ...stopEarly })).reason).toBe("stopped");
    expect((await run(fields)).reason).toBe("maxItems");
    expect(paths()).toHaveLength(5);
  });

  test("the rest of a page's items, after maxItems", async () => {
    const { run, paths } = await savedCrawl(hub());
    const fields = { maxItems: 3, parse: () => numbered(7).map((path) => ({ path })) };
    for (const count of [3, 6, 7]) {
      await run(fields);
      expect(paths()).toEqual(numbered(count));
    }
  });

  test("the items that maxItems counted, though it cut this.fetch off", async () => {
    let isHanging = true;
    const { run, paths, site } = await savedCrawl(({ url }, response) => {
      if (url !== "/more" || !isHanging) response.end();
    });
    const fields = {
      startUrls: [site.url("/a"), site.url("/b")],
      async *parse({ url }) {
        yield { path: `${url.at(-1)}1` };
        await this.fetch(new Request(site.url("/more")));
        yield { path: `${url.at(-1)}2` };
      },
    };
    await run({ ...fields, maxItems: 2 });
    expect(paths()).toEqual(["a1", "b1"]);
    isHanging = false;
    await run(fields);
    expect(paths()).toEqual(["a1", "a2", "b1", "b2"]);
  });

  test.each([false, true])("unread start requests (dontFilter: %s)", async (dontFilter) => {
    const { run, paths, site } = await savedCrawl(hub());
    const all = numbered(60);
    const stopAfter = (count) => ({
      async *startRequests() {
        for (const [index, path] of all.entries()) {
          if (index === count) this.stop();
          yield new Request(site.url(path), { dontFilter });
        }
      },
    });
    for (const count of [20, 40]) expect((await run(stopAfter(count))).reason).toBe("stopped");
    expect((await run(stopAfter(Infinity))).stats.skipped).toEqual({});
    expect(paths()).toEqual(all.sort());
  });

  test("a pending retry, with its attempts", async () => {
    const { run, clock } = await savedCrawl((_, response) => response.writeHead(500).end());
    const first = await run({ maxAttempts: 2, maxTime: "300ms" });
    expect([first.reason, first.asked]).toEqual(["maxTime", ["/"]]);
    clock.aheadMs = HOUR_MS;
    const second = await run({ maxAttempts: 2 });
    expect([second.asked, second.stats.failedRequestsCount]).toEqual([["/"], 1]);
  });

  test("cookies, this.state, and each request's callback, body and meta", async () => {
    const { run, items, site } = await savedCrawl(async (request, response) => {
      response.setHeader("set-cookie", "session=1").end(await new Response(request).text());
    });
    const meta = { at: new Date(1), big: 2n ** 70n, map: new Map([[1, 2]]) };
    const received = [];
    const fields = () => ({
      maxPages: 1,
      state: { seen: new Set(), untouched: 1 },
      parse() {
        this.state.seen.add("root");
        const options = { method: "POST", body: "é", callback: this.next, meta };
        return new Request(site.url("/next"), options);
      },
      next(response) {
        received.push(response.meta);
        return { text: response.text, seen: this.state.seen };
      },
    });
    await run(fields());
    const { visits } = await run(fields());
    expect(visits[0].headers.cookie).toBe("session=1");
    expect([received, items()]).toEqual([[meta], [{ text: "é", seen: ["root"] }]]);
  });

  test("this.state as it was at the last saved item, when a stop cuts callbacks off", async () => {
    const stop = new AbortController();
    const { run, paths, site } = await savedCrawl((request, response) => {
      if (request.url !== "/more?/3" || stop.signal.aborted) hub(...numbered(9))(request, response);
      else setTimeout(() => stop.abort(), 100);
    });
    const fields = () => ({
      state: { seen: new Set() },
      async *parse(response) {
        const path = new URL(response.url).pathname;
        if (this.state.seen.has(path)) return;
        this.state.seen.add(path);
        await this.fetch(new Request(site.url(`/more?${path}`)));
        yield* [{ path }, ...response.followAll("a")];
      },
    });
    expect((await run(fields(), { signal: stop.signal })).reason).toBe("stopped");
    const { stats } = await run(fields());
    expect(paths()).toEqual(["/", ...numbered(9)]);
    expect(stats).toMatchObject({ itemsScraped: 10, pagesCount: 10 });
  });
});

describe("a restart forgets no limit:", () => {
  test("a delay", async () => {
    const { run, site } = await savedCrawl(hub("/a"));
    for (let n = 0; n < 2; n++) await run({ maxPages: 1, downloadDelay: "600ms" });
    expect(site.visits).toHaveLength(2);
    expect(smallestGap(site.visits)).toBeGreaterThan(400);
  });

  test.each(["rateLimit", "rateLimitPerDomain"])("a spent %s", async (name) => {
    const { run, clock } = await savedCrawl(hub("/a", "/b", "/c"));
    const limit = { [name]: { requests: 1, per: "1d" } };
    expect((await run({ ...limit, maxPages: 1 })).asked).toEqual(["/"]);
    expect((await run({ ...limit, maxTime: "200ms" })).asked).toEqual([]);
    clock.aheadMs = DAY_MS;
    expect((await run({ ...limit, maxPages: 1 })).asked).toEqual(["/a"]);
  });

  test("a Retry-After, and the rate that the refusal cut", async () => {
    let isRefusing = true;
    const { run, clock } = await savedCrawl((_, response) =>
      response.writeHead(isRefusing ? 429 : 200, isRefusing ? { "retry-after": 7200 } : {}).end(),
    );
    const fields = { slowdown: { factor: 0.5, duration: "1d" } };
    const refused = await run(fields);
    expect(refused).toMatchObject({ reason: "stalled", asked: ["/"] });
    expect(await run(fields)).toMatchObject({ reason: "stalled", asked: [] });
    [isRefusing, clock.aheadMs] = [false, 2 * HOUR_MS];
    const { reason, stats } = await run(fields);
    expect(reason).toBe("finished");
    const { delay } = refused.stats.domains["127.0.0.1"];
    expect(stats.domains["127.0.0.1"]).toMatchObject({ delay, delaySetBy: "slowdown" });
  });
});

describe("a saved job refuses", () => {
  test.each([
    [{ callback: () => {} }, "its callback is not a method"],
    [{ errback() {} }, "its errback is not a method"],
    [
      {
        meta: {
          shop: new (class Shop {
            id = 1;
          })(),
        },
      },
      "request.meta.shop is an instance of Shop",
    ],
  ])("a request that it cannot keep, and goes on", async (options, problem) => {
    const { run, paths } = await savedCrawl(hub());
    const { asked, logged, stats } = await run({
      parse: (response) => [response.follow("/a", options), { path: "/" }],
    });
    expect(logged.join()).toContain(problem);
    expect([asked, paths(), stats.spiderErrorsCount]).toEqual([["/"], ["/"], 1]);
  });

  test("a this.state that it cannot keep, with the job still good", async () => {
    const { run, paths } = await savedCrawl(hub("/a"));
    const spoil = {
      onItem() {
        this.state.later = () => {};
      },
    };
    expect((await run(spoil)).error.message).toContain("this.state.later is a function");
    await run();
    expect(paths()).toEqual(["/", "/a"]);
  });

  test.each(["parse", "detail"])("a spider that has lost %s()", async (name) => {
    const { run, paths, site } = await savedCrawl(hub());
    const options = name === "parse" ? {} : { callback: name };
    const fields = {
      maxPages: 1,
      startRequests: () => [new Request(site.url(), { callback: "first" })],
      first: (response) => response.follow("/a", options),
      [name]: () => ({ path: "/a" }),
    };
    await run(fields);
    await expect(run({ ...fields, [name]: undefined })).rejects.toThrow(`requests for ${name}()`);
    expect([(await run(fields)).reason, paths()]).toEqual(["finished", ["/a"]]);
  });

  test("an output that was added to between runs, until it is put back", async () => {
    const { run, paths, output } = await savedCrawl(hub("/a"));
    await run({ maxPages: 1 });
    const good = fs.readFileSync(output);
    fs.appendFileSync(output, '{"path":"/mine"}\n');
    await expect(run()).rejects.toThrow(SetupError);
    expect(paths()).toEqual(["/", "/mine"]);
    fs.writeFileSync(output, good);
    await run();
    expect(paths()).toEqual(["/", "/a"]);
  });

  test("an output that is moved during a run, until it is put back", async () => {
    const { run, paths, output } = await savedCrawl(({ url }, response) =>
      response.end(linksTo(url === "/" ? "/a" : "/b")),
    );
    const { reason, error } = await run({
      async onItem({ path }) {
        if (path !== "/a") return;
        while (paths().length === 0) await sleep(5);
        fs.renameSync(output, `${output}.1`);
      },
    });
    expect([reason, error.message]).toEqual(["failed", expect.stringContaining("moved")]);
    fs.renameSync(`${output}.1`, output);
    await run();
    expect(paths()).toEqual(["/", "/a", "/b"]);
  });

  test("a folder of a newer format, and keeps its own private", async () => {
    const { run, state } = await savedCrawl(hub());
    await run({}, { logFile: join(state, "crawl.log") });
    expect(fs.statSync(state).mode & 0o777).toBe(0o700);
    fs.writeFileSync(join(state, "crawl-job.json"), '{"format":99}');
    await expect(run()).rejects.toThrow("newer version");
  });
});
