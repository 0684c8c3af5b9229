import type { Activity } from "../context/activities.js";
import type { Lease } from "../store/job.js";
import type { Notes } from "../saved/progress.js";
import type { Origin } from "../scheduler/domain.js";
import type { Turn } from "../scheduler/scheduler.js";

/** One queued request, from its turn to its end. */
export interface Visit {
  readonly lease: Lease;
  readonly turn: Turn;
  /** The origin of its URL. That is the turn's, unless it was queued for the cache. */
  readonly origin: Origin;
  readonly activity: Activity;
  /** Committed with its finish. */
  readonly notes: Notes;
}
