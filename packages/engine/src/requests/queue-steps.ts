import type { RequestRecord, Settings } from "@crawl/core/internal";
import type { Boundaries } from "../fetch/boundaries.js";
import type { Homes } from "../fetch/homes.js";
import { type Attempt, LATER } from "../fetch/outcome.js";
import { hopTo } from "../fetch/redirect.js";
import type { FailuresFile } from "../items/files/failures-file.js";
import { compose } from "../lib/compose.js";
import { originOf } from "../lib/domain-key.js";
import { type Ending, Stopped } from "../lib/ending.js";
import type { Gate } from "../scheduler/gate.js";
import type { Sites } from "../scheduler/sites.js";
import type { Job } from "../store/job.js";
import type { Uses } from "../store/run-parts.js";
import { isIdempotent } from "../transport/idempotent.js";
import type { Changes } from "./changes/changes.js";
import type { CrashGuard } from "./crash-guard.js";
import type { DeadUrls } from "./dead-urls.js";
import type { Hops } from "./hops.js";
import type { Incremental } from "./incremental.js";
import { loseToWall } from "./lose-to-wall.js";
import type { PageCaps } from "./page-caps.js";
import type { ShutPages } from "./shut-pages.js";
import { mirrorPages } from "./traps.js";
import type { Visit, VisitOutcome, VisitStep } from "./visit.js";
import type { WaitingRoom } from "./waiting-room.js";

interface Parts extends Uses<
  "settings" | "clock" | "ending" | "job" | "sites" | "commits" | "stats" | "outcomes"
> {
  homes: Homes;
  failuresFile: FailuresFile | undefined;
  gate: Gate;
  boundaries: Boundaries;
  caps: PageCaps;
  waitingRoom: WaitingRoom;
  hops: Hops;
  deadUrls: DeadUrls;
  shutPages: ShutPages;
  changes: Changes | undefined;
  crashGuard: CrashGuard | undefined;
  incremental: Incremental | undefined;
}

/** What a queued request passes on its way to the fetch chain, and `this.fetch` does not. */
export function queueSteps(
  parts: Parts,
  attempt: Attempt,
): (visit: Visit) => Promise<VisitOutcome> {
  return compose<Visit, VisitOutcome>(
    [
      whileLeased(parts.job, parts.ending),
      parts.caps.forCrawl,
      ownQueue(parts.sites),
      parts.changes?.sources.step,
      maxDepth(parts.settings, parts.boundaries),
      parts.waitingRoom.step,
      savedLimits(parts.gate),
      parts.hops.step,
      parts.crashGuard?.step,
      parts.deadUrls.step,
      parts.shutPages.step,
      parts.incremental?.step,
      parts.caps.forDomain,
      mirrorPages,
    ],
    ({ lease: { key, request }, origin, turn, activity, conditions }) => {
      const onRetracted = (wasRedirected: boolean): void => {
        if (!(request.retry ?? isIdempotent(request.method ?? "GET"))) return lose(parts, request);
        const again = askedAgain(request, wasRedirected);
        const [queue, domain] = [origin.name, origin.domain.key];
        parts.commits.add({ key, queue, domain, unique: false, request: again });
      };
      return attempt({ request, origin, purpose: "page", turn, activity, onRetracted }, conditions);
    },
  );
}

/** A redirect may yet lead back to the page, so it goes as a hop, of which only one gives it. A hop's page was not its own. */
function askedAgain(request: RequestRecord, wasRedirected: boolean): RequestRecord {
  if (wasRedirected) return hopTo(new URL(request.url), request);
  return request.redirects ? { ...request, unfilteredChain: true } : request;
}

function lose(parts: Parts, request: RequestRecord): void {
  const error = loseToWall(parts, request, "The request is not sent again without retry: true.");
  const needsLogin = parts.homes.isLoggedIn(request);
  parts.failuresFile?.write({ ...request, needsLogin }, error, parts.clock.now());
}

/** Gives a request up if the crawl has ended, or another worker has taken it over. */
function whileLeased(job: Job, ending: Ending): VisitStep {
  return async (visit, next) => {
    const outcome = await next(visit).catch((error) => {
      if (error instanceof Stopped && !ending.isOver) return LATER;
      throw error;
    });
    ending.signal.throwIfAborted();
    const holds = outcome.type === "later" || job.holds(visit.lease);
    return holds === true || (await holds) ? outcome : LATER;
  };
}

/** A job of format 1 keeps the requests that its cache could answer in a queue of this name. */
const CACHE_QUEUE = "http://cache.invalid";

function ownQueue(sites: Sites): VisitStep {
  return (visit, next) => {
    const { key, queue, request } = visit.lease;
    if (queue !== CACHE_QUEUE || originOf(request.url) === queue) return next(visit);
    const { name, domain } = sites.origin(originOf(request.url));
    visit.transaction.addRequest({ key, queue: name, domain: domain.key, unique: false, request });
    return Promise.resolve({ type: "moved" });
  };
}

/** The run that queued it may have allowed more. One that is also offsite is skipped for that. */
function maxDepth(settings: Settings, boundaries: Boundaries): VisitStep {
  return (visit, next) =>
    (visit.lease.request.depth ?? 0) > settings.maxDepth && !boundaries.isOffsite(visit.origin.name)
      ? Promise.resolve({ type: "skipped", reason: "maxDepth" })
      : next(visit);
}

/** The turn was given before the domain's saved limits were known, so it is not used. */
function savedLimits(gate: Gate): VisitStep {
  return (visit, next) => {
    const loading = gate.load(visit.origin.domain);
    if (!loading) return next(visit);
    visit.turn.lockOrigin();
    return loading.then(() => LATER);
  };
}
