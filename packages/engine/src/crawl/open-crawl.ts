import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import type { Writable } from "node:stream";
import {
  type CrawlResult,
  type CrawlStats,
  type RunOptions,
  SetupError,
  type Spider,
} from "@crawl/core";
import { configOf, resolveSettings } from "@crawl/core/internal";
import type { DestinationStream } from "pino";
import { Cache } from "../fetch/cache/cache-folder.js";
import { startPageThread } from "../fetch/page-thread/page-thread.js";
import { Unpacker } from "../fetch/page-thread/unpacker.js";
import type { HubLink } from "../hub/link.js";
import { type Consumer, consumerOf } from "../items/consumers.js";
import { checkIncremental } from "../items/open-output.js";
import { type Clock, SystemClock } from "../lib/clock.js";
import { Closers } from "../lib/closers.js";
import type { MetricsServer } from "../monitor/metrics/server.js";
import { lazyRenderer } from "../render/lazy-renderer.js";
import { Secrets } from "../secrets/secrets.js";
import { restoreStats } from "../store/pass.js";
import { createHttpTransport } from "../transport/http/http-transport.js";
import { unpackHere } from "../transport/read-body.js";
import type { Transport } from "../transport/transport.js";
import { conclude } from "./conclude.js";
import { type Context, createContext } from "./context.js";
import { openLog } from "./log.js";
import { openFiles } from "./open-files.js";
import { openStore } from "./open-store.js";
import { checkFiles, checkOptions, targetsOf } from "./options.js";
import { fillPlaceholders } from "./placeholders.js";
import { chooseStartSource } from "./start-source.js";
import { wire } from "./wire.js";

/** What the command line, `stream()` and tests supply beside the user's options. */
export interface Extras {
  /** Takes the items as JSON Lines, if there is no output file. */
  itemsTo?: Writable;
  /** Takes every item. */
  consumer?: Consumer;
  /** Takes the log's JSON lines, if there is no log file. */
  logTo?: DestinationStream;
  /** The process must end now, so a saved job leaves its large outputs for the next run to write. */
  timeUp?: AbortSignal;
  /** The file that the spider was loaded from. Default: the program's main file. */
  spiderFile?: string;
  /** The caller shows the verdict on standard error, so the log need not. */
  printsVerdict?: boolean;
  /** Rewords the advice in the message of a missed expectation, for the command that was run. */
  rewordMiss?: (message: string) => string;
  /** Makes it one crawler with the other crawls of a command. It leaves the hub when it closes. */
  hub?: HubLink;
  /** Other spiders await its end. So its log names it, and `maxWait` bounds all of its own code. */
  isInProject?: boolean;
  clock?: Clock;
  transport?: Transport;
  random?: () => number;
  /** How long a silent worker keeps what it holds of a shared job. */
  leaseMs?: number;
}

/** A crawl that has passed every check, and has sent nothing yet. It must be run, to be closed. */
export interface Crawl<Item = any> {
  readonly context: Context;
  /** With `{name}` and `{date}` filled in. */
  readonly options: RunOptions;
  /** The stats so far. */
  readonly stats: CrawlStats;
  /** How many of this run's items an output has not stored, as on a full disk. */
  readonly unwrittenItems: number;
  /** Its saved job was finished by an earlier run, so `run()` has nothing to do. */
  readonly alreadyFinished: boolean;
  /** Never rejects: a fatal error is in the result. */
  run(): Promise<CrawlResult<Item>>;
}

const running = new WeakSet<Spider>();

/** Checks and opens all that a crawl needs. If that fails, no output has been touched. */
export async function openCrawl<Item>(
  spider: Spider<Item>,
  options: RunOptions = {},
  extras: Extras = {},
): Promise<Crawl<Item>> {
  if (running.has(spider))
    throw new SetupError("This spider is running already. Make another with new.");
  running.add(spider);
  const closers = new Closers();
  closers.add(() => running.delete(spider));
  closers.add(() => extras.hub?.leave());
  try {
    return await open(spider, options, extras, closers);
  } catch (error) {
    await closers.closeAll(() => {});
    throw error;
  }
}

