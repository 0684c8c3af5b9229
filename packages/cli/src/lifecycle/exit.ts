import type { Writable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { type CrawlResult, type EndReason, SetupError } from "@crawl/core";

export const ExitCode = {
  ok: 0,
  failed: 1,
  badUsage: 2,
  missed: 3,
} as const;

export const ENDINGS: Record<EndReason, string> = {
  finished: "finished",
  maxPages: "reached maxPages",
  maxItems: "reached maxItems",
  maxTime: "reached maxTime",
  maxErrors: "reached maxErrors",
  stopped: "stopped",
  stalled: "stalled",
  failed: "failed",
};

/** The exit code of a run that no signal stopped, and what to tell the user about it. */
export function outcomeOf(result: CrawlResult): { code: number; problems: (Error | string)[] } {
  const failure = failureOf(result);
  if (failure instanceof SetupError) return { code: ExitCode.badUsage, problems: [failure] };
  if (failure !== undefined) return { code: ExitCode.failed, problems: [failure] };
  const problems = result.missed.map(({ message }) => message);
  return { code: problems.length > 0 ? ExitCode.missed : ExitCode.ok, problems };
}

function failureOf({ reason, error, failure }: CrawlResult): Error | string | undefined {
  if (reason === "failed" || reason === "stalled") return error ?? `The crawl ${reason}.`;
  return reason === "maxErrors" ? "The crawl reached maxErrors." : failure;
}

/** Calls `exit`, since a timer or a connection that the spider left open would keep Node alive. */
export async function exitOnceFlushed(): Promise<never> {
  await flush(process.stdout);
  await flush(process.stderr);
  process.exit();
}

/** Resolves once all that was written has left the process, or the stream has emitted its error. */
export async function flush(stream: Writable): Promise<void> {
  if (stream.writableLength > 0) await new Promise((flushed) => stream.write("", flushed));
  await setImmediate();
}
