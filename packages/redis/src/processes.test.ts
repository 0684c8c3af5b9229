import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { findProgram, freePort, peakInFlight, tempFolder } from "crawl-testkit";
import { describe, expect, onTestFinished, test } from "vitest";
import { agentsOf, quickest, redisForTest, sentAtMs, serveShops } from "./farm.helper.js";
import { sharedNowMs } from "./fixtures/stamp-requests.mjs";
import { readFarmStatus } from "./internal.js";

const WORKER = join(import.meta.dirname, "fixtures/worker.mjs");
const LEASE_MS = 1500;
const POLITE = { downloadDelay: 0.1, concurrentRequestsPerDomain: 1, autoThrottle: false };
const PATIENCE = { timeout: 30_000 };

function launch(userAgent, fields, options, { env = {}, skewMs = 0, leaseMs = LEASE_MS } = {}) {
  const output = join(tempFolder(onTestFinished), "items.jsonl");
  const job = { fields: { userAgent, ...fields }, options: { output, ...options } };
  const text = JSON.stringify({ ...job, leaseMs, skewMs });
  const child = spawn(process.execPath, [WORKER, text], { env: { ...process.env, ...env } });
  onTestFinished(() => void child.kill("SIGKILL"));
  const worker = { child, stdout: "", stderr: "", ended: once(child, "close") };
  for (const name of ["stdout", "stderr"]) child[name].on("data", (data) => (worker[name] += data));
  return Object.assign(worker, {
    reason: () => worker.ended.then(() => JSON.parse(worker.stdout).reason),
    urls: () => readFileSync(output, "utf8").match(/http[^"]+/g) ?? [],
  });
}

const distinctUrls = (workers) =>
  [...new Set<string>(workers.flatMap(({ urls }) => urls()))].sort();
const by = (agent) => (visit) => visit.headers["user-agent"] === agent;

describe.skipIf(!findProgram("redis-server"))("workers in real processes", () => {
  test("a killed worker's domains are taken over, under its Retry-After, whatever the clocks say", async () => {
    let refusal;
    const shops = await serveShops(2, 16, ({ url, headers }, response) => {
      if (url !== "/3" || refusal || !headers.host.startsWith("shop0")) return false;
      refusal = shops.visits.at(-1);
      return response.writeHead(429, { "retry-after": "4" }).end();
    });
    const { url: redis } = await redisForTest();
    const fields = { startUrls: shops.startUrls, slowdown: { factor: 1 }, ...POLITE };
    const doomed = launch("doomed", fields, { redis }, { skewMs: -3_600_000 });
    // A page that was finished after the refusal shows that the refusal has been saved too.
    const pagesOfOther = () =>
      shops.of("shop1.localhost").filter(({ startMs }) => startMs > refusal?.startMs);
    await expect.poll(() => pagesOfOther().length, PATIENCE).toBeGreaterThan(3);
    doomed.child.kill("SIGKILL");
    const heir = launch("heir", fields, { redis }, { skewMs: 3_600_000 });

    expect(await heir.reason()).toBe("finished");
    expect(distinctUrls([doomed, heir])).toEqual(shops.allUrls);
    const next = shops.of("shop0.localhost").find(by("heir"));
    expect(next.startMs - refusal.startMs).toBeGreaterThanOrEqual(3990);
    for (const visits of shops.names.map(shops.of)) {
      expect(peakInFlight(visits)).toBe(1);
      expect(quickest(2, visits)).toBeGreaterThanOrEqual(100);
    }
  });

  test("a worker that is frozen past its lease sends and commits nothing of its old work", async () => {
    let frozenOn;
    const shops = await serveShops(1, 24, ({ url }) => {
      if (url !== "/2" || frozenOn) return;
      sleeper.child.kill("SIGSTOP");
      frozenOn = shops.url(url, "shop0.localhost");
    });
    const { url: redis } = await redisForTest();
    const fields = { startUrls: shops.startUrls, ...POLITE };
    const sleeper = launch("sleeper", fields, { redis });
    await expect.poll(() => frozenOn, PATIENCE).toBeDefined();
    const other = launch("other", fields, { redis }, { leaseMs: 10_000 });
    await expect.poll(() => shops.visits.filter(by("other")).length, PATIENCE).toBeGreaterThan(3);
    sleeper.child.kill("SIGCONT");

    expect([await sleeper.reason(), await other.reason()]).toEqual(["finished", "finished"]);
    expect(distinctUrls([sleeper, other])).toEqual(shops.allUrls);
    expect(sleeper.urls()).not.toContain(frozenOn);
    expect(quickest(2, shops.visits)).toBeGreaterThanOrEqual(100);
    expect(sleeper.stderr).toContain("out of touch");
    expect(agentsOf(shops.visits.slice(shops.visits.findIndex(by("other"))))).toEqual(
      new Set(["other"]),
    );
  });

  test("workers wait out a restart of Redis from its append-only file", async () => {
    const shops = await serveShops(4, Infinity);
    const server = await redisForTest("--appendonly", "yes", "--requirepass", "s3cret");
    const redis = server.url.replace("//", "//:s3cret@");
    const fields = { startUrls: shops.startUrls, ...POLITE };
    const workers = ["a", "b"].map((name) => launch(name, fields, { redis }));
    await expect.poll(() => agentsOf(shops.visits).size, PATIENCE).toBe(2);
    await server.kill();
    const haveSaidSo = () =>
      workers.every(({ stderr }) => stderr.includes("Nothing is sent until"));
    await expect.poll(haveSaidSo, PATIENCE).toBe(true);
    const saidAtMs = sharedNowMs();
    await sleep(LEASE_MS);
    expect(shops.visits.filter((visit) => sentAtMs(visit) > saidAtMs)).toEqual([]);
    shops.endSoon();
    await server.restart();

    for (const worker of workers) {
      expect(await worker.reason()).toBe("finished");
      expect(worker.stderr).toContain("is back");
      expect(worker.stderr).not.toContain("s3cret");
    }
    expect(distinctUrls(workers)).toEqual(shops.allUrls);
    for (const visits of shops.names.map(shops.of))
      expect(quickest(2, visits)).toBeGreaterThanOrEqual(100);
  });

  test("two different spiders keep to one quota for each host, under one for all", async () => {
    const shops = await serveShops(2, 6);
    const { url: sharedLimits } = await redisForTest();
    const fields = {
      startUrls: shops.startUrls,
      obeyRobots: false,
      rateLimitPerDomain: { requests: 4, per: 0.6 },
      rateLimit: { requests: 12, per: 2 },
    };
    const spiders = ["a", "b"].map((name) => launch(name, { name, ...fields }, { sharedLimits }));
    for (const spider of spiders) {
      expect(await spider.reason()).toBe("finished");
      expect(spider.urls().sort()).toEqual(shops.allUrls);
    }
    expect(quickest(13, shops.visits)).toBeGreaterThanOrEqual(2000);
    for (const visits of shops.names.map(shops.of))
      expect(quickest(5, visits)).toBeGreaterThanOrEqual(600);
  });

  test.skipIf(!findProgram("openssl"))("rediss:// works, and checks the certificate", async () => {
    const folder = tempFolder(onTestFinished);
    const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(folder, name));
    const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=redis";
    const names = ["-addext", "subjectAltName=IP:127.0.0.1"];
    execFileSync("openssl", [...request.split(" "), ...names, "-keyout", key, "-out", cert], {
      stdio: "ignore",
    });
    const port = String(await freePort());
    const files = ["--tls-cert-file", cert, "--tls-key-file", key];
    await redisForTest("--tls-port", port, "--tls-auth-clients", "no", ...files);

    const redis = `rediss://127.0.0.1:${port}`;
    await expect(readFarmStatus(redis, "Walker")).rejects.toThrow("NODE_EXTRA_CA_CERTS");
    const { startUrls, allUrls } = await serveShops(1, 3);
    const worker = launch("a", { startUrls }, { redis }, { env: { NODE_EXTRA_CA_CERTS: cert } });
    expect(await worker.reason()).toBe("finished");
    expect(worker.urls().sort()).toEqual(allUrls);
  });
});
