import { writeFile } from "node:fs/promises";
import type { CrawlResult, ItemList } from "@crawl/core";
import type { Context } from "../context/context.js";
import type { Totals } from "../context/evidence.js";
import { saveItems } from "../items/files/save-items.js";
import { writingTo } from "../items/files/write-error.js";
import type { Crew } from "../saved/crew.js";
import { faultsOf, type Verdict } from "../verdict/judge.js";
import type { Closers } from "./closers.js";

interface Remains<Item> {
  items: Item[];
  statsFile: string | undefined;
  crew: Crew | undefined;
  judge: (totals: Totals) => Promise<Verdict>;
  /** The verdict goes to the log. */
  isAloud: boolean;
  closers: Closers;
}

/** Once a run has ended: judges it, writes its stats, closes all that it had opened, and gives its result. */
export async function conclude<Item>(
  context: Context,
  { items, statsFile, crew, judge, isAloud, closers }: Remains<Item>,
): Promise<CrawlResult<Item>> {
  const { ending, settings } = context;
  const own = { stats: context.stats.snapshot(), evidence: context.stats.evidence };
  const totals = crew ? await crew.sumUp(own) : own;
  const { stats } = totals;
  try {
    ending.verdict = await judge(totals);
    // A caller who reads only the items, or only the log file, would otherwise never hear of it.
    for (const fault of faultsOf(ending.verdict)) if (isAloud) context.log.error(fault);
  } catch (error) {
    ending.fail(error);
  }
  if (statsFile !== undefined) {
    const text = `${JSON.stringify(stats, undefined, 2)}\n`;
    closers.add(() => writingTo(statsFile, writeFile(statsFile, text)));
  }
  await closers.closeAll((error) => ending.fail(error));

  // Not enumerable, so that the list still equals a plain array.
  Object.defineProperty(items, "save", {
    value: (file: string) => saveItems(items, file, settings.csv),
  });
  const { failure, missed = [] } = ending.verdict ?? {};
  const { reason, error } = ending;
  const result = { stats, items: items as ItemList<Item>, reason: reason!, missed };
  return { ...result, ...(failure && { failure }), ...(error && { error }) };
}
