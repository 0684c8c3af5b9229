import { constants } from "node:os";
import { printNotice } from "../terminal/messages.js";
import { isUnderNohup, closeLostTerminalsOnExit } from "./hang-up.js";

/** Signals this close together count as one: npm and `timeout` forward one that we also got. */
const SAME_SIGNAL_MS = 100;
/** A supervisor follows SIGTERM with SIGKILL, Docker after 10 s. This leaves time to close. */
const SIGTERM_GRACE_MS = 4000;

export interface Interrupts {
  /** Aborts on Ctrl-C, on SIGTERM or SIGHUP, and when standard output can take no more. */
  readonly signal: AbortSignal;
  /** Aborts a few seconds after SIGTERM or SIGHUP. */
  readonly timeUp: AbortSignal;
  /** The exit code of the signal that came first, if one did. */
  exitCode?: number;
  /** Why items were lost on their way to standard output. */
  stdoutError?: Error;
}

/** The first signal asks the crawl to stop, and a second ends the process. */
export function watchInterrupts(isSaved: boolean): Interrupts {
  const controller = new AbortController();
  const timeUp = new AbortController();
  const interrupts: Interrupts = { signal: controller.signal, timeUp: timeUp.signal };
  let firstAtMs: number | undefined;

  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    const exitCode = 128 + constants.signals[name];
    process.on(name, () => {
      // One lost terminal can send several, from the system and from the shell.
      if (name === "SIGHUP" && (firstAtMs !== undefined || isUnderNohup())) return;
      if (firstAtMs === undefined) {
        interrupts.exitCode = exitCode;
        printNotice(`Stopping on ${name}. Press Ctrl-C again to force it.`);
        controller.abort();
        if (name !== "SIGINT") setTimeout(() => timeUp.abort(), SIGTERM_GRACE_MS).unref();
        firstAtMs = performance.now();
      } else if (performance.now() - firstAtMs > SAME_SIGNAL_MS) {
        printNotice("Forced to stop. The outputs may be incomplete.");
        process.exit(exitCode);
      }
    });
  }
  closeLostTerminalsOnExit();
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    // `crawl run … | head` is no failure, unless it leaves a saved job unfinished.
    const hasHungUp = error.code === "EIO" && process.stdout.isTTY;
    if (hasHungUp) interrupts.exitCode ??= 128 + constants.signals.SIGHUP;
    else if (error.code !== "EPIPE" || isSaved) interrupts.stdoutError ??= error;
    controller.abort();
  });
  return interrupts;
}
