import type { RunOptions } from "@crawl/core";
import { FailuresFile } from "../items/files/failures-file.js";
import { lockFile } from "../items/files/file-lock.js";
import { lockTargets, STANDARD_OUTPUT } from "../items/open-output.js";
import type { Output } from "../items/output.js";
import type { Closers } from "../lib/closers.js";
import type { Store } from "../store/store.js";
import type { Context } from "./context.js";
import { targetsOf } from "./options.js";

interface Files {
  output: Output;
  hasOutput: boolean;
  changesOutput: Output | undefined;
  failuresFile: FailuresFile | undefined;
}

/** Locks and opens a run's files. For a finished pass, those are only the ones that `-O` replaces. */
export async function openFiles(
  options: RunOptions,
  store: Store,
  { settings, log, secrets }: Pick<Context, "settings" | "log" | "secrets">,
  closers: Closers,
): Promise<Files> {
  const { isFinished } = store.pass;
  const failures = isFinished ? undefined : options.failures;
  const targets = targetsOf(options)
    .filter(({ file, overwrite }) => file !== STANDARD_OUTPUT && (overwrite || !isFinished))
    .map((target) => ({ ...target, keepsLastGood: target.overwrite }));
  const changes = isFinished ? undefined : options.changes;
  await lockTargets(changes ? [...targets, { file: changes, overwrite: false }] : targets, {
    isSaved: Boolean(options.state),
    isShared: Boolean(options.redis),
    onLock: (release) => closers.add(release),
  });
  if (failures !== undefined) closers.add(await lockFile(failures, false));

  const waiting = {
    signal: options.signal,
    endsAtMs: performance.now() + settings.maxTimeMs,
    isSaved: store.job.saved,
    maxWaitMs: settings.maxWaitMs,
    log,
  };
  const output = await store.openOutput(targets, waiting);
  closers.add(() => output.close());
  const changesOutput = changes ? await store.openChanges!(changes, waiting) : undefined;
  closers.add(() => changesOutput?.close());
  const append = store.isResumed && !options.retryFailed;
  const { headers } = settings;
  const failuresFile =
    failures === undefined ? undefined : new FailuresFile(failures, { append, headers, secrets });
  closers.add(() => failuresFile?.close());
  return { output, hasOutput: targets.length > 0, changesOutput, failuresFile };
}
