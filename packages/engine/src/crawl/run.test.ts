import { Request, SetupError } from "@crawl/core";
import { VirtualClock } from "crawl-testkit";
import { describe, expect, test } from "vitest";
import { start, stream } from "./library.js";
import { linksTo, pagesOf, simulate, simulation, spiderWith } from "./simulate.helper.js";

const endless = { reply: ({ path }) => linksTo(`${path}0`, `${path}1`) };
const never = () => new Promise(() => {});

describe("hooks", () => {
  test("run in order, and onStart and onClose can fetch", async () => {
    const calls = [];
    const { paths } = await simulate({
      concurrentRequests: 1,
      pipelines: [{ open: () => calls.push("open"), close: () => calls.push("close") }],
      async onStart() {
        calls.push("onStart");
        await this.fetch("http://a.com/login");
        this.startUrls = ["http://a.com/page"];
      },
      parse: () => void calls.push("parse"),
      async onClose(reason) {
        calls.push(reason);
        await this.fetch("http://a.com/logout");
      },
    });
    expect(calls).toEqual(["open", "onStart", "parse", "close", "finished"]);
    expect(paths).toEqual(["/login", "/page", "/logout"]);
  });

  const error = new Error("no database");
  const fail = () => Promise.reject(error);
  test.each([
    ["onStart", { onStart: fail }, 0],
    ["a pipeline's open", { pipelines: [{ open: fail }] }, 0],
    ["startRequests", { startRequests: fail }, 0],
    ["a pipeline's close", { pipelines: [{ close: fail }] }, 1],
    ["onClose", { onClose: fail }, 1],
  ])("an error in %s fails the crawl", async (_name, fields, requests) => {
    const run = await simulate({ startUrls: ["http://a.com/"], ...fields });
    expect(run).toMatchObject({ reason: "failed", error });
    expect(run.visits).toHaveLength(requests);
  });

  test("an error in a callback is counted and logged, and the crawl goes on", async () => {
    const errors = [];
    const { items, stats, logs, reason } = await simulate({
      startUrls: pagesOf("a.com", 3),
      *parse(response) {
        yield { url: response.url };
        if (response.url.endsWith("1")) throw error;
      },
      onError: (failure) => void errors.push(failure),
    });
    expect({ reason, items: items.length, errors: stats.spiderErrorsCount }).toEqual({
      reason: "finished",
      items: 3,
      errors: 1,
    });
    expect(errors).toMatchObject([{ kind: "spider", cause: error }]);
    expect(logs).toMatchObject([
      { url: "http://a.com/1", err: { stack: expect.stringContaining("run.test.ts") } },
      { msg: expect.stringContaining("Lost 1 of 3 requests") },
    ]);
  });

  test("fetch's own Request is named as that", async () => {
    const parse = () => new globalThis.Request("http://a.com/next");
    const { logs, items } = await simulate({ startUrls: ["http://a.com/"], parse });
    expect(logs[0].msg).toMatch(/fetch's global Request/);
    expect(items).toEqual([]);
  });
});

describe("caps", () => {
  const startUrls = ["http://a.com/1"];

  test("maxPages downloads no page too many", async () => {
    const { reason, visits, stats } = await simulate({ startUrls, maxPages: 25 }, endless);
    expect({ reason, visits: visits.length, pages: stats.pagesCount }).toEqual({
      reason: "maxPages",
      visits: 25,
      pages: 25,
    });
    expect(stats.pendingRequestsCount).toBe(26);
  });

  test("maxItems is exact, in the middle of a callback and with items dropped", async () => {
    const clock = new VirtualClock();
    const { reason, items } = await simulate(
      {
        startUrls: pagesOf("a.com", 50),
        maxItems: 17,
        parse: () => [0, 1, 2, 3, 4].map((n) => ({ n })),
        pipelines: [(item) => clock.sleep(5).then(() => (item.n === 2 ? null : item))],
      },
      { clock },
    );
    expect({ reason, items: items.length }).toEqual({ reason: "maxItems", items: 17 });
  });

  test("maxPagesPerDomain skips the rest of a domain without waiting out its delay", async () => {
    const fields = {
      startUrls: [...pagesOf("a.com", 500), "http://b.com/"],
      maxPagesPerDomain: 3,
      downloadDelay: 1,
    };
    const { reason, stats, tookMs } = await simulate(fields);
    expect(reason).toBe("finished");
    expect(stats).toMatchObject({ pagesCount: 4, skipped: { maxPagesPerDomain: 497 } });
    expect(tookMs).toBeLessThan(2100);
  });

  test("maxDepth", async () => {
    const { stats } = await simulate({ startUrls, maxDepth: 2 }, endless);
    expect(stats).toMatchObject({ pagesCount: 7, skipped: { maxDepth: 8 } });
  });

  test("maxTime does not wait out a delay", async () => {
    const run = await simulate({ startUrls, maxTime: "90s", downloadDelay: "1m" }, endless);
    expect(run).toMatchObject({ reason: "maxTime", tookMs: 90_000, stats: { pagesCount: 2 } });
  });

  test("maxErrors", async () => {
    const fields = { startUrls: pagesOf("a.com", 50), maxErrors: 3, concurrentRequests: 1 };
    const { reason, stats, error } = await simulate(fields, { reply: () => ({ status: 404 }) });
    expect({ reason, failed: stats.failedRequestsCount }).toEqual({
      reason: "maxErrors",
      failed: 3,
    });
    expect(error.message).toMatch(/404/);
  });
});

describe("stopping", () => {
  test("a signal cuts off delays and stuck responses, and leaves their requests pending", async () => {
    const clock = new VirtualClock();
    const controller = new AbortController();
    clock.setTimer(() => controller.abort(), 1000);
    const run = await simulate(
      { startUrls: pagesOf("a.com", 16), downloadDelay: 30 },
      { clock, options: { signal: controller.signal }, reply: () => ({ latencyMs: 20_000 }) },
    );
    expect(run).toMatchObject({
      reason: "stopped",
      tookMs: 1000,
      stats: { pendingRequestsCount: 16, failedRequestsCount: 0 },
    });
  });

  test("a signal that has aborted already sends nothing", async () => {
    const run = await simulate(
      { startUrls: ["http://a.com/"] },
      { options: { signal: AbortSignal.abort() } },
    );
    expect(run).toMatchObject({ reason: "stopped", visits: [] });
  });

  test.each([
    [undefined, "stopped"],
    [new Error("logged out"), "failed"],
  ])(
    "this.stop(%s) ends it as %s, and keeps what the callback goes on to give",
    async (error, reason) => {
      const run = await simulate({
        startUrls: pagesOf("a.com", 5),
        downloadDelay: 1,
        *parse() {
          this.stop(error);
          yield { isKept: true };
        },
      });
      expect(run).toMatchObject({ reason, items: [{ isKept: true }] });
      expect(run.error).toBe(error);
    },
  );

  test("a callback that never returns is named, and the crawl ends as stalled", async () => {
    const parse = (response) => (response.url.endsWith("1") ? never() : {});
    const { reason, error, logs, items } = await simulate({
      startUrls: pagesOf("a.com", 3),
      parse,
      maxWait: "10m",
    });
    expect({ reason, items: items.length }).toEqual({ reason: "stalled", items: 2 });
    expect(error.message).toContain("callback for http://a.com/1");
    expect(logs[0]).toMatchObject({ url: "http://a.com/1", stage: "callback" });
  });

  test("a middleware that never returns does not hang the crawl", async () => {
    const { reason, error } = await simulate({
      startUrls: pagesOf("a.com", 3),
      downloadDelay: 1,
      middleware: [never],
    });
    expect(reason).toBe("stalled");
    expect(error.message).toContain("middleware for http://a.com/0");
  });

  test("a closed domain at the top of a long list does not end the crawl", async () => {
    const closed = {
      name: "closed",
      initialState: (domain) => ({ domain }),
      nextSendAt: ({ domain }) => (domain === "a.com" ? Infinity : 0),
    };
    const { reason, paths } = await simulate({
      startUrls: [...pagesOf("a.com", 5000), "http://b.com/last"],
      throttles: [closed],
    });
    expect([reason, paths]).toEqual(["stalled", ["/last"]]);
  });

  test("a declared limit is waited out, however long", async () => {
    const fields = {
      startUrls: pagesOf("a.com", 3),
      maxWait: "1m",
      rateLimit: { requests: 1, per: "6h" },
    };
    expect(await simulate(fields)).toMatchObject({ reason: "finished", stats: { pagesCount: 3 } });
  });
});

describe("start requests", () => {
  test("an endless generator is read only a bounded way ahead", async () => {
    let read = 0;
    function* startRequests() {
      for (;;) yield `http://a.com/${read++}`;
    }
    const { stats, visits } = await simulate({ startRequests, maxPages: 5, downloadDelay: 1 });
    expect(stats.pagesCount).toBe(5);
    expect(visits[0].startMs).toBe(0);
    expect(read).toBeLessThan(102_000);
  });

  test("a generator is hardly read ahead while the slots are full", async () => {
    let read = 0;
    function* startRequests() {
      for (;;) yield `http://a.com/${read++}`;
    }
    await simulate({ startRequests, maxPages: 100 });
    expect(read).toBeLessThan(200);
  });

  test("it is read far enough to find another domain's work", async () => {
    function* startRequests() {
      yield* pagesOf("a.com", 5000);
      yield "http://b.com/";
    }
    const { on } = await simulate({ startRequests, downloadDelay: 1, maxTime: 5 });
    expect(on("b.com")).toMatchObject([{ startMs: 0 }]);
  });

  test("what a slow generator gives is sent at once", async () => {
    const clock = new VirtualClock();
    async function* startRequests() {
      yield "http://a.com/1";
      await clock.sleep(7_200_000);
      yield new Request("http://a.com/2");
    }
    const { visits, reason } = await simulate({ startRequests }, { clock });
    expect(visits.map(({ startMs }) => startMs)).toEqual([0, 7_200_000]);
    expect(reason).toBe("finished");
  });

  test("a bad one is left out, unless none is good", async () => {
    const some = await simulate({ startRequests: () => ["ftp://a.com/", "http://a.com/"] });
    expect(some).toMatchObject({
      reason: "finished",
      stats: { pagesCount: 1, spiderErrorsCount: 1 },
    });
    const none = await simulate({ startRequests: () => ["ftp://a.com/"] });
    expect(none).toMatchObject({
      reason: "failed",
      error: { message: expect.stringContaining("ftp://a.com/") },
    });
  });
});

describe("stream()", () => {
  const fields = { startUrls: ["http://a.com/1"], obeyRobots: false, concurrentRequests: 4 };

  test("a slow reader slows the downloads, and leaving the loop stops the crawl", async () => {
    const { clock, web, extras } = simulation(endless);
    const reasons = [];
    const read = async () => {
      let count = 0;
      for await (const _ of stream(
        spiderWith({ ...fields, onClose: (reason) => reasons.push(reason) }),
        {},
        extras,
      )) {
        await clock.sleep(1000);
        if (++count === 50) break;
      }
    };
    await clock.run(read());
    expect(web.visits.length).toBeLessThan(50 + 20);
    expect(reasons).toEqual(["stopped"]);
  });

  test("it gives every item, and then throws what failed the crawl", async () => {
    const { clock, extras } = simulation();
    const items = [];
    const spider = spiderWith({
      ...fields,
      startUrls: pagesOf("a.com", 30),
      onClose: () => Promise.reject(new Error("late")),
    });
    const read = async () => {
      for await (const item of stream(spider, {}, extras)) items.push(item);
    };
    await expect(clock.run(read())).rejects.toThrow("late");
    expect(items).toHaveLength(30);
  });
});

describe("crawls in one process", () => {
  test("share nothing, one after the other or side by side", async () => {
    const spider = spiderWith({
      startUrls: pagesOf("a.com", 3),
      downloadDelay: 1,
      obeyRobots: false,
    });
    const { clock, extras } = simulation();
    const run = (one) => start(one, {}, { ...extras, transport: simulation({ clock }).web });
    const results = [await clock.run(run(spider))];
    results.push(
      ...(await clock.run(
        Promise.all([run(spider), run(spiderWith({ startUrls: pagesOf("a.com", 3) }))]),
      )),
    );
    expect(results.map(({ items }) => items.length)).toEqual([3, 3, 3]);
  });

  test("one spider cannot run twice at once", async () => {
    const spider = spiderWith({ startUrls: ["http://a.com/"] });
    const { clock, extras } = simulation();
    const first = start(spider, {}, extras);
    await expect(start(spider, {}, extras)).rejects.toThrow(SetupError);
    expect((await clock.run(first)).reason).toBe("finished");
  });
});
