import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Spider } from "@crawl/core";
import { startSite, tempFolder } from "crawl-testkit";
import { onTestFinished } from "vitest";
import { start } from "../crawl/library.js";
import { SystemClock } from "../lib/clock.js";

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

/** Real time, which a test can put forward between runs. */
class LaterClock extends SystemClock {
  aheadMs = 0;

  now() {
    return super.now() + (this.aheadMs ?? 0);
  }
}

/** A real site, and a job's folder. Each run has a new spider, as a new process would. */
export async function savedCrawl(handle) {
  const site = await startSite(handle);
  onTestFinished(() => site.close());
  const folder = tempFolder(onTestFinished);
  const [state, output] = [join(folder, "job"), join(folder, "items.jsonl")];
  const clock = new LaterClock();

  class Pages extends Spider {
    startUrls = [site.url()];
    obeyRobots = false;
    autoThrottle = false;

    *parse(response) {
      yield { path: new URL(response.url).pathname };
      yield* response.followAll("a");
    }
  }

  /** Gives the result, with the paths that this run asked for and the lines that it logged. */
  async function run(fields = {}, options = {}, extras = {}) {
    const [before, logged] = [site.visits.length, []];
    const logTo = { write: (line) => logged.push(JSON.parse(line).msg) };
    const spider = Object.assign(new Pages(), fields);
    const result = await start(spider, { state, output, ...options }, { clock, logTo, ...extras });
    const visits = site.visits.slice(before);
    return { ...result, spider, logged, visits, asked: visits.map(({ path }) => path).sort() };
  }

  const items = (file = output) =>
    (existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1) : []).map((line) =>
      JSON.parse(line),
    );
  const paths = (file = output) =>
    items(file)
      .map(({ path }) => String(path))
      .sort();
  return { site, folder, state, output, clock, run, items, paths };
}

export const linksTo = (...paths) => paths.map((path) => `<a href="${path}"></a>`).join("");

/** The root links to these paths, and every other page is empty. */
export const hub =
  (...paths) =>
  ({ url }, response) =>
    response.end(url === "/" ? linksTo(...paths) : "");
