// For the other @crawl packages alone. Anything here may change in any release.
import "./index.js";
import type { JobStatus } from "./store/status.js";

export { start } from "./crawl/library.js";
export { type Crawl, openCrawl } from "./crawl/open-crawl.js";
export { createHttpTransport } from "./transport/http/http-transport.js";
export { readBody } from "./transport/read-body.js";
export { encodeItem } from "./items/encode-item.js";
export { faultsOf } from "./verdict/judge.js";
export { parseRobots } from "./fetch/robots/rules/parse.js";
export { type DomainSnapshot, Monitor, type Snapshot, type Stall } from "./monitor/monitor.js";

export { loadRedisPackage } from "./crawl/open-store.js";

// What a store in another package is built from.
export { cookieDomainOf } from "./cookies/cookie.js";
export { openOutput, type Target } from "./items/open-output.js";
export { Cap } from "./lib/cap.js";
export { type Clock, SystemClock } from "./lib/clock.js";
export { deferred } from "./lib/deferred.js";
export { type Ending, Stopped } from "./lib/ending.js";
export type { Domain } from "./scheduler/domain.js";
export { type Gate, plainGate } from "./scheduler/gate.js";
export type { Permit } from "./scheduler/permit.js";
export type { Turn } from "./scheduler/scheduler.js";
export { emptyTally, type Tally } from "./scheduler/tallies.js";
export { emptyEvidence, type Evidence, type Totals } from "./stats/evidence.js";
export { sharesOf } from "./stats/field-fill.js";
export { beforeRetry, domainStats } from "./stats/stats.js";
export type { Commit, CrashCounts, Job, Lease, QueueWatcher } from "./store/job.js";
export type { Pass } from "./store/notes.js";
export { claimJob, ownerOf } from "./store/owner.js";
export { checkRetry, newPass, requeueFailures } from "./store/pass.js";
export { decodeRecord, encodeRecord } from "./store/record-codec.js";
export { savedSession } from "./store/saved-session.js";
export { liveStatus, readNotedStatus } from "./store/status.js";
export type { RobotsFiles, RunParts, Store, StoreOptions, Workers } from "./store/store.js";
export { retryAfter } from "./throttles/stated/retry-after.js";
export { marginMs } from "./throttles/spacing.js";
export { describeDuration } from "./throttles/wording.js";
export type { JobStatus };

/** What is done, pending and failed in the job in a folder. The store is loaded only if asked. */
export async function statusOfFolder(folder: string): Promise<JobStatus> {
  return (await import("./store/disk/status-file.js")).readFolderStatus(folder);
}
