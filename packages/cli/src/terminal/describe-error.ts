import { fileURLToPath } from "node:url";
import { inspect } from "node:util";
import { RequestError, SetupError } from "@crawl/core";
import { redactText, redactUrl } from "@crawl/core/internal";

const FRAME = /^\s+at /;
/** Node puts the place of a missing export, or of a syntax error, above the message. */
const LEADING_PLACE = /^((?:file:|\/).*:\d+)(?=\n)/;
const OUR_FOLDERS = ["@crawl/core", "@crawl/engine", "commander", import.meta.url].map(
  (specifier) => fileURLToPath(new URL(".", import.meta.resolve(specifier))),
);

/** The message, the user's own lines that led to it, and the same for each cause. */
export function describeError(error: unknown, causesLeft = 3): string {
  if (!(error instanceof Error)) return typeof error === "string" ? error : inspect(error);
  if (error instanceof SetupError) return error.message;
  const heading = error.name === "Error" ? error.message : `${error.name}: ${error.message}`;
  const lines = [
    redactText(heading),
    ...usersFrames(error.stack?.replace(LEADING_PLACE, "    at $1")),
  ];
  if (error instanceof RequestError) lines.splice(1, 0, `  for ${redactUrl(error.request.url)}`);
  if (error.cause instanceof Error && causesLeft > 0) {
    const cause = describeError(error.cause, causesLeft - 1);
    if (!lines[0]!.includes(cause)) lines.push(`  caused by ${cause}`);
  }
  return lines.join("\n");
}

/** The frames of a stack that are neither Node's nor the framework's, with paths for URLs. */
export function usersFrames(stack = ""): string[] {
  return stack
    .split("\n")
    .filter((line) => FRAME.test(line) && /:\d+\)?$/.test(line) && !/[ (]node:/.test(line))
    .map((frame) => frame.replace(/file:\/\/\/\S+(?=:\d+)/, toPath))
    .filter((frame) => !OUR_FOLDERS.some((folder) => frame.includes(folder)));
}

function toPath(url: string): string {
  try {
    return fileURLToPath(url);
  } catch {
    return url;
  }
}
