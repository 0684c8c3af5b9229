import { findProgram, startRedis } from "crawl-testkit";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { drain, entry, pathOf, watched } from "../../../engine/src/store/job.helper.js";
import { jobPrefix } from "../server/keys.js";
import { Connection } from "../server/connection.js";
import { OPEN } from "./protocol.js";
import { redisJob } from "./redis-job.js";
import { Worker } from "./worker.js";

describe.skipIf(!findProgram("redis-server"))("a job on Redis", () => {
  let redis;
  let made = 0;
  const workers = new Map();
  beforeAll(async () => void (redis = await startRedis()));
  afterAll(() => redis.close());
  afterEach(() => {
    for (const worker of workers.values()) worker.connection.close();
    workers.clear();
  });

  async function open(prefix = jobPrefix(`job ${made++}`), leaseMs = 60_000) {
    const connection = new Connection(redis.url, prefix);
    const input = { newId: prefix, limits: "{}", owner: "test", leaseMs };
    let opened = await connection.run(OPEN, input);
    while (opened.found) opened = await connection.run(OPEN, { ...input, found: opened.found });
    connection.persist();
    const worker = new Worker(connection, opened.job, leaseMs);
    const job = redisJob(worker);
    worker.listeners.push({ beforeSync: (message) => (message.wantsMore = true) });
    workers.set(job, worker);
    await worker.sync();
    return job;
  }
  const join = (job) => open(workers.get(job).connection.prefix);
  const A = "https://a.test";

  test("domains are shared fairly, also with a worker that comes late", async () => {
    const first = await open();
    const added = Array.from({ length: 10 }, (_, n) => entry("a", { queue: `https://${n}.test` }));
    await first.commit({ added });
    const jobs = [first, await join(first), await join(first)];
    const queues = jobs.map(watched);
    const sizes = async () => {
      for (const job of jobs) await workers.get(job).sync();
      return queues.map(({ size }) => size).sort((a, b) => a - b);
    };
    await expect.poll(sizes, { timeout: 20_000 }).toEqual([3, 3, 4]);
    expect(new Set(queues.flatMap((each) => [...each.keys()])).size).toBe(10);
  });

  test("a step whose reply was lost is applied once", async () => {
    const job = await open();
    const { connection } = workers.get(job);
    const run = connection.run.bind(connection);
    connection.run = (...args) => run(...args).then(() => run(...args));
    const added = [entry("a"), entry("b", { unique: false })];
    expect(await job.commit({ added })).toEqual([true, true]);
    expect((await drain(job)).map(pathOf)).toEqual(["a", "b"]);
    expect(job.pending).toBe(0);
  });

  test("a worker whose event loop is blocked twice takes a lease that outlasts that", async () => {
    const worker = workers.get(await open(undefined, 200));
    const { connection } = worker;
    const { prefix } = connection;
    for (let stall = 0; stall < 2; stall++) {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 250);
      await worker.sync();
    }
    const [[, syncedAtMs], [, endsAtMs]] = await connection.use((client) =>
      client
        .multi()
        .hget(`${prefix}record`, "syncedAtMs")
        .zscore(`${prefix}workers`, worker.name)
        .exec(),
    );
    expect(endsAtMs - syncedAtMs).toBeGreaterThan(490);
  });

  test("after an outage, only a sync lets a worker send again", async () => {
    const worker = workers.get(await open());
    await worker.connection.use((client) =>
      client.client("KILL", "TYPE", "normal", "SKIPME", "no"),
    );
    await worker.connection.use((client) => client.ping());
    expect(worker.isInTouch).toBe(false);
    await worker.sync();
    expect(worker.isInTouch).toBe(true);
  });

  test("a lease that can no longer be confirmed counts as lost, and nothing is thrown", async () => {
    const job = await open();
    await job.commit({ added: [entry("a")] });
    const lease = await job.lease(A);
    expect(await job.holds(lease)).toBe(true);
    const worker = workers.get(job);
    Object.defineProperty(worker, "isTrusted", { value: false });
    worker.connection.run = () => Promise.reject(new Error("Gone"));
    await expect(job.holds(lease)).resolves.toBe(false);
  });

  test("a worker that has lost its lease commits nothing", async () => {
    const slow = await open(undefined, 200);
    await slow.commit({ added: [entry("a")] });
    const lease = await slow.lease(A);
    const { connection } = workers.get(slow);
    const run = connection.run.bind(connection);
    let thaw;
    const thawed = new Promise((resolve) => (thaw = resolve));
    connection.run = (...args) => thawed.then(() => run(...args));

    const other = await join(slow);
    const queues = watched(other);
    const sync = () => workers.get(other).sync();
    await expect.poll(() => sync().then(() => queues.size), { timeout: 20_000 }).toBe(1);
    const committed = slow.commit({ finished: [lease], notes: new Map([["late", "yes"]]) });
    thaw();
    await committed;
    expect(await slow.holds(lease)).toBe(false);
    expect(await other.readNote("late")).toBeUndefined();
    expect((await drain(other)).map(pathOf)).toEqual(["a"]);
  });
});
