import { join } from "node:path";
import { Spider } from "@crawl/core";
import { startSite, tempFolder } from "crawl-testkit";
import { onTestFinished } from "vitest";
import { start } from "../../../engine/src/crawl/library.js";
import { SystemClock } from "../../../engine/src/lib/clock.js";

export const PACKAGES = join(import.meta.dirname, "../../..");
export const WRITTEN_AT_MS = Date.UTC(2020, 0, 1);
export const HOUR_MS = 3_600_000;

class Clock extends SystemClock {
  constructor(atMs) {
    super();
    this.aheadMs = atMs - Date.now();
  }

  now() {
    return super.now() + (this.aheadMs ?? 0);
  }
}

/** Moves to an empty folder, so that the saved paths are relative. The site is a proxy, so that the URLs hold no port. */
export async function openSite(members, handle) {
  const [before, folder] = [process.cwd(), tempFolder(onTestFinished)];
  process.chdir(folder);
  onTestFinished(() => process.chdir(before));
  const site = await startSite(handle);
  onTestFinished(() => site.close());

  /** Gives the result, with this run's visits. `atMs` is the time of day that it begins at. */
  async function run(options, { atMs, fields, ...extras } = {}) {
    const earlier = site.visits.length;
    const own = { proxy: site.url(""), state: { pages: 0 } };
    const spider = Object.assign(new Spider(), members, own, fields);
    const result = await start(spider, options, {
      clock: atMs && new Clock(atMs),
      logTo: { write() {} },
      spiderFile: "no such file",
      leaseMs: 2000,
      ...extras,
    });
    const visits = site.visits.slice(earlier);
    const asked = visits.map(({ path }) => new URL(path).pathname);
    return { ...result, state: spider.state, visits, asked };
  }
  return { folder, run };
}
