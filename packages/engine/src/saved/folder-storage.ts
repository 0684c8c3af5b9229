import { type RunOptions, SetupError, type Spider } from "@crawl/core";
import type { Context } from "../context/context.js";
import { openDiskJob } from "../job/disk/disk-job.js";
import { encodeValue } from "../job/record-codec.js";
import { openOutputs } from "../outputs/outputs.js";
import { FailureMemory, requeueFailures } from "./failure-memory.js";
import { carryCookies, carryState, carryStats } from "./memories.js";
import { PageMemory } from "./page-memory.js";
import { beginPass, choosePass, type Pass, PASS_NOTE } from "./pass.js";
import { SavedGate } from "./saved-gate.js";
import type { Storage } from "./storage.js";

/** A job that is saved in a folder, for `--state`. */
export async function openFolderStorage(
  folder: string,
  spider: Spider,
  options: RunOptions,
): Promise<Storage> {
  checkState(spider);
  const job = await openDiskJob(folder, { create: !options.retryFailed });
  try {
    checkHandlers(job.handlersInUse(), spider, folder);
    const { pass, isNew } = await choosePass(job, options);
    return {
      job,
      pass,
      isResumed: !isNew,

      async begin(targets, csv) {
        const marks = isNew ? undefined : await job.readNote("outputs");
        const outputs = await openOutputs(targets, { csv, job: { folder, marks } });
        if (isNew) await beginPass(job, pass, await outputs.flush());
        return outputs;
      },

      async recall(context, progress, cookies) {
        const followsCrash = pass.isRunning;
        pass.isRunning = true;
        progress.keepNote(PASS_NOTE, () => JSON.stringify(pass));
        await carryStats(context, progress);
        await carryState(context, progress);
        await carryCookies(context, progress, cookies);
        const gate = await SavedGate.open(context, progress, followsCrash);
        if (options.retryFailed && job.pending === 0)
          await requeueFailures(context, progress, pass);
        await progress.commit();
        return {
          gate,
          failureMemory: await FailureMemory.open(context, pass),
          pageMemory: pageMemoryOf(context, pass),
        };
      },
    };
  } catch (error) {
    await job.close();
    throw error;
  }
}

function pageMemoryOf(context: Context, pass: Pass): PageMemory | undefined {
  const { incremental } = context.settings;
  return incremental ? new PageMemory(context, pass, incremental.maxAgeMs) : undefined;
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
