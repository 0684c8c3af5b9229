import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { findProgram, tempFolder } from "crawl-testkit";
import { expect, onTestFinished, test } from "vitest";
import { redisForTest, serveShops } from "../farm.helper.js";

const WORKER = `
  import { Spider } from "@crawl/core";
  import { start } from "@crawl/engine/internal";
  const { startUrls, options } = JSON.parse(process.argv[1]);
  class Walker extends Spider {
    startUrls = startUrls;
    autoThrottle = false;
    async *parse(response) {
      await new Promise((resolve) => setTimeout(resolve, 20));
      if (response.url.endsWith("/4")) process.kill(process.pid, "SIGKILL");
      yield { url: response.url };
      yield* response.followAll("a");
    }
  }
  await start(new Walker(), options, { leaseMs: 1500 });`;

test.skipIf(!findProgram("redis-server"))(
  "a request that kills worker after worker fails, and no other does",
  { timeout: 120_000 },
  async () => {
    const { startUrls, allUrls } = await serveShops(1, 12);
    const { url: redis } = await redisForTest();
    const folder = tempFolder(onTestFinished);
    const [output, failures] = [join(folder, "items.jsonl"), join(folder, "failures.jsonl")];
    const job = JSON.stringify({ startUrls, options: { redis, output, failures } });
    let code = null;
    for (let runs = 0; code === null && runs < 10; runs++) {
      const args = ["--input-type=module", "-e", WORKER, job];
      const child = spawn(process.execPath, args, { cwd: import.meta.dirname, stdio: "ignore" });
      onTestFinished(() => void child.kill("SIGKILL"));
      [code] = await once(child, "close");
    }
    const urlsIn = (file) =>
      [...new Set(readFileSync(file, "utf8").match(/(?<="url":")[^"]+/g))].sort();
    expect(code).toBe(0);
    expect(urlsIn(failures)).toEqual(allUrls.filter((url) => url.endsWith("/4")));
    expect(urlsIn(output)).toEqual(allUrls.filter((url) => !url.endsWith("/4")));
  },
);
