import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { Spider } from "@crawl/core";
import fastifyRateLimit from "@fastify/rate-limit";
import { findProgram, startSite, tempFolder } from "crawl-testkit";
import express from "express";
import { rateLimit } from "express-rate-limit";
import fastify from "fastify";
import { describe, expect, test, vi } from "vitest";
import "../index.js";

const nginx = findProgram("nginx");

/** A spider with no limits of its own. */
async function crawl(origin, pages) {
  class Plain extends Spider {
    startUrls = Array.from({ length: pages }, (_, page) => `${origin}/${page}`);

    *parse(response) {
      yield { url: response.url };
    }
  }
  const { items, stats } = await new Plain().start({ logLevel: "silent" });
  return { distinct: new Set(items.map(({ url }) => url)).size, stats };
}

async function expectNoRefusal(origin) {
  const { distinct, stats } = await crawl(origin, 45);
  expect(distinct).toBe(45);
  expect(stats.responseStatusCount).toEqual({ 200: 45 });
  expect(stats.domains["127.0.0.1"].delaySetBy).toBe("RateLimit");
}

describe.concurrent("against limiters that others wrote", () => {
  test.for([
    ["legacy", {}],
    ["draft-6", { standardHeaders: "draft-6", legacyHeaders: false }],
    ["draft-7", { standardHeaders: "draft-7", legacyHeaders: false }],
    ["draft-8", { standardHeaders: "draft-8", legacyHeaders: false }],
  ])(
    "express-rate-limit with %s headers never refuses",
    async ([, options], { onTestFinished }) => {
      const app = express()
        .use(rateLimit({ limit: 20, windowMs: 2000, ...options }))
        .use((_request, response) => response.send("page"));
      const site = await startSite(app);
      onTestFinished(() => site.close());
      await expectNoRefusal(site.url(""));
    },
  );

  test.for([false, true])(
    "@fastify/rate-limit never refuses (draft names: %s)",
    async (enableDraftSpec, { onTestFinished }) => {
      const app = fastify({ forceCloseConnections: true });
      await app.register(fastifyRateLimit, { max: 20, timeWindow: 2000, enableDraftSpec });
      app.get("/:page", async () => "page");
      onTestFinished(() => app.close());
      await expectNoRefusal(await app.listen({ host: "127.0.0.1", port: 0 }));
    },
  );

  test.skipIf(!nginx).for(["", "burst=5 nodelay", "burst=5"])(
    "nginx's limit_req %s loses no page",
    async (burst, { onTestFinished }) => {
      const { origin, accessLog } = await startNginx(burst, onTestFinished);
      const { distinct } = await crawl(origin, 100);
      expect(distinct).toBe(100);
      const refusals = readFileSync(accessLog, "utf8").match(/" 503 /g) ?? [];
      expect(refusals.length).toBeLessThan(60);
    },
  );
});

async function startNginx(burst, onTestFinished) {
  const folder = tempFolder(onTestFinished);
  const vacated = await startSite(() => {});
  await vacated.close();
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
  // `return` would answer before the limit is applied.
  const config = `daemon off; master_process off; pid nginx.pid; error_log error.log; events {}
    http {
      ${temporary.map((name) => `${name}_temp_path ${name};`).join(" ")}
      access_log access.log;
      limit_req_zone $binary_remote_addr zone=pages:1m rate=30r/s;
      server {
        listen 127.0.0.1:${vacated.port};
        location / { limit_req zone=pages ${burst}; root ${folder}; try_files /page.txt =404; }
      }
    }`;
  writeFileSync(join(folder, "nginx.conf"), config);
  writeFileSync(join(folder, "page.txt"), "page");
  const server = spawn(nginx, ["-p", folder, "-c", "nginx.conf", "-e", "error.log"], {
    stdio: "ignore",
  });
  const exited = once(server, "exit");
  onTestFinished(async () => {
    server.kill();
    await exited;
  });
  await vi.waitFor(
    async () => {
      const socket = connect(vacated.port, "127.0.0.1");
      await once(socket, "connect").finally(() => socket.destroy());
    },
    { timeout: 20_000 },
  );
  return { origin: vacated.url(""), accessLog: join(folder, "access.log") };
}
