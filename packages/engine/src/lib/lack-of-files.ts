import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";

/** Twice the threads that Node reads files with, so more would be no faster. */
const fewAtOnce = pLimit(8);
const RETRY_MS = 100;
/** After this the error stands: a run that can write nothing must be able to end. */
const PATIENCE_MS = 60_000;

/** Each is asked to close what it can spare, when the system refuses a descriptor. */
export const sparers = new Set<() => void>();

export function isLackOfFiles(error: unknown): boolean {
  const { code, cause } = (error ?? {}) as NodeJS.ErrnoException;
  return code === "EMFILE" || code === "ENFILE" || (cause !== undefined && isLackOfFiles(cause));
}

/** Runs work that opens one file. Only a few run at once, and a lack of descriptors is waited out. */
export function withDescriptor<Result>(work: () => Promise<Result>): Promise<Result> {
  const untilMs = performance.now() + PATIENCE_MS;
  return fewAtOnce(async () => {
    for (;;) {
      try {
        return await work();
      } catch (error) {
        if (!isLackOfFiles(error) || performance.now() > untilMs) throw error;
        for (const spare of sparers) spare();
        await sleep(RETRY_MS);
      }
    }
  });
}
