import { type RunOptions, SetupError, type Spider } from "@crawl/core";
import type { Logger } from "pino";
import { openDiskJob } from "../store/disk/disk-job.js";
import { encodeValue } from "../store/record-codec.js";
import { openOutput } from "../items/open-output.js";
import { FailureMemory, handlersOfFailures, requeueFailures } from "./failure-memory.js";
import { keepStatusFile } from "./folder-status.js";
import { carryCookies, carryStats } from "./memories.js";
import { SavedOutages } from "./outage-memory.js";
import { claimJob, findInFolder, OWNER_NOTE, ownerOf } from "./owner.js";
import { pageMemoryOf } from "./page-memory.js";
import { beginPass, choosePass, PASS_NOTE } from "./pass.js";
import { SavedGate } from "./saved-gate.js";
import { SavedState } from "./saved-state.js";
import type { Storage } from "./storage.js";

/** A job that is saved in a folder, for `--state`. */
export async function openFolderStorage(
  folder: string,
  spider: Spider,
  options: RunOptions,
  log: Logger,
): Promise<Storage> {
  checkState(spider);
  const { logFile, failures, stats, cache } = options;
  const companions = [logFile, failures, stats, cache].filter((path) => path !== undefined);
  const job = await openDiskJob(folder, { create: !options.retryFailed, companions });
  try {
    checkHandlers(job.handlersInUse(), spider, folder);
    const { pass, isNew, beginsRetry } = await choosePass(job, options);
    if (beginsRetry) checkHandlers(await handlersOfFailures(job), spider, folder);
    const owner = await ownerOf(spider, options);
    const found = await findInFolder(job, folder, isNew || pass.isFinished);
    const addsStarts = claimJob(found, owner, options, log);
    if (addsStarts) Object.assign(pass, { startsRead: 0, areStartsDone: false, isRetrying: false });
    return {
      job,
      pass,
      isResumed: !isNew,
      close: () => job.close(),

      async begin(targets, csv) {
        // A finished pass has let go of its files. A retry adds to whichever it is given.
        const checkpoint = isNew || beginsRetry ? undefined : await job.readNote("outputs");
        const files = isNew ? targets : targets.map((target) => ({ ...target, overwrite: false }));
        const { isFinished } = pass;
        const outputs = await openOutput(files, { csv, job: { folder, checkpoint, isFinished } });
        if (isNew) await beginPass(job, pass, owner, await outputs.checkpoint());
        return outputs;
      },

      async recall(context, progress, cookies) {
        const followsCrash = pass.isRunning;
        pass.isRunning = true;
        progress.keepNote(PASS_NOTE, () => JSON.stringify(pass));
        if (addsStarts) progress.keepNote(OWNER_NOTE, () => JSON.stringify(owner));
        const savedState = await SavedState.open(context, progress);
        await carryStats(context, progress);
        await carryCookies(context, progress, cookies);
        const gate = await SavedGate.open(context, progress, { pass: pass.number, followsCrash });
        if (beginsRetry) await requeueFailures(context, progress, pass);
        await progress.commit();
        keepStatusFile(folder, context, pass);
        return {
          gate,
          savedState,
          failureMemory: await FailureMemory.open(context, pass),
          pageMemory: pageMemoryOf(context, pass),
          outageMemory: await SavedOutages.open(context, progress),
        };
      },
    };
  } catch (error) {
    await job.close();
    throw error;
  }
}

function checkState({ state }: Spider): void {
  try {
    encodeValue(state, "this.state");
  } catch (cause) {
    throw new SetupError((cause as Error).message, { cause });
  }
}

function checkHandlers(names: readonly string[], spider: Spider, folder: string): void {
  const missing = names.filter((name) => typeof Reflect.get(spider, name) !== "function");
  if (missing.length === 0) return;
  throw new SetupError(
    `The job in ${folder} has requests for ${missing.map((name) => `${name}()`).join(" and ")}, which ` +
      "the spider no longer has. Keep a method of the old name until the job ends, or use a new --state folder.",
  );
}
