import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SetupError } from "@crawl/core";
import { startSite, tempFolder } from "crawl-testkit";
import { expect, onTestFinished, test } from "vitest";
import { start } from "../../crawl/library.js";
import { spiderWith } from "../../crawl/simulate.helper.js";

async function siteWith(handle) {
  const site = await startSite(handle);
  onTestFinished(() => site.close());
  return site;
}

/** Runs a crawl, and scrapes its metrics from `onClose`, when all is counted. */
async function scrape(fields) {
  const logs = [];
  let url, response, text;
  const spider = spiderWith({
    obeyRobots: false,
    ...fields,
    async onClose() {
      ({ url } = logs.find(({ msg }) => msg.startsWith("Serving metrics")));
      await fetch(url); // Being scraped must not change a figure.
      response = await fetch(url);
      text = await response.text();
    },
  });
  const logTo = { write: (line) => logs.push(JSON.parse(line)) };
  expect((await start(spider, { metrics: 0 }, { logTo })).reason).toBe("finished");
  const samples = [...text.matchAll(/^(\w.*) (\S+)$/gm)].map(([, name, value]) => [name, +value]);
  return { url, response, samples: Object.fromEntries(samples) };
}

test("the metrics give the crawl's figures, on loopback, until it ends", async () => {
  const site = await siteWith(({ url }, response) =>
    response.writeHead({ "/gone": 404, "/odd": 777, "/busy": 503 }[url] ?? 200).end(),
  );
  const { url, response, samples } = await scrape({
    startUrls: ["/a", "/b", "/b", "/gone", "/odd", "/busy"].map((path) => site.url(path)),
    maxAttempts: 1,
    concurrentRequests: 1,
  });
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/metrics$/);
  expect(response.headers.get("content-type")).toMatch(/^text\/plain; version=0\.0\.4/);
  expect(samples).toMatchObject({
    // With one to test whether the 503 is a wall.
    crawl_requests_total: 6,
    crawl_items_total: 2,
    crawl_pending_requests: 0,
    crawl_response_seconds_count: 6,
    'crawl_responses_total{status="404"}': 1,
    'crawl_responses_total{status="other"}': 1,
    'crawl_failures_total{kind="status"}': 3,
    'crawl_skipped_total{reason="duplicate"}': 1,
    'crawl_domain_refusals_total{domain="127.0.0.1"}': 1,
  });
  await expect(fetch(url)).rejects.toThrow();
});

test("fifty domains have labels, the named ones first, and the rest are summed", async () => {
  const site = await siteWith((_, response) => response.end());
  const { samples } = await scrape({
    startUrls: Array.from({ length: 80 }, (_, n) => site.url("/", `site${n}.localhost`)),
    domains: { "site79.localhost": { concurrentRequests: 1 } },
  });
  const sent = Object.keys(samples).filter((name) => name.startsWith("crawl_domain_requests"));
  expect(sent).toHaveLength(51);
  expect(samples['crawl_domain_requests_total{domain="site79.localhost"}']).toBe(1);
  expect(samples['crawl_domain_requests_total{domain="other"}']).toBe(30);
});

test("a busy port is an error before any request or output", async () => {
  const site = await siteWith((_, response) => response.end());
  const overwrite = join(tempFolder(onTestFinished), "items.jsonl");
  writeFileSync(overwrite, "{}\n");
  const crawl = start(spiderWith({ startUrls: [site.url()] }), { metrics: site.port, overwrite });
  await expect(crawl).rejects.toThrow(SetupError);
  await expect(crawl).rejects.toThrow(`port ${site.port}: it is in use`);
  expect([site.visits, readFileSync(overwrite, "utf8")]).toEqual([[], "{}\n"]);
});
