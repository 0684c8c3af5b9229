// For the other @crawl packages alone. Anything here may change in any release.
import "./index.js";
import type * as projectMetrics from "./monitor/metrics/project-metrics.js";
import type { JobStatus } from "./store/status.js";

export { start } from "./crawl/library.js";
export { type Crawl, openCrawl } from "./crawl/open-crawl.js";
export {
  checkPlaceholders,
  nameInPath,
  nameInTable,
  type PathUse,
  pathsIn,
} from "./crawl/placeholders.js";
export { type Log, openLog } from "./crawl/log.js";
export { checkOptions } from "./crawl/options.js";
export { patienceMs } from "./crawl/watchdog.js";
export { tryLock } from "./items/files/file-lock.js";
export { collectGarbageSooner } from "./lib/heap-growth.js";
export type { Figures, ProjectMetrics } from "./monitor/metrics/project-metrics.js";
export { checkStarts } from "./crawl/start-source.js";
export { Hub, type HubLink, linkOver, serveOver } from "./hub.js";
export { createHttpTransport } from "./transport/http/http-transport.js";
export { readBody } from "./transport/read-body.js";
export { encodeItem } from "./items/encode-item.js";
export { shellsHint } from "./render/shells.js";
export { faultsOf } from "./verdict/judge.js";
export { parseRobots } from "./fetch/robots/rules/parse.js";
export {
  type DomainSnapshot,
  type FileSnapshot,
  Monitor,
  type Snapshot,
  type Stall,
} from "./monitor/monitor.js";

export { loadRedisPackage } from "./crawl/open-store.js";
export type { JobStatus };

/** What is done, pending and failed in the job in a folder. The store is loaded only if asked. */
export async function statusOfFolder(folder: string): Promise<JobStatus> {
  return (await import("./store/disk/status-file.js")).readFolderStatus(folder);
}

/** The Prometheus client is loaded only if asked. */
export function loadProjectMetrics(): Promise<typeof projectMetrics> {
  return import("./monitor/metrics/project-metrics.js");
}
