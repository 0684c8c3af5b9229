import fc from "fast-check";
import { expect, test } from "vitest";
import { drain, entry, pathOf, watched } from "./job.helper.js";
import { type Kind, openRun } from "./open-run.helper.js";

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

/** What the queues, keys and notes of every store's job must do. */
export function jobTests(kind: Kind) {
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

  test.runIf(kind.isSaved)("notes are read as last written, and outlast a run", async () => {
    const run = await openRun(kind);
    let { job } = run;
    const notes = (object) => ({ notes: new Map(Object.entries(object)) });
    await job.commit(notes({ a: "0", "a/1": "1", "a/2": "2", "a/😀": "é", b: "" }));
    const unawaited = job.commit(notes({ "a/1": undefined, "a/2": "two" }));
    expect(await job.readNote("a/2")).toBe("two");
    await unawaited;
    ({ job } = await run.reopen());
    const found = {};
    for await (const [name, text] of job.readNotes("a/")) found[name] = text;
    expect(found).toEqual({ "a/2": "two", "a/😀": "é" });
    expect([await job.readNote("b"), await job.readNote("c")]).toEqual(["", undefined]);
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
