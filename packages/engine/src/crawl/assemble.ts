import { attachRuntime } from "@crawl/core/internal";
import type { Context } from "../context/context.js";
import { Boundaries } from "../fetch/boundaries.js";
import type { Cache } from "../fetch/cache/cache-folder.js";
import { Downloader } from "../fetch/downloader.js";
import { MiddlewareChain } from "../fetch/middleware.js";
import { Outages } from "../fetch/outages.js";
import { Replays } from "../fetch/cache/replays.js";
import { CookieJars } from "../cookies/cookie-jars.js";
import type { Transport } from "../transport/transport.js";
import type { FailuresFile } from "../items/files/failures-file.js";
import type { Output } from "../items/output.js";
import { Robots } from "../fetch/robots/robots.js";
import { Progress } from "../saved/progress.js";
import type { Storage } from "../saved/storage.js";
import { Allowance, type Cap } from "../lib/allowance.js";
import { Attempts } from "../requests/attempt.js";
import { type Consumer, Delivery } from "../requests/delivery.js";
import { InlineFetch } from "../requests/inline-fetch.js";
import { CACHE_QUEUE, Intake } from "../requests/intake.js";
import { Items } from "../requests/items.js";
import { PageCaps } from "../requests/page-caps.js";
import { Retries } from "../requests/retries.js";
import { Settlement } from "../requests/settlement.js";
import { Visits } from "../requests/visits.js";
import { CrashGuard } from "./crash-guard.js";
import type { RunParts } from "./run.js";
import { runtimeOf } from "./runtime.js";
import type { StartSource } from "./start-source.js";
import { Starts } from "./starts.js";
import { Waits } from "./waits.js";

/** All that a run touches outside the process, opened. */
export interface Resources {
  storage: Storage;
  transport: Transport;
  outputs: Output;
  hasFiles: boolean;
  consumer: Consumer | undefined;
  cache: Cache | undefined;
  failuresFile: FailuresFile | undefined;
  source: StartSource;
}

/** Builds the parts of a run, in the order in which a request meets them, and joins them up. */
export async function assemble(context: Context, resources: Resources): Promise<RunParts> {
  const { spider, settings, job, sites, scheduler, stats } = context;
  const { storage, transport, outputs, hasFiles, consumer, cache, failuresFile, source } =
    resources;
  const { pass, crew } = storage;

  const cookies = new CookieJars();
  const replays = cache && new Replays(context, cache, cookies);
  const progress = new Progress(context, outputs);
  const { gate, savedState, failureMemory, pageMemory, robotsMemory, outageMemory } =
    await storage.recall(context, progress, cookies);

  const boundaries = new Boundaries(settings);
  const intake = new Intake(context, boundaries, cache);
  const starts = new Starts(context, { source, pass, crew, intake, progress, boundaries });
  job.watch((queue, size, priority) => {
    const origin = sites.origin(queue);
    origin.isUngated ||= queue === CACHE_QUEUE;
    scheduler.setQueue(origin, size, priority);
  });

  const outages = new Outages(context, outageMemory);
  const downloader = new Downloader(context, {
    transport,
    gate,
    cookies,
    outages,
    boundaries,
    replays,
  });
  const middleware = new MiddlewareChain(context, downloader);
  const robots = new Robots(context, downloader, outages, robotsMemory);
  const inline = new InlineFetch(context, { middleware, robots, boundaries });
  const allowanceFor = (cap: Cap, used: number): Allowance =>
    crew && settings[cap] < Infinity ? crew.allowanceFor(cap) : new Allowance(settings[cap], used);
  const caps = new PageCaps(
    context,
    allowanceFor("maxPages", stats.totals.pagesCount - pass.pagesBefore),
  );
  const attempts = new Attempts(context, {
    gate,
    downloader,
    middleware,
    robots,
    outages,
    caps,
    failureMemory,
    pageMemory,
  });

  const retries = new Retries(context, progress, outages);
  const items = new Items(
    context,
    allowanceFor("maxItems", stats.totals.itemsScraped - pass.itemsBefore),
  );
  const delivery = new Delivery(context, hasFiles ? outputs : undefined, consumer);
  const settlement = new Settlement(context, {
    intake,
    items,
    delivery,
    progress,
    boundaries,
    gate,
    retries,
    inline,
    failuresFile,
    savedState,
    failureMemory,
    pageMemory,
  });
  const guard =
    job.trail &&
    new CrashGuard(context, job.trail, { attempts, settlement, progress, failuresFile });
  const visits = new Visits(context, {
    attempts: guard?.attempts ?? attempts,
    settlement: guard?.settlement ?? settlement,
    middleware,
    caps,
  });
  const waits = new Waits(context, outages, retries, crew);

  attachRuntime(spider, runtimeOf(context, inline, cookies));
  return {
    pass,
    transport,
    outputs,
    progress,
    starts,
    middleware,
    inline,
    caps,
    items,
    delivery,
    settlement,
    visits,
    waits,
  };
}
