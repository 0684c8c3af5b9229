import { printNotice } from "../terminal/messages.js";
import { ExitCode } from "./exit.js";

/** npm and `timeout` pass on a signal that the whole process group has just been sent. */
const ECHO_MS = 100;
/** Whoever sends SIGTERM will not wait for long, unlike somebody at a keyboard. */
const SIGTERM_PATIENCE_MS = 4000;

export interface Interrupts {
  /** Aborts on Ctrl-C, on SIGTERM, and when standard output can take no more. */
  readonly signal: AbortSignal;
  /** Aborts a few seconds after SIGTERM. */
  readonly timeUp: AbortSignal;
  /** The exit code of the signal that came first, if one did. */
  exitCode?: number;
  /** Why items were lost on their way to standard output. */
  stdoutError?: Error;
}

/** The first signal asks the crawl to stop, and a second ends the process. */
export function watchInterrupts(): Interrupts {
  const controller = new AbortController();
  const timeUp = new AbortController();
  const interrupts: Interrupts = { signal: controller.signal, timeUp: timeUp.signal };
  let firstAtMs: number | undefined;

  for (const name of ["SIGINT", "SIGTERM"] as const) {
    process.on(name, () => {
      if (firstAtMs === undefined) {
        interrupts.exitCode = ExitCode[name];
        printNotice(`Stopping on ${name}. Press Ctrl-C again to force it.`);
        controller.abort();
        if (name === "SIGTERM") setTimeout(() => timeUp.abort(), SIGTERM_PATIENCE_MS).unref();
        firstAtMs = performance.now();
      } else if (performance.now() - firstAtMs > ECHO_MS) {
        printNotice("Forced to stop. The outputs may be incomplete.");
        process.exit(ExitCode[name]);
      }
    });
  }
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    // `crawl run … | head` is no failure: the reader has all that it wants.
    if (error.code !== "EPIPE") interrupts.stdoutError ??= error;
    controller.abort();
  });
  return interrupts;
}
