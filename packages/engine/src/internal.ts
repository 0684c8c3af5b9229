// For the other @crawl packages alone. Anything here may change in any release.
import "./index.js";
import type { JobStatus } from "./saved/status.js";

export { start } from "./crawl/library.js";
export { type Crawl, openCrawl } from "./crawl/open-crawl.js";
export { createHttpTransport } from "./transport/http/http-transport.js";
export { readBody } from "./transport/read-body.js";
export { encodeItem } from "./items/encode-item.js";
export { faultsOf } from "./verdict/judge.js";
export { parseRobots } from "./fetch/robots/rules/parse.js";
export { type DomainSnapshot, Monitor, type Snapshot, type Stall } from "./monitor/monitor.js";

// What a storage in another package is built from.
export { Allowance, type Cap } from "./lib/allowance.js";
export { deferred } from "./lib/deferred.js";
export type { Context } from "./context/context.js";
export { type Ending, Stopped } from "./context/ending.js";
export { emptyEvidence, type Evidence, type Totals } from "./context/evidence.js";
export { sharesOf } from "./context/field-fill.js";
export { beforeRetry, domainStats } from "./context/stats.js";
export { loadRedisPackage, type StorageSources } from "./crawl/open-storage.js";
export { type Gate, plainGate } from "./scheduler/gate.js";
export { cookieDomainOf } from "./cookies/cookie.js";
export type { CookieJars } from "./cookies/cookie-jars.js";
export type { Job, Lease, QueueWatcher, Step, Trail } from "./store/job.js";
export { decodeRecord, encodeRecord } from "./store/record-codec.js";
export type { Target } from "./items/open-output.js";
export { openOutput } from "./items/open-output.js";
export type { RobotsMemory } from "./fetch/robots/robots.js";
export type { Crew } from "./saved/crew.js";
export { FailureMemory, requeueFailures } from "./saved/failure-memory.js";
export { SavedOutages } from "./saved/outage-memory.js";
export { claimJob, ownerOf } from "./saved/owner.js";
export { pageMemoryOf } from "./saved/page-memory.js";
export { newPass, type Pass } from "./saved/pass.js";
export type { Progress } from "./saved/progress.js";
export { liveStatus, readNotedStatus } from "./saved/status.js";
export type { Storage } from "./saved/storage.js";
export type { Domain } from "./scheduler/domain.js";
export type { Permit } from "./scheduler/permit.js";
export type { Turn } from "./scheduler/scheduler.js";
export { emptyTally, type Tally } from "./scheduler/tallies.js";
export { retryAfter } from "./throttles/stated/retry-after.js";
export { marginMs } from "./throttles/spacing.js";
export { describeDuration } from "./throttles/wording.js";
export { type Clock, SystemClock } from "./lib/clock.js";
export type { JobStatus };

/** What is done, pending and failed in the job in a folder. The store is loaded only if asked. */
export async function statusOfFolder(folder: string): Promise<JobStatus> {
  return (await import("./saved/folder-status.js")).readFolderStatus(folder);
}
