import { SetupError } from "@crawl/core";
import { findProgram, freePort } from "crawl-testkit";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { redisForTest, serveShops, urlsIn, work } from "../farm.helper.js";
import { readFarmStatus, removeFarmJob } from "../internal.js";
import { Connection } from "./connection.js";

const SECRET = "s3cret";
const NOWHERE = { startUrls: ["http://127.0.0.1:1/"] };

async function expectRefusal(url, words) {
  for (const option of ["redis", "sharedLimits"]) {
    const error = await work(NOWHERE, { [option]: url }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(SetupError);
    expect(error.message).toMatch(words);
    expect(`${error.stack}${JSON.stringify(error.cause)}`).not.toContain(SECRET);
  }
}

async function command(url, ...words) {
  const connection = new Connection(url);
  onTestFinished(() => connection.close());
  return connection.use((client) => client.call(...words));
}

test.each([`localhost:6379`, `http://:${SECRET}@localhost`, `redis://:${SECRET}/x@localhost`])(
  "%s is refused as a URL",
  (url) => expectRefusal(url, "The Redis URL is not valid"),
);

test("a closed port is an error at the start", async () => {
  await expectRefusal(`redis://:${SECRET}@127.0.0.1:${await freePort()}`, /ECONNREFUSED.*running/);
});

describe.skipIf(!findProgram("redis-server"))("the connection", () => {
  test("logs in, and says what is wrong with a login", async () => {
    const { port } = await redisForTest("--requirepass", `${SECRET}/#`);
    await expectRefusal(`redis://127.0.0.1:${port}`, /NOAUTH.*Check the login/);
    await expectRefusal(`redis://:${SECRET}@127.0.0.1:${port}`, /WRONGPASS.*Check the login/);
    const right = `redis://:${SECRET}%2F%23@127.0.0.1:${port}`;
    await expectRefusal(`${right}/99`, "Check the database number");

    // A user with no channels and no keys but ours.
    await command(right, "ACL", "SETUSER", "u", "on", ">p", "~crawl:*", "resetchannels", "+@all");
    const shops = await serveShops(2, 3);
    const redis = `redis://u:p@127.0.0.1:${port}/2`;
    expect(urlsIn([await work({ startUrls: shops.startUrls }, { redis })])).toEqual(shops.allUrls);
  });

  test("works with the permissions that the manual lists, and names them if one is missing", async () => {
    const { url, port } = await redisForTest();
    const listed = "+@scripting +@read +@write +ping +time ~crawl:*";
    const redis = `redis://u:p@127.0.0.1:${port}`;
    await command(url, "ACL", "SETUSER", "u", "on", ">p", "+@scripting", "~crawl:*");
    await expectRefusal(redis, listed);
    await command(url, "ACL", "SETUSER", "u", ...listed.split(" "));
    const shops = await serveShops(2, 3);
    const fields = { startUrls: shops.startUrls, rateLimit: { requests: 100, per: 1 } };
    expect(urlsIn([await work(fields, { redis })])).toEqual(shops.allUrls);
    expect(urlsIn([await work(fields, { sharedLimits: redis })])).toEqual(shops.allUrls);
    expect((await readFarmStatus(redis, "walker")).phase).toBe("finished");
    await removeFarmJob(redis, "walker");
    expect(await command(url, "KEYS", "crawl:v1:job:*")).toEqual([]);
  });

  test("refuses a server that may evict keys, before it writes any", async () => {
    const { url } = await redisForTest("--maxmemory", "100mb");
    for (const policy of ["allkeys-lru", "volatile-lru", "volatile-ttl"]) {
      await command(url, "CONFIG", "SET", "maxmemory-policy", policy);
      await expectRefusal(url, new RegExp(`${policy}.*noeviction`));
    }
    expect(await command(url, "DBSIZE")).toBe(0);
    // With no limit on its memory, it is never full.
    await command(url, "CONFIG", "SET", "maxmemory", 0);
    const shops = await serveShops(1, 1);
    expect((await work({ startUrls: shops.startUrls }, { redis: url })).items).toHaveLength(1);
  });

  test("follows a failover when the node in the URL dies", async () => {
    const busPorts = [await freePort(), await freePort()];
    const flags = ["--cluster-enabled", "yes", "--repl-diskless-sync-delay", "0", "--cluster-port"];
    const [first, heir] = await Promise.all(
      busPorts.map((port) => redisForTest(...flags, `${port}`)),
    );
    const until = (read) => expect.poll(read, { timeout: 20_000, interval: 100 });
    await command(first.url, "CLUSTER", "ADDSLOTSRANGE", 0, 16_383);
    await command(heir.url, "CLUSTER", "MEET", "127.0.0.1", first.port, busPorts[0]);
    const id = await command(first.url, "CLUSTER", "MYID");
    await until(() => command(heir.url, "CLUSTER", "REPLICATE", id)).toBe("OK");
    await until(() => command(heir.url, "INFO", "replication")).toContain("link_status:up");
    await until(() => command(first.url, "CLUSTER", "INFO")).toContain("cluster_state:ok");

    let failover: Promise<void> | undefined;
    const failOver = async () => {
      await first.kill();
      await command(heir.url, "CLUSTER", "FAILOVER", "TAKEOVER");
    };
    const shops = await serveShops(1, 30, ({ url }) => {
      if (url === "/10") failover ??= failOver();
    });
    const run = await work(
      { startUrls: shops.startUrls, downloadDelay: 0.02 },
      { redis: first.url },
    );
    await failover;
    expect(run.reason).toBe("finished");
    expect([...new Set(urlsIn([run]))]).toEqual(shops.allUrls);
  });

  test("finds a job's node in a cluster", async () => {
    const busPorts = [await freePort(), await freePort()];
    const [seed, owner] = await Promise.all(
      busPorts.map((port) => redisForTest("--cluster-enabled", "yes", "--cluster-port", `${port}`)),
    );
    await command(owner.url, "CLUSTER", "ADDSLOTSRANGE", 0, 16_383);
    await command(seed.url, "CLUSTER", "MEET", "127.0.0.1", owner.port, busPorts[1]);
    for (const { url } of [seed, owner]) {
      const info = () => command(url, "CLUSTER", "INFO");
      await expect.poll(info, { timeout: 20_000, interval: 200 }).toContain("cluster_state:ok");
    }

    const shops = await serveShops(2, 3);
    const fields = { startUrls: shops.startUrls, rateLimit: { requests: 100, per: 1 } };
    expect(urlsIn([await work(fields, { redis: seed.url })])).toEqual(shops.allUrls);
    expect(urlsIn([await work(fields, { sharedLimits: seed.url })])).toEqual(shops.allUrls);
    expect((await readFarmStatus(seed.url, "walker")).phase).toBe("finished");
    await removeFarmJob(seed.url, "walker");
    expect(await command(owner.url, "KEYS", "crawl:v1:job:*")).toEqual([]);
  });

  test("ends the run if the server comes back empty", async () => {
    const redis = await redisForTest();
    const { startUrls } = await serveShops(1, 100, ({ url }) => {
      if (url === "/3") void redis.kill().then(() => redis.restart());
    });
    const { reason, error } = await work({ startUrls }, { redis: redis.url });
    expect(reason).toBe("failed");
    expect(error.message).toContain("The job is no longer on");
  });

  test("loses nothing if the server comes back without its last writes", async () => {
    const redis = await redisForTest();
    let hasCrashed = false;
    const shops = await serveShops(1, 30, ({ url }) => {
      if (hasCrashed) return;
      if (url === "/3") void command(redis.url, "SAVE");
      if ((hasCrashed = url === "/20")) void redis.kill().then(() => redis.restart());
    });
    const fields = { startUrls: shops.startUrls, downloadDelay: 0.02 };
    const run = await work(fields, { redis: redis.url });
    expect(run.reason).toBe("finished");
    expect([...new Set(urlsIn([run]))]).toEqual(shops.allUrls);
    expect(run.items.length).toBeGreaterThan(30);
  });

  test("waits while the server is full", async () => {
    const { url: redis } = await redisForTest();
    const limitMemory = (bytes) => command(redis, "CONFIG", "SET", "maxmemory", bytes);
    const shops = await serveShops(1, 20, ({ url }) => {
      if (url === "/3") void limitMemory(1);
    });
    const logTo = { write: (line) => line.includes("OOM") && void limitMemory(0).then(freed) };
    const freed = vi.fn();
    const run = await work(
      { startUrls: shops.startUrls, downloadDelay: 0.02 },
      { redis },
      { logTo },
    );
    expect(freed).toHaveBeenCalled();
    expect(urlsIn([run])).toEqual(shops.allUrls);
  });

  test("can be stopped while the server is away", async () => {
    const redis = await redisForTest();
    const stopping = new AbortController();
    const { startUrls } = await serveShops(1, 100, ({ url }) => {
      if (url === "/3") void redis.kill().then(() => stopping.abort());
    });
    const { error } = await work({ startUrls }, { redis: redis.url, signal: stopping.signal });
    expect(error.message).toContain("The last of this run's work is not recorded");
  });
});
