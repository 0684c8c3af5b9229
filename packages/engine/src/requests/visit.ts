import type { RequestRecord } from "@crawl/core/internal";
import type { Outcome } from "../fetch/outcome.js";
import type { Step } from "../lib/compose.js";
import type { Origin } from "../scheduler/domain.js";
import type { Turn } from "../scheduler/scheduler.js";
import type { Activity } from "../stats/activities.js";
import type { Lease } from "../store/job.js";
import type { Transaction } from "../store/store.js";

/** One queued request, from its lease to its commit. */
export interface Visit {
  readonly lease: Lease;
  readonly origin: Origin;
  readonly turn: Turn;
  readonly activity: Activity;
  readonly transaction: Transaction;
  /** For this send alone: they ask for the page only if it has changed. */
  conditions?: Record<string, string>;
}

/** Beside a fetch's outcomes, those that only a queued request can have. */
export type VisitOutcome =
  | Outcome
  /** `requests` are those that the page gave when it was last parsed. */
  | { type: "unchanged"; requests: readonly RequestRecord[] }
  /** It has been put in another queue, or another request has been queued in its place. */
  | { type: "moved" };

/** Comes between the queue and the fetch chain, and may settle a request without a send. */
export type VisitStep = Step<Visit, VisitOutcome>;
