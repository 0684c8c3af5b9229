import { attachRuntime, configOf, type Reader } from "@crawl/core/internal";
import { CookieJars } from "../cookies/cookie-jars.js";
import { Boundaries } from "../fetch/boundaries.js";
import type { Cache } from "../fetch/cache/cache-folder.js";
import { Replays } from "../fetch/cache/replays.js";
import { fetchChain } from "../fetch/chain.js";
import { Homes } from "../fetch/homes.js";
import { KnownLogins } from "../fetch/logins/known-logins.js";
import { UserMiddleware } from "../fetch/middleware.js";
import { attemptWith } from "../fetch/outcome.js";
import { userAgentFor } from "../fetch/request-headers.js";
import { storedRobots } from "../fetch/robots/sources.js";
import { Stalls } from "../fetch/walls/stalls.js";
import { Walls } from "../fetch/walls/walls.js";
import { saveFiles } from "../files/save-files.js";
import { joinHub } from "../hub/client/join-hub.js";
import type { HubLink } from "../hub/link.js";
import type { Consumer } from "../items/consumers.js";
import type { FailuresFile } from "../items/files/failures-file.js";
import type { Output } from "../items/output.js";
import { Pipelines } from "../items/pipelines.js";
import { originOf } from "../lib/domain-key.js";
import { renderStep } from "../render/render-step.js";
import type { Renderer } from "../render/renderer.js";
import { Callbacks } from "../requests/callbacks.js";
import { Changes } from "../requests/changes/changes.js";
import { CrashGuard } from "../requests/crash-guard.js";
import { DeadUrls } from "../requests/dead-urls.js";
import { deliverWith } from "../requests/deliver.js";
import { Detours } from "../requests/detours/detours.js";
import { Notices } from "../requests/detours/notices.js";
import { Dispatcher } from "../requests/dispatcher.js";
import { reasonForSeen } from "../requests/duplicates.js";
import { Enqueuer } from "../requests/enqueue.js";
import { Hops } from "../requests/hops.js";
import { Incremental } from "../requests/incremental.js";
import { InlineFetch } from "../requests/inline-fetch.js";
import { PageCaps } from "../requests/page-caps.js";
import { queueSteps } from "../requests/queue-steps.js";
import { digestOfCode } from "../requests/spider-code.js";
import { ShutPages } from "../requests/shut-pages.js";
import { WaitingRoom } from "../requests/waiting-room.js";
import { CommitLog } from "../store/commit-log.js";
import type { Store } from "../store/store.js";
import type { Unpack } from "../transport/read-body.js";
import type { Transport } from "../transport/transport.js";
import type { Context } from "./context.js";
import { Run } from "./run.js";
import { runtimeOf } from "./runtime.js";
import { StallWatch } from "./stall.js";
import type { StartSource } from "./start-source.js";
import { Starts } from "./starts.js";

/** All that a run touches outside the process, opened. */
export interface Resources {
  store: Store;
  transport: Transport;
  unpack: Unpack;
  renderer: Renderer;
  output: Output;
  hasOutput: boolean;
  changesOutput: Output | undefined;
  consumer: Consumer | undefined;
  cache: Cache | undefined;
  failuresFile: FailuresFile | undefined;
  source: StartSource;
  spiderFile: string | undefined;
  hubLink: HubLink | undefined;
}

/** Builds the parts of a run and joins them up. The type of each one's `parts` says what it uses. */
export async function wire(context: Context, resources: Resources): Promise<Run> {
  const { spider, settings, job, clock, ending, sites, scheduler, stats, outcomes } = context;
  const { store, transport, cache, spiderFile, hubLink } = resources;
  const { pass, workers } = store;

  // The store
  const cookies = new CookieJars();
  context.secrets.cookies = cookies;
  const commits = new CommitLog({
    job,
    clock,
    onDuplicate: ({ request, isRepeat }) =>
      isRepeat || outcomes.skipped(request, reasonForSeen(request)),
    onIdle: () => scheduler.wake(),
    onError: (error) => ending.fail(error),
  });
  const session = await store.attach({ ...context, commits, cookies, output: resources.output });
  const hub = hubLink && joinHub({ ...context, link: hubLink }, session.gate);
  const { gate } = hub ?? session;
  job.watch((queue, size, priority) => scheduler.setQueue(sites.origin(queue), size, priority));
  const boundaries = new Boundaries(settings);
  const homes = new Homes(settings, context.log, configOf(context.spider)?.domains);
  const reader: Reader = {
    log: context.log,
    userAgentOf: (request) =>
      userAgentFor(request, settings, sites.domainOf(originOf(request.url)).key),
  };
  const logins = new KnownLogins({ ...context, commits });
  const base = {
    ...context,
    ...resources,
    workers,
    cookies,
    commits,
    session,
    gate,
    boundaries,
    homes,
    reader,
    logins,
  };

  // The fetch chain
  const stalls = await Stalls.open(base);
  const walls = new Walls({ ...base, stalls });
  const middleware = new UserMiddleware(settings.middleware, sites, homes, context.secrets);
  const replays = cache && new Replays(context, cache, cookies);
  const transportFor = (): Transport => transport;
  const render = renderStep({ ...base, middleware });
  const { robotsFiles } = session;
  const chain = fetchChain({
    ...base,
    walls,
    middleware,
    replays,
    // A cache needs its own copy, to replay the crawl with no network, and that may be of any age.
    robotsSources: [cache ? undefined : hub?.robots, robotsFiles && storedRobots(robotsFiles)],
    othersWalls: hub?.walls.around(walls),
    transportFor,
    render,
  });
  const oneAttempt = saveFiles(base, attemptWith(chain, walls, base));
  const { attempt } = new Detours({ ...base, middleware }, oneAttempt);

  // The queue's own steps
  const { pagesCount, itemsScraped } = stats.totals;
  const pageCap = workers.cap("maxPages", settings.maxPages, pagesCount - pass.pagesBefore);
  const itemCap = workers.cap("maxItems", settings.maxItems, itemsScraped - pass.itemsBefore);
  const steps = {
    caps: new PageCaps(pageCap, settings, scheduler),
    waitingRoom: new WaitingRoom({ ...context, walls }),
    crashGuard: job.crashCounts && new CrashGuard(context, job.crashCounts),
    changes: resources.changesOutput && new Changes(base, resources.changesOutput),
    deadUrls: await DeadUrls.open(base),
    shutPages: new ShutPages({ ...context, walls }),
    incremental:
      settings.incremental && job.saved
        ? new Incremental(base, settings.incremental.maxAgeMs, digestOfCode(spider, spiderFile))
        : undefined,
  };
  const parts = { ...base, ...steps, walls, middleware, itemCap };

  // The spider's code
  const enqueuer = new Enqueuer(parts);
  const notices = new Notices(parts, enqueuer);
  const inline = new InlineFetch({ ...parts, notices }, attempt);
  const hops = new Hops({ ...parts, notices }, enqueuer);
  const pipelines = new Pipelines(context);
  const deliver = deliverWith({ ...parts, pipelines });
  const callbacks = new Callbacks({ ...parts, inline, enqueuer, deliver });
  attachRuntime(spider, runtimeOf(context, inline, cookies));

  return new Run({
    ...parts,
    inline,
    pipelines,
    starts: new Starts({ ...parts, enqueuer }),
    dispatcher: new Dispatcher({
      ...parts,
      fetch: queueSteps({ ...parts, hops }, attempt),
      hops,
      notices,
      callbacks,
      enqueuer,
    }),
    stallWatch: new StallWatch({ ...parts, stalls }),
  });
}
