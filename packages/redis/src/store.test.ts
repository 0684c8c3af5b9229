import { basename } from "node:path";
import { findProgram, startRedis } from "crawl-testkit";
import { Redis } from "ioredis";
import { afterAll, beforeAll, describe } from "vitest";
import { hopsContract } from "../../engine/src/requests/hops.contract.js";
import { oldNotesContract } from "../../engine/src/store/old-notes.contract.js";
import { storeContract } from "../../engine/src/store/store.contract.js";
import { openFarm } from "./internal.js";
import { dumpKeys } from "./keys.helper.js";
import { jobPrefix } from "./server/keys.js";

describe.skipIf(!findProgram("redis-server"))("a store on Redis", () => {
  let redis;
  beforeAll(async () => void (redis = await startRedis()));
  afterAll(() => redis.close());

  let jobs = 0;
  describe("redirects", () => hopsContract(() => ({ redis: redis.url, job: `hops${jobs++}` })));

  describe("old redirects", () =>
    oldNotesContract(() => {
      const job = `nightly${jobs++}`;
      return {
        options: { state: undefined, redis: redis.url, job },
        countRecords: async () =>
          Object.values((await dumpKeys(redis.url, jobPrefix(job))).keys).flat().length,
      };
    }));

  storeContract({
    isSaved: true,
    open: (folder, given) => openFarm(redis.url, { ...given, options: { job: basename(folder) } }),
    async expireLeases(folder) {
      const client = new Redis(redis.url);
      const workers = `${jobPrefix(basename(folder))}workers`;
      for (const worker of await client.zrange(workers, 0, -1))
        await client.zadd(workers, 0, worker);
      await client.quit();
    },
  });
});
