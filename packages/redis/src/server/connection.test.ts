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
