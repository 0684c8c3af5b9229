import { openSync } from "node:fs";
import { type RunOptions, SetupError } from "@crawl/core";
import { messageOf, redactText } from "@crawl/core/internal";
import pino, { type DestinationStream, type Logger } from "pino";
import type { Secrets } from "../secrets/secrets.js";

const STDERR = 2;

export interface Log {
  readonly logger: Logger;
  readonly close: () => void;
}

/** JSON lines, to the log file, else to `logTo`, else to standard error. Each has the `labels`, and no `secrets`. */
export function openLog(
  { logLevel = "info", logFile }: RunOptions,
  logTo?: DestinationStream,
  labels?: object,
  secrets?: Secrets,
): Log {
  const levels = [...Object.keys(pino.levels.values), "silent"];
  if (!levels.includes(logLevel)) {
    throw new SetupError(`"${logLevel}" is not a log level. Use one of: ${levels.join(", ")}.`);
  }
  // Written at once, so that the last lines before a crash are not lost.
  const file =
    logFile === undefined ? undefined : pino.destination({ fd: openFile(logFile), sync: true });
  file?.on("error", () => {}); // A full disk is for the outputs to report.
  const destination = file ?? logTo ?? pino.destination({ fd: STDERR, sync: true });
  const hooks = secrets ? { streamWrite: (line: string) => secrets.maskLine(line) } : {};
  const logger = pino(
    { level: logLevel, base: labels, serializers: { err: describe }, hooks },
    destination,
  );
  return {
    logger,
    close() {
      logger.level = "silent";
      file?.end();
    },
  };
}

function openFile(file: string): number {
  try {
    return openSync(file, "a");
  } catch (cause) {
    const problem = (cause as NodeJS.ErrnoException).code;
    throw new SetupError(`Cannot write the log to ${file} (${problem}). Choose another file.`, {
      cause,
    });
  }
}

/** pino would add an error's other properties, which may hold a whole response or its headers. */
function describe(error: unknown): object {
  if (!(error instanceof Error)) return { message: redactText(messageOf(error)) };
  const cause = error.cause instanceof Error ? redactText(error.cause.message) : undefined;
  const stack = error.stack && redactText(error.stack);
  return { type: error.name, message: redactText(error.message), stack, cause };
}
