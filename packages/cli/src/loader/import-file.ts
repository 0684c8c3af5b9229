import { realpathSync, statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { SetupError } from "@crawl/core";
import { describeError } from "../terminal/describe-error.js";
import { registerHooksFor } from "./register-hooks.js";

const EXTENSIONS = /\.(m?ts|tsx|[cm]?js)$/;

/** Imports a user's TypeScript or JavaScript file, wherever it is. Gives its exports. */
export async function importFile(file: string): Promise<Record<string, unknown>> {
  const spiderUrl = pathToFileURL(locate(file)).href;
  registerHooksFor(spiderUrl);
  process.setSourceMapsEnabled(true);
  try {
    return await import(spiderUrl);
  } catch (cause) {
    throw new SetupError(`Cannot load ${file}. ${explain(cause)}`, { cause });
  }
}

function locate(file: string): string {
  let path: string;
  try {
    path = realpathSync(file);
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    const problem =
      code === "ENOENT" ? `There is no file ${file}` : `Cannot read ${file} (${code})`;
    throw new SetupError(`${problem}. Check the path, or write a spider with: crawl new NAME`);
  }
  if (statSync(path).isDirectory()) {
    throw new SetupError(`${file} is a folder. Name the spider's own .ts or .js file.`);
  }
  if (!EXTENSIONS.test(path)) throw new SetupError(`${file} must be a .ts or .js file.`);
  return path;
}

function explain(error: unknown): string {
  if (!(error instanceof Error)) return describeError(error);
  // The compiler's message already names the file and the line.
  if (error.name === "SyntaxError" && error.message.includes("\n    at ")) return error.message;
  const [, missing] = /^Cannot find package '(.+?)'/.exec(error.message) ?? [];
  if (missing) return `${error.message}. Install it in the spider's project.`;
  return describeError(error);
}
