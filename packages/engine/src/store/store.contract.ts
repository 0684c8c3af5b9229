import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Spider } from "@crawl/core";
import { resolveSettings } from "@crawl/core/internal";
import { tempFolder } from "crawl-testkit";
import fc from "fast-check";
import pino from "pino";
import { describe, expect, onTestFinished, test } from "vitest";
import { CookieJars } from "../cookies/cookie-jars.js";
import { createContext } from "../crawl/context.js";
import { SystemClock } from "../lib/clock.js";
import { CommitLog } from "./commit-log.js";
import { drain, entry, pathOf, watched } from "./job.helper.js";
import type { Store, StoreOptions } from "./store.js";

interface Kind {
  /** Opens the store of the job that this new folder stands for. */
  open(folder: string, given: StoreOptions): Store | Promise<Store>;
  isSaved: boolean;
  /** For a shared job: ends the leases of all who have it open, for the next worker to take over. */
  expireLeases?(folder: string): Promise<void>;
}

/** What every store must do. */
export function storeContract(kind: Kind) {
  describe("its job", () => jobTests(kind));
  describe("a transaction", () => transactionTests(kind));
}

class Idle extends Spider {
  name = "idle";
  startUrls = ["https://a.test/"];

  parse() {}
}

/** Opens a store and attaches a run's parts to it, as a crawl does. Nothing is fetched. */
async function openRun(
  kind: Kind,
  { folder = tempFolder(onTestFinished), hasOutput = false } = {},
) {
  const [spider, log] = [new Idle(), pino({ level: "silent" })];
  const { settings } = resolveSettings(spider);
  const store = await kind.open(folder, { spider, settings, options: {}, log });
  const { job, pass, workers, clock = new SystemClock() } = store;
  const context = createContext({ spider, settings, job, pass, log, clock, random: Math.random });
  const file = join(folder, "items.jsonl");
  const output = await store.openOutput(hasOutput ? [{ file, overwrite: false }] : []);
  const commits = new CommitLog({ job, clock, onDuplicate() {}, onIdle() {}, onError() {} });
  const session = await store.attach({ ...context, commits, output, cookies: new CookieJars() });
  await output.begin();
  workers.join(() => {});
  await commits.commit();

  let closed;
  const end = async () => {
    context.ending.abort("stopped");
    await commits.commit();
    await output.close();
    context.alarms.close();
    await store.close();
  };
  const close = () => (closed ??= end());
  onTestFinished(close);
  return {
    folder,
    job,
    session,
    commits,
    stats: context.stats,
    close,
    /** The next run of a saved job. */
    reopen: () => close().then(() => openRun(kind, { folder, hasOutput })),
    /** Valid once the run is closed. */
    items: () => (existsSync(file) ? readFileSync(file, "utf8") : ""),
    async pagesCount() {
      const own = { stats: context.stats.snapshot(), evidence: context.stats.evidence };
      return (await workers.sumUp(own)).stats.pagesCount;
    },
  };
}

const A = "https://a.test";
const priority = fc.oneof(
  fc.constantFrom(0, 1, -1),
  fc.integer({ min: -40, max: 40 }).map((n) => n / 4),
);
const queue = fc.constantFrom(A, `${A}:8080`);
const count = fc.integer({ min: 1, max: 120 });
const action = fc.oneof(
  fc.record({
    add: count,
    queue,
    priorities: fc.array(priority, { minLength: 1, maxLength: 30, size: "max" }),
  }),
  fc.record({ lease: count, queue }),
  fc.record({ finish: count }),
  fc.record({ release: count }),
  fc.record({ reopen: fc.constant(true) }),
);

