import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Spider } from "@crawl/core";
import { resolveSettings } from "@crawl/core/internal";
import { tempFolder } from "crawl-testkit";
import pino from "pino";
import { onTestFinished } from "vitest";
import { CookieJars } from "../cookies/cookie-jars.js";
import { createContext } from "../crawl/context.js";
import { SystemClock } from "../lib/clock.js";
import { Secrets } from "../secrets/secrets.js";
import { CommitLog } from "./commit-log.js";
import type { Store, StoreOptions } from "./store.js";

export interface Kind {
  /** Opens the store of the job that this new folder stands for. */
  open(folder: string, given: StoreOptions): Store | Promise<Store>;
  isSaved: boolean;
  /** For a shared job: ends the leases of all who have it open, for the next worker to take over. */
  expireLeases?(folder: string): Promise<void>;
}

class Idle extends Spider {
  name = "idle";
  startUrls = ["https://a.test/"];

  parse() {}
}

/** Opens a store and attaches a run's parts to it, as a crawl does. Nothing is fetched. */
export async function openRun(
  kind: Kind,
  { folder = tempFolder(onTestFinished), hasOutput = false } = {},
) {
  const [spider, log] = [new Idle(), pino({ level: "silent" })];
  const { settings } = resolveSettings(spider);
  const store = await kind.open(folder, { spider, settings, options: {}, log });
  const { job, pass, workers, clock = new SystemClock() } = store;
  const [secrets, random] = [new Secrets(settings), Math.random];
  const context = createContext({ spider, settings, job, pass, log, secrets, clock, random });
  const file = join(folder, "items.jsonl");
  const output = await store.openOutput(hasOutput ? [{ file, overwrite: false }] : []);
  const commits = new CommitLog({ job, clock, onDuplicate() {}, onIdle() {}, onError() {} });
  const session = await store.attach({ ...context, commits, output, cookies: new CookieJars() });
  await output.begin();
  workers.join(() => {});
  await commits.commit();

  let closed;
  const end = async () => {
    context.ending.abort("stopped");
    await commits.commit();
    await output.close();
    context.alarms.close();
    await store.close();
  };
  const close = () => (closed ??= end());
  onTestFinished(close);
  return {
    folder,
    job,
    session,
    commits,
    stats: context.stats,
    close,
    /** The next run of a saved job. */
    reopen: () => close().then(() => openRun(kind, { folder, hasOutput })),
    /** Valid once the run is closed. */
    items: () => (existsSync(file) ? readFileSync(file, "utf8") : ""),
    async pagesCount() {
      const own = { stats: context.stats.snapshot(), evidence: context.stats.evidence };
      return (await workers.sumUp(own)).stats.pagesCount;
    },
  };
}
