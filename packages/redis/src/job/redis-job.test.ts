import { setTimeout as sleep } from "node:timers/promises";
import { findProgram, startRedis } from "crawl-testkit";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { drain, entry, jobSuite, pathOf, watched } from "../../../engine/src/store/job.contract.js";
import { jobPrefix } from "../server/keys.js";
import { Link } from "../server/link.js";
import { OPEN } from "./protocol.js";
import { RedisJob } from "./redis-job.js";
import { Session } from "./session.js";

describe.skipIf(!findProgram("redis-server"))("a job on Redis", () => {
  let redis;
  let made = 0;
  const sessions = new Map();
  beforeAll(async () => void (redis = await startRedis()));
  afterAll(() => redis.close());
  afterEach(() => {
    for (const session of sessions.values()) session.link.close();
    sessions.clear();
  });

  async function open(prefix = jobPrefix(`job ${made++}`), leaseMs = 60_000) {
    const link = new Link(redis.url);
    const input = { newId: prefix, limits: "{}", owner: "test", leaseMs };
    let opened = await link.run(OPEN, prefix, input);
    while (opened.found) opened = await link.run(OPEN, prefix, { ...input, found: opened.found });
    link.persist();
    const session = new Session(link, prefix, opened.job, leaseMs);
    const job = new RedisJob(session);
    session.parties.push({ speak: (message) => (message.wantsMore = true) });
    sessions.set(job, session);
    await session.sync();
    return job;
  }
  const join = (job) => open(sessions.get(job).prefix);
  const A = "https://a.test";

  jobSuite(open, (job) => job.close().then(() => join(job)));

  test("domains are shared fairly, also with a worker that comes late", async () => {
    const first = await open();
    const added = Array.from({ length: 10 }, (_, n) => entry("a", { queue: `https://${n}.test` }));
    await first.commit({ added });
    const jobs = [first, await join(first), await join(first)];
    const queues = jobs.map(watched);
    const sizes = async () => {
      for (const job of jobs) await sessions.get(job).sync();
      return queues.map(({ size }) => size).sort((a, b) => a - b);
    };
    await expect.poll(sizes, { timeout: 20_000 }).toEqual([3, 3, 4]);
    expect(new Set(queues.flatMap((each) => [...each.keys()])).size).toBe(10);
  });

  test("a step whose reply was lost is applied once", async () => {
    const job = await open();
    const { link } = sessions.get(job);
    const run = link.run.bind(link);
    link.run = (...args) => run(...args).then(() => run(...args));
    const added = [entry("a"), entry("b", { unique: false })];
    expect(await job.commit({ added })).toEqual([true, true]);
    expect((await drain(job)).map(pathOf)).toEqual(["a", "b"]);
    expect(job.pending).toBe(0);
  });

  test("a worker whose event loop is blocked twice takes a lease that outlasts that", async () => {
    const session = sessions.get(await open(undefined, 200));
    const { link, prefix } = session;
    for (let stall = 0; stall < 2; stall++) {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 250);
      await session.sync();
    }
    const [[, syncedAtMs], [, endsAtMs]] = await link.use((client) =>
      client
        .multi()
        .hget(`${prefix}job`, "syncedAtMs")
        .zscore(`${prefix}workers`, session.worker)
        .exec(),
    );
    expect(endsAtMs - syncedAtMs).toBeGreaterThan(490);
  });

  test("after an outage, only a sync lets a worker send again", async () => {
    const session = sessions.get(await open());
    await session.link.use((client) => client.client("KILL", "TYPE", "normal", "SKIPME", "no"));
    await session.link.use((client) => client.ping());
    expect(session.isInTouch).toBe(false);
    await session.sync();
    expect(session.isInTouch).toBe(true);
  });

  test("a lease that can no longer be confirmed counts as lost, and nothing is thrown", async () => {
    const job = await open(undefined, 100);
    await job.commit({ added: [entry("a")] });
    const lease = await job.lease(A);
    const { link } = sessions.get(job);
    link.run = () => sleep(300).then(() => Promise.reject(new Error("Gone")));
    await sleep(150);
    expect(await job.holds(lease)).toBe(false);
  });

  test("a worker that has lost its lease commits nothing", async () => {
    const slow = await open(undefined, 200);
    await slow.commit({ added: [entry("a")] });
    const lease = await slow.lease(A);
    const { link } = sessions.get(slow);
    const run = link.run.bind(link);
    let thaw;
    const thawed = new Promise((resolve) => (thaw = resolve));
    link.run = (...args) => thawed.then(() => run(...args));

    const other = await join(slow);
    const queues = watched(other);
    const sync = () => sessions.get(other).sync();
    await expect.poll(() => sync().then(() => queues.size), { timeout: 20_000 }).toBe(1);
    const committed = slow.commit({ finished: [lease], notes: new Map([["late", "yes"]]) });
    thaw();
    await committed;
    expect(await slow.holds(lease)).toBe(false);
    expect(await other.readNote("late")).toBeUndefined();
    expect((await drain(other)).map(pathOf)).toEqual(["a"]);
  });
});
