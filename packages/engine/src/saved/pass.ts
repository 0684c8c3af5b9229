import { type RunOptions, SetupError } from "@crawl/core";
import type { Job } from "../store/job.js";
import { type Owner, OWNER_NOTE } from "./owner.js";
import type { Notes } from "./progress.js";

/** One sweep of a job, from its start requests to an empty frontier. It may take many runs. */
export interface Pass {
  number: number;
  isFinished: boolean;
  /** Set while a run is under way, so that the next one knows if it crashed. */
  isRunning: boolean;
  /** What is pending is only the failures, tried again. */
  isRetrying: boolean;
  /** How many start requests have been read, and whether that was all of them. */
  startsRead: number;
  areStartsDone: boolean;
  /** The counts when a cap last ended a run. The next run's caps count from here. */
  pagesBefore: number;
  itemsBefore: number;
}

export const PASS_NOTE = "pass";

export function newPass(number: number): Pass {
  return {
    number,
    isFinished: false,
    isRunning: false,
    isRetrying: false,
    startsRead: 0,
    areStartsDone: false,
    pagesBefore: 0,
    itemsBefore: 0,
  };
}

export async function readPass(job: Job): Promise<Pass | undefined> {
  const text = await job.readNote(PASS_NOTE);
  return text === undefined ? undefined : JSON.parse(text);
}

/** The pass that this run works on, and whether the run begins it. Nothing is written. */
export async function choosePass(
  job: Job,
  { recrawl, retryFailed }: RunOptions,
): Promise<{ pass: Pass; isNew: boolean; beginsRetry?: boolean }> {
  const pass = await readPass(job);
  if (retryFailed) {
    if (!pass) throw new SetupError("There are no failures to retry: this job has never run.");
    if (!pass.isFinished && !pass.isRetrying) {
      throw new SetupError(
        "The job is unfinished. Finish it first, by running it without --retry-failed.",
      );
    }
    return {
      pass: { ...pass, isFinished: false, isRetrying: true },
      isNew: false,
      beginsRetry: pass.isFinished,
    };
  }
  if (pass && !(pass.isFinished && recrawl)) return { pass, isNew: false };
  return { pass: newPass((pass?.number ?? 0) + 1), isNew: true };
}

/** Clears what belonged to the last pass. Limits, cookies, failures and pages are remembered. */
export async function beginPass(
  job: Job,
  pass: Pass,
  owner: Owner,
  outputMarks: string,
): Promise<void> {
  const notes: Notes = new Map([["stats", undefined]]);
  for await (const [name] of job.readNotes("tally/")) notes.set(name, undefined);
  notes.set(PASS_NOTE, JSON.stringify(pass)).set("outputs", outputMarks);
  notes.set(OWNER_NOTE, JSON.stringify(owner));
  if (pass.number > 1) await job.forgetSeen();
  await job.commit({ notes });
}
