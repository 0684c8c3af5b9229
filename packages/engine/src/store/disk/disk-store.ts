import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { SetupError, type Spider } from "@crawl/core";
import { openOutput } from "../../items/open-output.js";
import type { Job } from "../job.js";
import { NOTES, type Notes, type Owner, type Pass } from "../notes.js";
import { claimJob, ownerOf } from "../owner.js";
import { choosePass, requeueFailures, restoreStats } from "../pass.js";
import { encodeValue } from "../../lib/value-codec.js";
import { decodeRecord } from "../record-codec.js";
import { savedSession } from "../saved-session.js";
import { SavedState } from "../saved-state.js";
import { type RunParts, soleWorker, type Store, type StoreOptions } from "../store.js";
import { type DiskJob, handlersOf, openDiskJob } from "./disk-job.js";
import { raiseFormat } from "./job-folder.js";
import { STORE } from "./layout.js";
import { SavedLimits } from "./saved-limits.js";
import { keepStatusFile } from "./status-file.js";

/** A job that is saved in a folder, for `--state`. */
export async function openDiskStore(folder: string, given: StoreOptions): Promise<Store> {
  const { logFile, failures, stats, cache, retryFailed, changes } = given.options;
  checkState(given.spider);
  const companions = [logFile, failures, stats, cache].filter((path) => path !== undefined);
  const job = await openDiskJob(folder, {
    create: !retryFailed,
    companions,
    holdsItems: changes !== undefined,
  });
  return storeOf(job, folder, given).catch(async (error) => {
    await job.close();
    throw error;
  });
}

/** The last pass of the job in a folder, if there is one. */
export async function readDiskPass(folder: string): Promise<Pass | undefined> {
  if (!existsSync(join(folder, STORE, "CURRENT"))) return undefined;
  const job = await openDiskJob(folder);
  return NOTES.pass.read(job).finally(() => job.close());
}

async function storeOf(job: DiskJob, folder: string, given: StoreOptions): Promise<Store> {
  const { spider, settings, options, log } = given;
  // Reading every request takes a while, so it is done only if a method may be missing.
  if (job.knownHandlers.some((name) => !hasMethod(spider, name)))
    checkHandlers(await job.handlersInUse(), spider, folder);
  const last = await NOTES.pass.read(job);
  const { pass, begins } = choosePass(last, options);
  if (begins === "retry") checkHandlers(await handlersOfFailures(job), spider, folder);
  const isNew = begins === "pass";
  if (isNew) pass.id = randomUUID();
  pass.day ??= given.day;
  if (isNew && options.changes) pass.changesSince = last?.changesSince ?? pass.number;
  checkChanges(pass, options.changes, folder);
  const owner = await ownerOf(spider, options);
  const found = {
    owner: await NOTES.owner.read(job),
    isFinished: isNew || pass.isFinished,
    title: `The job in ${folder}`,
    elsewhere: "give it a new folder with --state",
  };
  const addsStarts = claimJob(found, owner, options, log);
  if (addsStarts) Object.assign(pass, { startsRead: 0, areStartsDone: false, isRetrying: false });

  return {
    job,
    pass,
    isResumed: !isNew,
    workers: soleWorker(pass),
    close: () => job.close(),

    async openOutput(targets, waiting) {
      // A finished pass has no checkpoint to go back to. A retry appends to the files it is given.
      const checkpoint = begins ? undefined : await NOTES.output.read(job);
      const files = isNew ? targets : targets.map((target) => ({ ...target, overwrite: false }));
      const saved = { folder, checkpoint, isFinished: pass.isFinished };
      const { id = String(pass.number), isRetrying } = pass;
      const output = await openOutput(files, {
        csv: settings.csv,
        job: saved,
        pass: { id, isRetrying },
        waiting,
      });
      if (!pass.isFinished) await raiseFormat(folder);
      if (isNew) await beginPass(job, pass, owner, await output.checkpoint());
      return output;
    },

    async openChanges(file, waiting) {
      const checkpoint = begins ? undefined : await NOTES.changesOutput.read(job);
      const saved = { folder: join(folder, "changes"), checkpoint };
      return openOutput([{ file, overwrite: false }], { csv: settings.csv, job: saved, waiting });
    },

    async attach(run) {
      const { commits } = run;
      const followsCrash = pass.isRunning;
      pass.isRunning = true;
      commits.keepNote(NOTES.pass, () => JSON.stringify(pass));
      if (addsStarts) commits.keepNote(NOTES.owner, () => JSON.stringify(owner));
      const state = await SavedState.open(run);
      await keepStats(run);
      await keepCookies(run);
      const limits = await SavedLimits.open(run, { pass: pass.number, followsCrash });
      const session = savedSession(run, limits, state);
      await (begins === "retry" ? requeueFailures(run, pass) : commits.commit());
      keepStatusFile(folder, run, pass);
      return session;
    },
  };
}

