import { stat } from "node:fs/promises";
import { openOutput, type Target } from "../../items/open-output.js";
import type { Cap } from "../../lib/cap.js";
import { SystemClock } from "../../lib/clock.js";
import type { Gate } from "../../scheduler/gate.js";
import { reportWithinMs, type SendLog, sharedLimits } from "../../scheduler/shared-limits.js";
import type { Job } from "../job.js";
import { newPass } from "../pass.js";
import type { Uses } from "../run-parts.js";
import { savedSession } from "../saved-session.js";
import type { Session, Store, StoreOptions } from "../store.js";
import { type DomainGrant, Handover } from "./handover.js";
import { joinJob, type OpenJob } from "./join.js";
import { SharedWorkers } from "./shared-workers.js";
import type { JobRecord, JobSummary } from "./summary.js";

/** One worker's side of the server that stores a shared job and divides it among the workers. */
export interface JobServer {
  readonly job: Job;
  /** A worker whose lease has expired goes on under a new name. */
  readonly worker: { readonly name: string; readonly leaseMs: number; syncSoon(): void };
  /** The server's time, and how far off this reading of it can be. */
  readonly clock: { now(): number; readonly errorMs: number };
  readonly sendLog: SendLog;
  readonly grantOf: (domain: string) => DomainGrant | undefined;
  attach(run: SharedRun): Pick<Session, "gate" | "robotsFiles">;
  cap(name: string, limit: number, stopped: AbortSignal): Cap;
  summarize(): Promise<JobSummary | undefined>;
  close(): Promise<void>;
}

/** What the server's side may ask of a run, and tell it. */
export interface SharedRun extends Uses<"ending"> {
  readonly gate: Gate;
  readonly workers: SharedWorkers;
  readonly handover: Handover;
}

/** A job that is shared by all who open it, for `--redis`. */
export async function openSharedStore(
  given: StoreOptions,
  open: OpenJob,
  connect: (record: JobRecord, reportWithinMs: number) => Promise<JobServer>,
): Promise<Store> {
  const { record, isNew } = await joinJob(given, open);
  const server = await connect(record, reportWithinMs(given.settings));
  const workers = new SharedWorkers(server);
  const clock = Object.assign(new SystemClock(), { now: () => server.clock.now() });
  return {
    job: server.job,
    pass: { ...newPass(1), ...record.pass },
    isResumed: !isNew,
    workers,
    clock,
    close: () => server.close(),

    async openOutput(targets, waiting) {
      const passAgeMs = clock.now() - record.passBeganAtMs;
      const spared = targets.map((target) => spareIfNewer(target, Date.now() - passAgeMs));
      const pass = {
        id: `${record.id}:${record.passBeganAtMs}`,
        isRetrying: record.pass.isRetrying,
      };
      return openOutput(await Promise.all(spared), { csv: given.settings.csv, pass, waiting });
    },

    async attach(run) {
      workers.attach(run);
      const { grantOf, sendLog } = server;
      const handover = new Handover({ ...run, grantOf, clockErrorMs: server.clock.errorMs });
      const limits = sharedLimits(handover, sendLog, "rateLimit", run);
      const { gate, robotsFiles } = server.attach({ ...run, gate: limits, workers, handover });
      return { ...savedSession(run, gate), robotsFiles };
    },
  };
}

/** The same store, with every send also checked against other crawls', for `--shared-limits`. */
export function withSharedLimits(store: Store, logFor: (ended: Promise<void>) => SendLog): Store {
  return {
    ...store,
    async attach(run) {
      const session = await store.attach(run);
      return {
        ...session,
        gate: sharedLimits(session.gate, logFor(run.ending.decided), "all", run),
      };
    },
  };
}

/** A file that was written during this pass holds items that nobody will scrape again. */
async function spareIfNewer(target: Target, passBeganAtMs: number): Promise<Target> {
  const file = await stat(target.file).catch(() => undefined);
  return file && file.mtimeMs >= passBeganAtMs ? { ...target, overwrite: false } : target;
}
