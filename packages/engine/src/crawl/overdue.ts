import type { Context } from "./context.js";

const NAMED_AFTER_MS = 1000;
/** Long, since a pipeline may be writing its last batch. But not all supervisors go on to kill. */
const LAST_WAIT_MS = 30_000;

/** Waits for one of the spider's closing steps. Once the process must end, that wait has a bound. */
export async function unlessOverdue(
  step: unknown,
  name: string,
  timeUp: AbortSignal | undefined,
  { clock, log }: Context,
): Promise<void> {
  const cancels: (() => void)[] = [];
  const overdue = new Promise<never>((_, reject) => {
    const warn = (): void =>
      log.warn(`${name} has not returned. It gets ${LAST_WAIT_MS / 1000} s.`);
    const giveUp = (): void => reject(new Error(`${name} did not return in time after a signal.`));
    const countDown = (): void =>
      void cancels.push(clock.setTimer(warn, NAMED_AFTER_MS), clock.setTimer(giveUp, LAST_WAIT_MS));
    if (timeUp?.aborted) return countDown();
    timeUp?.addEventListener("abort", countDown);
    cancels.push(() => timeUp?.removeEventListener("abort", countDown));
  });
  try {
    await Promise.race([step, overdue]);
  } finally {
    for (const cancel of cancels) cancel();
  }
}
