// All that `@crawl/redis` and `@crawl/browser` may use of the engine. Anything here may change in any release.
export type { RedisPackage } from "./crawl/open-store.js";
export { Cap } from "./lib/cap.js";
export { Stopped } from "./lib/ending.js";
export {
  type OpenRenderer,
  type PageRequest,
  RenderError,
  type RenderJob,
} from "./render/renderer.js";
export type { SendLog } from "./scheduler/shared-limits.js";
export type { Job, Lease } from "./store/job.js";
export { NOTES } from "./store/notes.js";
export { decodeRecord, encodeRecord } from "./store/record-codec.js";
export type { DomainGrant } from "./store/shared/handover.js";
export { openSharedStore, type SharedRun, withSharedLimits } from "./store/shared/shared-store.js";
export { type JobSummary, readSharedStatus } from "./store/shared/summary.js";
export type { RobotsFiles } from "./store/store.js";
