import { writeFile } from "node:fs/promises";
import type { CrawlResult, ItemList } from "@crawl/core";
import type { Context } from "../context/context.js";
import { saveItems } from "../outputs/save-items.js";
import { writingTo } from "../outputs/sink.js";
import type { Crew } from "../saved/crew.js";
import type { Closers } from "./closers.js";

interface Remains<Item> {
  items: Item[];
  statsFile: string | undefined;
  crew: Crew | undefined;
  closers: Closers;
}

/** Once a run has ended: writes its stats, closes all that it had opened, and gives its result. */
export async function conclude<Item>(
  context: Context,
  { items, statsFile, crew, closers }: Remains<Item>,
): Promise<CrawlResult<Item>> {
  const { ending, settings } = context;
  const own = { stats: context.stats.snapshot(), evidence: context.stats.evidence };
  const { stats } = crew ? await crew.sumUp(own) : own;
  if (statsFile !== undefined) {
    const text = `${JSON.stringify(stats, undefined, 2)}\n`;
    closers.add(() => writingTo(statsFile, writeFile(statsFile, text)));
  }
  await closers.closeAll((error) => ending.fail(error));

  // Not enumerable, so that the list still equals a plain array.
  Object.defineProperty(items, "save", {
    value: (file: string) => saveItems(items, file, settings.csv),
  });
  const result = { stats, items: items as ItemList<Item>, reason: ending.reason!, missed: [] };
  return ending.error ? { ...result, error: ending.error } : result;
}