function jobTests(kind: Kind) {
  test("a key is queued once, unless its entry is not unique", async () => {
    const { job } = await openRun(kind);
    const results = await Promise.all([
      job.commit({ added: [entry("a"), entry("a"), entry("b", { unique: false })] }),
      job.commit({ added: [entry("b"), entry("a", { unique: false }), entry("c")] }),
    ]);
    expect(results).toEqual([
      [true, false, true],
      [false, true, true],
    ]);
    expect((await drain(job)).map(pathOf)).toEqual(["a", "b", "a", "c"]);
    expect(await job.commit({ added: [entry("c")] })).toEqual([false]);
    await job.forgetSeen();
    expect(await job.commit({ added: [entry("c"), entry("c")] })).toEqual([true, false]);
  });

  test.runIf(kind.isSaved)(
    "a request that was seen under its former key is not queued",
    async () => {
      const { job } = await openRun(kind);
      await job.commit({ added: [entry("a")] });
      const renamed = (path: string, former: string) => ({
        ...entry(path),
        formerKey: entry(former).key,
      });
      expect(await job.commit({ added: [renamed("b", "a"), renamed("c", "d")] })).toEqual([
        false,
        true,
      ]);
    },
  );

  test("a lease gives the request back whole, and the watcher hears of it at once", async () => {
    const { job } = await openRun(kind);
    const added = entry("a", { body: Buffer.from("x"), meta: { at: new Date(1) }, priority: 2 });
    await job.commit({ added: [added, entry("b")] });
    const queues = watched(job);
    expect(queues.get(A)).toEqual({ size: 2, priority: 2 });
    const leasing = job.lease(A);
    expect(queues.get(A).size).toBe(1);
    expect(await leasing).toMatchObject({ key: added.key, queue: A, request: added.request });
    expect(job.pending).toBe(2);
    expect(await job.lease("https://other.test")).toBeUndefined();
  });

  test("a request that is released while others wait for a lease can be leased and finished", async () => {
    const { job } = await openRun(kind);
    await job.commit({ added: Array.from({ length: 200 }, (_, n) => entry(n)) });
    watched(job);
    const [first, ...others] = Array.from({ length: 100 }, () => job.lease(A));
    job.release(await first);
    await job.commit({ finished: await Promise.all(others) });
    await drain(job);
    expect(job.pending).toBe(0);
  });

  test("random work agrees with a sorted list", async () => {
    const property = fc.asyncProperty(
      fc.array(action, { maxLength: 40, size: "max" }),
      async (actions) => {
        const model = new Model(await openRun(kind));
        for (const step of actions) {
          if (step.add) await model.add(step.add, step.queue, step.priorities);
          if (step.lease) await model.lease(step.lease, step.queue);
          if (step.finish) await model.finish(step.finish);
          if (step.release) model.release(step.release);
          if (step.reopen && kind.isSaved) await model.reopen();
          model.check();
        }
        for (const name of [...model.queues.keys()]) await model.lease(Infinity, name);
        await model.run.close();
      },
    );
    await fc.assert(property, { numRuns: 30 });
  });

  test.each([
    ["a few long queues", 3, 20_000, ""],
    ["many queues of large requests", 400, 4000, "x".repeat(10_000)],
  ])("%s drain in order, each request once", async (_, queues, total, referer) => {
    const { job } = await openRun(kind);
    const entries = Array.from({ length: total }, (_, n) =>
      entry(n, { queue: `https://${n % queues}.a.test`, referer }),
    );
    for (let at = 0; at < total; at += 1000)
      await job.commit({ added: entries.slice(at, at + 1000) });
    const leases = await drain(job);
    const numbers = leases.map((lease) => Number(pathOf(lease)));
    const byQueue = (a, b) => (a % queues) - (b % queues);
    expect(numbers.sort(byQueue)).toEqual([...entries.keys()].sort(byQueue));
    expect(new Set(leases.map(({ id }) => id)).size).toBe(total);
    expect(job.pending).toBe(0);
  });

  test.runIf(kind.isSaved)("notes are read as last written, and outlast a pass", async () => {
    const run = await openRun(kind);
    let { job } = run;
    const notes = (object) => ({ notes: new Map(Object.entries(object)) });
    await job.commit(notes({ a: "0", "a/1": "1", "a/2": "2", "a/😀": "é", b: "" }));
    const unawaited = job.commit(notes({ "a/1": undefined, "a/2": "two" }));
    expect(await job.readNote("a/2")).toBe("two");
    await unawaited;
    await job.forgetSeen();
    ({ job } = await run.reopen());
    const found = {};
    for await (const [name, text] of job.readNotes("a/")) found[name] = text;
    expect(found).toEqual({ "a/2": "two", "a/😀": "é" });
    expect([await job.readNote("b"), await job.readNote("c")]).toEqual(["", undefined]);
  });
}

const ITEM = '{"n":1}\n';

