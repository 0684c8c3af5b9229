import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { findProgram, tempFolder } from "crawl-testkit";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { start } from "../../crawl/library.js";
import { openCrawl } from "../../crawl/open-crawl.js";
import { pagesOf, simulation, spiderWith } from "../../crawl/simulate.helper.js";
import { Traffic } from "./traffic.js";

/** A run that has ended still takes a few turns of its clock. */
const LAST_TURNS_MS = 1;

const reportFile = () => join(tempFolder(onTestFinished), "new folder", "report.html");

/** Runs a crawl on a virtual clock, and writes its report, on the real one, once it has ended. */
async function report(fields, world = {}) {
  const file = reportFile();
  const { clock, extras } = simulation(world);
  const spider = spiderWith({ obeyRobots: false, autoThrottle: false, ...fields });
  const crawl = await openCrawl(spider, { report: file }, extras);
  const result = crawl.run();
  await clock.run(crawl.context.ending.decided.then(() => clock.sleep(LAST_TURNS_MS)));
  return { ...(await result), file, context: crawl.context, html: readFileSync(file, "utf8") };
}

test.each([
  ["stopped", undefined, "The crawl stopped, with"],
  ["failed", new Error("The password hunter2 is wrong."), "The crawl failed, with"],
])("a crawl that has %s leaves a report", async (reason, error, words) => {
  const result = await report({
    startUrls: pagesOf("a.test", 50),
    downloadDelay: 1,
    parse({ url }) {
      if (url.endsWith("/9")) this.stop(error);
    },
  });
  expect(result.reason).toBe(reason);
  expect(result.html).toContain(words);
  expect(result.html).not.toContain("hunter2");
});

test("a report is written every minute, in case the crawl is killed", async () => {
  const file = reportFile();
  const { clock, extras } = simulation();
  const spider = spiderWith({ startUrls: pagesOf("a.test", 100), downloadDelay: 10 });
  const crawl = await openCrawl(spider, { report: file }, extras);
  const result = crawl.run();
  await clock.run(clock.sleep(61_000));
  await vi.waitUntil(() => existsSync(file), { timeout: 30_000 });
  expect(readFileSync(file, "utf8")).toMatch(/Still running, with 9\d requests left: about 15/);
  spider.stop();
  await clock.run(clock.sleep(LAST_TURNS_MS));
  await result;
});

test("running a finished job again keeps the report of the run that did the work", async () => {
  const options = { report: reportFile(), state: tempFolder(onTestFinished), logLevel: "silent" };
  await start(spiderWith({ startRequests: () => [] }), options);
  const first = readFileSync(options.report, "utf8");
  expect(first).toContain("No request was sent.");
  await start(spiderWith({ startRequests: () => [], userAgent: "other/1" }), options);
  expect(readFileSync(options.report, "utf8")).toBe(first);
});

test("with many domains and fields, it stays small and keeps the busiest", async () => {
  const small = Array.from({ length: 2500 }, (_, n) => `http://site${n}.test/`);
  const { html, context } = await report({
    startUrls: [...small, ...pagesOf("big.test", 300)],
    concurrentRequests: 200,
    domains: { "big.test": { downloadDelay: "10m" } },
    parse: ({ url }) => ({ [url]: 1 }),
  });
  const traffic = context.scheduler.observers.find((observer) => observer instanceof Traffic);
  expect(traffic.byDomain.size).toBeLessThanOrEqual(1000);
  expect(html.length).toBeLessThan(400_000);
  expect(html).toMatch(/id="domain-0"><h3>big\.test<[^]*?300 requests[^(]*?<svg/);
  expect(html).toContain("There were more fields than these.");
});

const executablePath = findProgram("chromium");

describe.skipIf(!executablePath)("in Chromium", () => {
  let browser;
  beforeAll(async () => {
    const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking"];
    browser = await chromium.launch({ executablePath, args });
  });
  afterAll(() => browser?.close());

  async function open(file, options = {}) {
    const page = await browser.newPage(options);
    const events = [];
    page.on("request", (request) => request.isNavigationRequest() || events.push(request.url()));
    page.on("console", (message) => events.push(message.text()));
    await page.goto(pathToFileURL(file).href);
    const rows = async (id) =>
      (await page.locator(`${id} tbody tr`).allInnerTexts()).map((row) =>
        row.trim().split(/\s*\t\s*/),
      );
    return { page, events, rows };
  }

  test("it plots the rate under the limit, with the refusal and the pause", async () => {
    let hits = 0;
    const { file } = await report(
      {
        startUrls: [...pagesOf("a.test", 100), "http://b.test/gone"],
        downloadDelay: 0.3,
        parse: ({ url }) => ({ url, price: url.endsWith("0") ? 0 : null, tags: [], note: " " }),
      },
      {
        reply({ host }) {
          if (host === "b.test") return { status: 404 };
          if (++hits === 50) return { status: 429, headers: { "retry-after": "20" } };
          return { latencyMs: 80 };
        },
      },
    );
    const { page, events, rows } = await open(file, { javaScriptEnabled: false });
    const plot = page.locator("section", { hasText: "a.test" });
    const box = (shape) =>
      plot
        .locator(shape)
        .first()
        .evaluate((element) => {
          const { x, y, width } = element.getBBox();
          return { x, y, width };
        });
    const [rate, limit, pause, refusal, latency] = await Promise.all(
      [".rate", ".limit", ".pause", ".refusal", ".latency"].map(box),
    );
    expect(rate.y).toBeCloseTo(limit.y, 0);
    expect(Math.min(rate.width, limit.width, latency.width)).toBeGreaterThan(750);
    expect(refusal.x + refusal.width / 2).toBeCloseTo(pause.x, 0);
    expect(await plot.locator(".why").textContent()).toBe("Retry-After, 20s");
    expect(await plot.innerText()).toContain("downloadDelay: 3.33 requests a second");
    expect(await rows("#failures")).toEqual([["404 Not Found", "1", "http://b.test/gone"]]);
    expect(await rows("#fields")).toEqual([
      ["url", "100", "100%"],
      ["price", "10", "10%"],
      ["tags", "0", "0%"],
      ["note", "0", "0%"],
    ]);
    expect(events).toEqual([]);
  });

  test("text from sites stays text, secrets stay out, and it fits a phone", async () => {
    const markup = `"'></title><b id=x>&amp;`;
    const { file, html } = await report(
      {
        name: markup,
        startUrls: ["http://a.test/", `http://me:s3cret@a.test/${"long".repeat(500)}?k=s3cret`],
        headers: { authorization: "Bearer s3cret" },
        throttleKey: () => markup,
        *parse() {
          yield { [markup]: "s3cret" };
          throw new Error("s3cret");
        },
      },
      { reply: ({ path }) => ({ status: path === "/" ? 200 : 410 }) },
    );
    const { page, events, rows } = await open(file, { viewport: { width: 360, height: 640 } });
    expect(html).not.toMatch(/s3cret|NaN|Infinity|undefined/);
    expect(await page.locator("#x").count()).toBe(0);
    expect(await page.title()).toBe(`Crawl report: ${markup}`);
    expect(await page.locator("h3").innerText()).toBe(markup);
    expect((await rows("#fields"))[0][0]).toBe(markup);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
    expect(events).toEqual([]);
  });
});
