import { writeFile } from "node:fs/promises";
import type { CrawlResult, ItemList, RunOptions } from "@crawl/core";
import { saveItems } from "../items/files/save-items.js";
import { writingTo } from "../items/files/write-error.js";
import type { Output } from "../items/output.js";
import type { Closers } from "../lib/closers.js";
import { shellsHint } from "../render/shells.js";
import { forgetOldNotes } from "../store/old-notes.js";
import type { Store } from "../store/store.js";
import { faultsOf, isGood } from "../verdict/judge.js";
import { passVerdict } from "../verdict/verdicts.js";
import type { Context } from "./context.js";

interface Remains<Item> {
  store: Store;
  output: Output;
  items: Item[];
  closers: Closers;
  options: RunOptions;
  extras: { consumer?: unknown; printsVerdict?: boolean; rewordMiss?: (message: string) => string };
  alreadyFinished: boolean;
}

/** Once a run has ended: judges it, writes its stats, closes all that it had opened, and gives its result. */
export async function conclude<Item>(
  context: Context,
  remains: Remains<Item>,
): Promise<CrawlResult<Item>> {
  const { ending, settings, log, secrets } = context;
  const { store, output, items, closers, options, extras, alreadyFinished } = remains;
  const { evidence, thisRun: run } = context.stats;
  const totals = await store.workers.sumUp({ stats: context.stats.snapshot(), evidence, run });
  const { stats } = totals;
  try {
    // By a signal, or by the loop over `stream()`, and not by the spider's own choice.
    const wasInterrupted =
      ending.reason === "stopped" && Boolean(options.signal?.aborted || extras.consumer);
    const verdict = await passVerdict(totals, {
      ...context,
      output,
      wasInterrupted,
      alreadyFinished,
    });
    const { rewordMiss = (message) => message } = extras;
    const missed = verdict.missed.map((miss) => ({ ...miss, message: rewordMiss(miss.message) }));
    ending.verdict = { ...verdict, missed };
    const { job, pass } = store;
    if (job.saved && pass.isFinished && !alreadyFinished)
      await forgetOldNotes(job, pass.number, {
        isGood: isGood(ending.verdict),
        signal: options.signal,
      });
    // A caller who reads only the items, or only the log file, would otherwise never hear of it.
    if (!extras.printsVerdict || options.logFile) {
      const hint = shellsHint(context.stats);
      if (hint) log.warn(hint);
      for (const fault of faultsOf(ending.verdict)) log.error(fault);
    }
  } catch (error) {
    ending.fail(error);
  }
  if (ending.error && options.logFile)
    log.error({ err: ending.error }, secrets.mask(ending.error.message));
  const { stats: file } = options;
  if (file)
    closers.add(() => writingTo(file, writeFile(file, `${JSON.stringify(stats, undefined, 2)}\n`)));
  await closers.closeAll((error) => ending.fail(error));

  // Not enumerable, so that the list still equals a plain array.
  Object.defineProperty(items, "save", {
    value: (path: string) => saveItems(items, path, settings.csv),
  });
  const { failure, missed = [] } = ending.verdict ?? {};
  const { reason, error } = ending;
  secrets.maskError(error);
  const result = { stats, items: items as ItemList<Item>, reason: reason!, missed };
  return { ...result, ...(failure && { failure }), ...(error && { error }) };
}