function transactionTests(kind: Kind) {
  /** A request whose callback has given one of everything, and has not been committed. */
  async function underWay() {
    const run = await openRun(kind, { hasOutput: true });
    await run.job.commit({ added: [entry("parent")] });
    const lease = await run.job.lease(A);
    const transaction = run.session.begin(lease);
    const counted: string[] = [];
    await transaction.open();
    transaction.addRequest(entry("child", { unique: false }));
    await transaction.addItem({ value: { n: 1 }, json: ITEM.trim() }, () => counted.push("item"));
    transaction.addNotes((notes) => notes.set("left", "behind"));
    transaction.whenKept(() => {
      counted.push("page");
      run.stats.totals.pagesCount++;
    });
    return { run, lease, transaction, counted };
  }

  /** All that the job holds after this run. A saved job is asked in its next run. */
  async function leftBy(run) {
    const last = kind.isSaved ? await run.reopen() : run;
    const [note, pages] = [await last.job.readNote("left"), await last.pagesCount()];
    const pending = (await drain(last.job)).map(({ request }) => request);
    await last.close();
    return { pending, note, pages, items: last.items() };
  }

  const [parent, child] = [entry("parent").request, entry("child").request];
  const NOTHING = { pending: [parent], note: undefined, pages: 0, items: "" };

  test("finishes its request, and keeps its items, requests, notes and counts", async () => {
    const { run, transaction, counted } = await underWay();
    await transaction.commit();
    transaction.close();
    expect(counted.sort()).toEqual(["item", "page"]);
    expect(run.job.pending).toBe(1);
    const note = kind.isSaved ? "behind" : undefined;
    expect(await leftBy(run)).toEqual({ pending: [child], note, pages: 1, items: ITEM });
  });

  test("can keep its items, and leave its request pending as it now is", async () => {
    const { run, lease, transaction, counted } = await underWay();
    lease.request = { ...parent, failedAttempts: 1 };
    await transaction.commitPending();
    transaction.close();
    expect(counted).toContain("item");
    // A saved job must have the new request even if the run ends before it is released.
    if (!kind.isSaved) run.job.release(lease);
    const left = await leftBy(run);
    expect(left).toMatchObject({ items: ITEM, note: undefined });
    expect(left.pending[0]).toEqual({ ...parent, failedAttempts: 1 });
    if (kind.isSaved) expect(left).toMatchObject({ pages: 0, pending: { length: 1 } });
  });

  test.runIf(kind.isSaved)(
    "keeps nothing without its commit, whatever else is written",
    async () => {
      const { run, transaction, counted } = await underWay();
      await run.commits.commit();
      transaction.close();
      expect(await leftBy(run)).toEqual(NOTHING);
      expect(counted).toEqual([]);
    },
  );

  test.runIf(kind.isSaved)("queues a unique request early, and only once", async () => {
    const { run, transaction } = await underWay();
    transaction.addRequest(entry("link"));
    transaction.close();
    const next = await run.reopen();
    expect(await next.job.commit({ added: [entry("link")] })).toEqual([false]);
    expect((await drain(next.job)).map(pathOf)).toEqual(["parent", "link"]);
  });

  test.runIf(kind.expireLeases)("commits nothing once its lease is lost", async () => {
    const { run, lease, transaction, counted } = await underWay();
    await kind.expireLeases(run.folder);
    await (await openRun(kind, { folder: run.folder })).close();
    await run.commits.commit();
    expect(await run.job.holds(lease)).toBe(false);
    await transaction.commit();
    transaction.close();
    expect(await leftBy(run)).toEqual(NOTHING);
    expect(counted).toEqual([]);
  });
}

/** Does each thing to a job and to plain lists, and compares them. */
class Model {
  #waiting = [];
  #leased = [];
  #added = 0;

  constructor(run) {
    this.#use(run);
  }

  #use(run) {
    this.run = run;
    this.job = run.job;
    this.queues = watched(run.job);
  }

  async add(count, queue, priorities) {
    const added = Array.from({ length: count }, (_, n) =>
      entry(this.#added + n, { queue, priority: priorities[n % priorities.length] }),
    );
    await this.job.commit({ added });
    for (const { request } of added) this.#waiting.push({ order: this.#added++, queue, request });
  }

  async lease(count, queue) {
    const best = this.#best(queue).slice(0, count);
    const leases = await Promise.all(best.map(() => this.job.lease(queue)));
    expect(leases.map(({ request }) => request)).toEqual(best.map(({ request }) => request));
    this.#waiting = this.#waiting.filter((one) => !best.includes(one));
    this.#leased.push(...best.map((one, index) => ({ ...one, lease: leases[index] })));
  }

  async finish(count) {
    await this.job.commit({ finished: this.#giveUp(count).map(({ lease }) => lease) });
  }

  release(count) {
    for (const one of this.#giveUp(count)) {
      one.request = one.lease.request = { ...one.request, failedAttempts: count };
      this.job.release(one.lease);
      this.#waiting.push(one);
    }
  }

  async reopen() {
    this.#use(await this.run.reopen());
    this.#waiting.push(...this.#leased.splice(0));
  }

  check() {
    const names = new Set(this.#waiting.map(({ queue }) => queue));
    const summary = (best) => ({ size: best.length, priority: best[0].request.priority });
    expect(this.queues).toEqual(
      new Map([...names].map((name) => [name, summary(this.#best(name))])),
    );
    expect(this.job.pending).toBe(this.#waiting.length + this.#leased.length);
  }

  #best(queue) {
    return this.#waiting
      .filter((one) => one.queue === queue)
      .sort((a, b) => b.request.priority - a.request.priority || a.order - b.order);
  }

  /** Some of the leases, with others left between them. */
  #giveUp(count) {
    const chosen = this.#leased.filter((_, index) => index % 5 !== count % 5).slice(0, count);
    this.#leased = this.#leased.filter((one) => !chosen.includes(one));
    return chosen;
  }
}
