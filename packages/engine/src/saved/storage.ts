import type { Context } from "../context/context.js";
import { type Gate, plainGate } from "../scheduler/gate.js";
import type { OutageMemory } from "../fetch/outages.js";
import type { CookieJars } from "../cookies/cookie-jars.js";
import type { Job } from "../store/job.js";
import { MemoryJob } from "../store/memory/memory-job.js";
import { type CsvOptions, openOutput, type Target } from "../items/open-output.js";
import type { Output } from "../items/output.js";
import type { RobotsMemory } from "../fetch/robots/robots.js";
import type { Clock } from "../lib/clock.js";
import type { Crew } from "./crew.js";
import type { FailureMemory } from "./failure-memory.js";
import type { PageMemory } from "./page-memory.js";
import { newPass, type Pass } from "./pass.js";
import type { Progress } from "./progress.js";
import type { SavedState } from "./saved-state.js";

/** What a run gets from its storage, once all that was remembered has been loaded. */
export interface Memories {
  gate: Gate;
  savedState?: SavedState;
  failureMemory?: FailureMemory;
  pageMemory?: PageMemory;
  outageMemory?: OutageMemory;
  robotsMemory?: RobotsMemory;
}

/** Where a job lives, and all that depends on that. Opening one writes nothing. */
export interface Storage {
  readonly job: Job;
  readonly pass: Pass;
  /** An earlier run began this pass. */
  readonly isResumed: boolean;
  /** For a job that other processes work on too: they, and the clock that all of them go by. */
  readonly crew?: Crew;
  readonly clock?: Clock;
  /** Commits the run to its pass, and opens the outputs where the last run left them. */
  begin(targets: readonly Target[], csv: CsvOptions): Promise<Output>;
  /** Loads what earlier runs remembered, and has `progress` keep it up to date. */
  recall(context: Context, progress: Progress, cookies: CookieJars): Promise<Memories>;
  close(): Promise<void>;
}

export function memoryStorage(): Storage {
  const job = new MemoryJob();
  return {
    job,
    pass: newPass(1),
    isResumed: false,
    begin: (targets, csv) => openOutput(targets, { csv }),
    recall: async ({ scheduler }) => ({ gate: plainGate(scheduler) }),
    close: () => job.close(),
  };
}