/** Clears what belonged to the last pass. Limits, cookies, failures and pages are remembered. */
async function beginPass(
  job: DiskJob,
  pass: Pass,
  owner: Owner,
  checkpoint: string,
): Promise<void> {
  const notes: Notes = NOTES.stats.write(new Map(), undefined);
  for await (const [domain] of NOTES.tally.readAll(job))
    NOTES.tally.write(notes, undefined, domain);
  NOTES.pass.write(notes, pass);
  NOTES.owner.write(notes, owner);
  NOTES.output.write(notes, checkpoint);
  NOTES.changesOutput.write(notes, undefined);
  if (pass.number > 1) await job.forgetSeen();
  await job.commit({ notes });
  if (pass.number > 1) await job.deleteForgotten();
}

async function keepStats(run: RunParts): Promise<void> {
  const { stats, tallies, commits } = run;
  await restoreStats(run);
  commits.keepNote(NOTES.stats, () => stats.save());
  const dropped: string[] = [];
  tallies.onDrop = (domain) => void dropped.push(domain);
  commits.takeNotes((notes) => {
    for (const domain of dropped.splice(0)) NOTES.tally.write(notes, undefined, domain);
  });
}

async function keepCookies({ job, cookies, commits }: RunParts): Promise<void> {
  for await (const [key, text] of NOTES.cookies.readAll(job)) cookies.restore(key, text);
  commits.takeNotes((notes) => {
    for (const [key, text] of cookies.takeChanges()) NOTES.cookies.write(notes, text, key);
  });
}

/** What a run without it had read would look unlinked, and be reported as removed. */
function checkChanges(pass: Pass, file: string | undefined, folder: string): void {
  if (pass.isFinished || (pass.changesSince === undefined) === (file === undefined)) return;
  const how = file === undefined ? "with" : "without";
  throw new SetupError(
    `The pass of the job in ${folder} was begun ${how} --changes. Run it ${how} that until the next pass begins.`,
  );
}

function checkState({ state }: Spider): void {
  try {
    encodeValue(state, "this.state");
  } catch (cause) {
    throw new SetupError((cause as Error).message, { cause });
  }
}

async function handlersOfFailures(job: Job): Promise<string[]> {
  const names = new Set<string>();
  for await (const [, { request }] of NOTES.failed.readAll(job)) {
    for (const name of handlersOf(decodeRecord(request))) names.add(name);
  }
  return [...names];
}

function hasMethod(spider: Spider, name: string): boolean {
  return typeof Reflect.get(spider, name) === "function";
}

function checkHandlers(names: readonly string[], spider: Spider, folder: string): void {
  const missing = names.filter((name) => !hasMethod(spider, name));
  if (missing.length === 0) return;
  throw new SetupError(
    `The job in ${folder} has requests for ${missing.map((name) => `${name}()`).join(" and ")}, which ` +
      "the spider no longer has. Keep a method of the old name until the job ends, or use a new --state folder.",
  );
}