async function open<Item>(
  spider: Spider<Item>,
  given: RunOptions,
  extras: Extras,
  closers: Closers,
): Promise<Crawl<Item>> {
  checkOptions(given);
  if (given.args) Object.assign(spider.args, given.args);
  const { settings, warnings } = resolveSettings(spider, given.settings);
  const { options, day } = await fillPlaceholders(given, settings.name);
  await checkFiles(options);
  if (options.changes && !settings.itemKey)
    throw new SetupError(
      '--changes needs to know an item again. Give the spider an itemKey = "sku".',
    );
  if (settings.incremental) checkIncremental(targetsOf(options));
  const metrics = options.metrics === undefined ? undefined : await openMetrics(options.metrics);
  closers.add(() => metrics?.close());
  for (const file of [options.logFile, options.failures, options.stats]) {
    if (file !== undefined) await mkdir(dirname(file), { recursive: true });
  }
  const labels = extras.isInProject ? { spider: settings.name } : undefined;
  const secrets = new Secrets(settings);
  const { logger: log, close: closeLog } = openLog(options, extras.logTo, labels, secrets);
  closers.add(closeLog);
  const config = configOf(spider);
  if (config) log.info(`Using the settings in ${config.file}.`);
  for (const warning of warnings) log.warn(warning);
  if (settings.incremental && options.overwrite && (options.state ?? options.redis))
    log.warn(
      "With incremental, -O keeps only the items of the pages that changed. Use -o to keep all.",
    );

  const source = await chooseStartSource(spider, options);
  const transport =
    extras.transport ??
    createHttpTransport({
      http2: settings.http2,
      ca: settings.tls.ca,
      warn: (message) => log.warn(message),
    });
  closers.add(() => transport.close());
  // A project's spiders have the other cores already, and a virtual clock cannot wait for a thread.
  const unpacker =
    extras.isInProject || extras.clock ? undefined : new Unpacker(() => startPageThread(log));
  closers.add(() => unpacker?.close());
  const renderer = lazyRenderer({ userAgent: settings.userAgent, warn: (text) => log.warn(text) });
  closers.add(() => renderer.close());
  const cache = options.cache === undefined ? undefined : await Cache.open(options.cache, spider);
  const store = await openStore({ spider, settings, options, log, day, leaseMs: extras.leaseMs });
  closers.add(() => store.close());
  const { job, pass } = store;
  const { clock = store.clock ?? new SystemClock(), random = Math.random } = extras;
  const context = createContext({ spider, settings, job, pass, log, secrets, clock, random });
  const files = await openFiles(options, store, context, closers);

  const items: any[] = [];
  const alreadyFinished = pass.isFinished;
  const crawlOf = (run: () => Promise<void>): Crawl<Item> => ({
    context,
    options,
    get stats() {
      return context.stats.current();
    },
    get unwrittenItems() {
      return files.hasOutput ? context.stats.thisRun.items - files.output.storedCount() : 0;
    },
    alreadyFinished,
    async run() {
      await run();
      return conclude(context, {
        store,
        ...files,
        items,
        closers,
        options,
        extras,
        alreadyFinished,
      });
    },
  });

  if (alreadyFinished) {
    await restoreStats(context);
    // The report of the run that did the work says more than this one could.
    if (!existsSync(options.report ?? "")) await keepReport(context, options, closers);
    log.info("The job is finished already. --recrawl begins a new pass.");
    return crawlOf(async () => context.ending.complete("finished"));
  }

  const consumer = consumerOf(targetsOf(options), extras, { items, isSaved: job.saved });
  const { spiderFile = process.argv[1] } = extras;
  const run = await wire(context, {
    store,
    transport,
    unpack: unpacker?.unpack ?? unpackHere,
    renderer,
    ...files,
    consumer,
    cache,
    source,
    spiderFile,
    hubLink: extras.hub,
  });
  metrics?.serveCrawl(context);
  await keepReport(context, options, closers);
  if (store.isResumed) {
    const what = options.redis ? "Joining the job" : "Resuming the job";
    log.info({ pending: job.pending }, `${what}. Requests pending: ${job.pending}.`);
  }
  return crawlOf(() => run.toEnd(options.signal, extras));
}

async function openMetrics(port: number): Promise<MetricsServer> {
  const { MetricsServer } = await import("../monitor/metrics/server.js");
  return MetricsServer.open(port);
}

async function keepReport(
  context: Context,
  { report }: RunOptions,
  closers: Closers,
): Promise<void> {
  if (report === undefined) return;
  const { ReportFile } = await import("../monitor/report/report-file.js");
  const file = new ReportFile(context, report);
  closers.add(() => file.close());
}
