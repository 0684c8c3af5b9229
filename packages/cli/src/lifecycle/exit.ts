import type { Writable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import type { CrawlResult } from "@crawl/core";
import type { Crawl } from "@crawl/engine/internal";

export const ExitCode = { ok: 0, failed: 1, badUsage: 2, SIGINT: 130, SIGTERM: 143 } as const;

/** Why the run counts as a failure, if it does. */
export function failureOf(
  { reason, error, stats }: CrawlResult,
  { evidence, thisRun }: Crawl["context"]["stats"],
): Error | string | undefined {
  if (reason === "failed" || reason === "stalled") return error ?? `The crawl ${reason}.`;
  if (reason === "maxErrors") return "The crawl reached maxErrors.";
  const { pagesCount, failedRequestsCount, spiderErrorsCount, itemsScraped, skipped } = stats;
  if (skipped.unchanged) return undefined;
  if (failedRequestsCount > 0 && pagesCount + evidence.fetches === 0)
    return "Every request failed.";
  if (
    pagesCount > 0 &&
    spiderErrorsCount >= pagesCount &&
    itemsScraped + thisRun.pages - thisRun.brokenPages === 0
  )
    return "Every callback threw, and no item was scraped.";
  return undefined;
}

/** Exits outright, since a timer or a connection that the spider left open would never let go. */
export async function exitOnceFlushed(): Promise<never> {
  await flush(process.stdout);
  await flush(process.stderr);
  process.exit();
}

/** Resolves once all that was written has left the process, or has failed to and said so. */
export async function flush(stream: Writable): Promise<void> {
  if (stream.writableLength > 0) await new Promise((flushed) => stream.write("", flushed));
  await setImmediate();
}
