import { constants } from "node:os";
import { printNotice } from "../terminal/messages.js";
import { isUnderNohup, letGoOfLostTerminals } from "./hang-up.js";

/** npm and `timeout` pass on a signal that the whole process group has just been sent. */
const ECHO_MS = 100;
/** Whoever sends SIGTERM will not wait for long, unlike somebody at a keyboard. */
const SIGTERM_PATIENCE_MS = 4000;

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
        if (name !== "SIGINT") setTimeout(() => timeUp.abort(), SIGTERM_PATIENCE_MS).unref();
        firstAtMs = performance.now();
      } else if (performance.now() - firstAtMs > ECHO_MS) {
        printNotice("Forced to stop. The outputs may be incomplete.");
        process.exit(exitCode);
      }
    });
  }
  letGoOfLostTerminals();
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    // `crawl run … | head` is no failure, unless it leaves a saved job unfinished.
    const hasHungUp = error.code === "EIO" && process.stdout.isTTY;
    if (hasHungUp) interrupts.exitCode ??= 128 + constants.signals.SIGHUP;
    else if (error.code !== "EPIPE" || isSaved) interrupts.stdoutError ??= error;
    controller.abort();
  });
  return interrupts;
}
